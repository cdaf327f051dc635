"""Fitting any rows of a comparison on one training set."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np

from robustsvm.study.methods import METHODS, Entry
from robustsvm.study.scoring import threshold_for
from robustsvm.study.training import Fitted, Training


def batches_of(entries: Sequence[Entry]) -> list[tuple[Entry, ...]]:
    """Entries grouped for `learn`: the sparse ones share work, the others are fitted alone."""
    sparse = tuple(entry for entry in entries if entry.is_sparse)
    return ([sparse] if sparse else []) + [(entry,) for entry in entries if entry not in sparse]


def learn(training: Training, batch: Sequence[Entry]) -> list[Fitted]:
    """Tune and fit each entry, and move its threshold if the study wants a certain rate."""
    learner = resolve_name(METHODS[batch[0].method].learner)
    start = time.perf_counter()
    fits: list[Fitted] = learner(training, batch)
    seconds = (time.perf_counter() - start) / len(batch)
    fits = [fit if fit.seconds is not None else replace(fit, seconds=seconds) for fit in fits]
    study = training.study
    wanted = study.sensitivity or study.specificity
    if wanted is None:
        return fits
    # Scores of the rows that a model was fitted to are too good to choose a threshold from.
    codes = np.concatenate([training.codes[rows] for _, rows in training.inner])
    unseen = [
        [fit.classifier.scores(training.X[rows])[:, 0] for fit in learner(part, batch)]
        for part, rows in training.inner
    ]
    cuts = [
        threshold_for(wanted, study.sensitivity is not None, codes, np.concatenate(scores))
        for scores in zip(*unseen, strict=True)
    ]
    return [
        replace(fit, classifier=replace(fit.classifier, threshold=cut))
        for fit, cut in zip(fits, cuts, strict=True)
    ]
