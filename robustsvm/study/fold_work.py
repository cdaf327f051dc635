"""Doing one piece of a study: build each fold's training set, fit, and record."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.study.classifier import Normaliser
from robustsvm.study.cohort import Cohort
from robustsvm.study.contamination import contaminate, misleading_shifts, move_rows, pick_rows
from robustsvm.study.learning import learn
from robustsvm.study.plan import ALL_DATA, PERMUTED, Piece, Scenario, is_main, labels_under
from robustsvm.study.records import Recorder, Records
from robustsvm.study.spec import Contamination
from robustsvm.study.stress import DAMAGE, levels_of, spoiled_spectra, with_noise
from robustsvm.study.training import Training


def perform(cohort: Cohort, piece: Piece, step_done: Callable[[], None] = lambda: None) -> Records:
    study, scenario, records = cohort.study, piece.scenario, Records()
    cohort = replace(cohort, codes=labels_under(scenario, cohort))
    everyone = np.arange(len(cohort.codes))
    whole = _training(cohort, everyone, scenario, ALL_DATA) if study.published else None
    for fold, held_out in piece.folds:
        checkpoint()
        rows = np.setdiff1d(everyone, held_out)
        if whole:
            training, normaliser = whole[0].subset(rows), whole[1]
        else:
            training, normaliser = _training(cohort, rows, scenario, fold)
        stressed = list(_stressed_samples(cohort, training, normaliser, held_out, scenario, fold))
        for batch in piece.batches:
            # The gene paper scores on all clean samples, the training ones included.
            on_all = study.published and batch[0].is_sparse
            scored = everyone if on_all else held_out
            X = normaliser.apply(cohort.data.X[scored]) if len(scored) else training.X[:0]
            for entry, fitted in zip(batch, learn(training, batch), strict=True):
                record = Recorder(records, cohort, entry, fold, on_all, fitted, normaliser)
                if is_main(scenario):
                    record.in_full(scenario, scored, X, training)
                if study.stress or study.permutations:
                    for condition, values in [(scenario, X), *stressed]:
                        record.tally(condition, scored, values)
            step_done()
    return records


def _training(
    cohort: Cohort, rows: Ints, scenario: Scenario, fold: int
) -> tuple[Training, Normaliser]:
    """The training set of a fold, with the scenario's damage done to it and to nothing else."""
    study, name, level = cohort.study, scenario.name, scenario.level
    rng = scenario.rng(study.seed, fold)
    spoil = DAMAGE[name].spoil if name in DAMAGE else None
    damaged = spoiled_spectra(cohort, rows, spoil, level, rng) if spoil else None
    # Every scenario tunes on inner folds from the same seed, so that only the damage differs.
    seed = int(Scenario(repeat=scenario.repeat).rng(study.seed, fold).integers(2**31))
    training, normaliser = cohort.training(rows, seed, damaged)
    if name == "noise":
        return replace(training, X=with_noise(training.X, training.X, level, rng)), normaliser
    if name in ("clean", PERMUTED) or spoil:
        return training, normaliser
    given = study.contamination or Contamination()
    shares = {"leverage": given.leverage, "flips": given.flips}
    if name != "contaminated":
        shares = {"leverage": 0.0, "flips": 0.0, name: level}
    shift = None if study.published else given.shift
    X, codes = contaminate(
        training.X, training.codes, rng, shares["leverage"], shares["flips"], shift, training.units
    )
    return replace(training, X=X, codes=codes), normaliser


def _stressed_samples(
    cohort: Cohort,
    training: Training,
    normaliser: Normaliser,
    rows: Ints,
    scenario: Scenario,
    fold: int,
) -> Iterator[tuple[Scenario, Floats]]:
    """The held-out rows under each level of a stress test on new samples."""
    study = cohort.study
    if not (
        study.stress and study.stress.target == "new" and scenario.name == "clean" and len(rows)
    ):
        return
    X, codes, shifts = normaliser.apply(cohort.data.X[rows]), cohort.codes[rows], None
    for kind, level in levels_of(study.stress):
        checkpoint()
        condition = Scenario(kind, level, scenario.repeat)
        rng = condition.rng(study.seed, fold)
        if spoil := DAMAGE[kind].spoil:
            yield condition, normaliser.apply(spoiled_spectra(cohort, rows, spoil, level, rng))
        elif kind == "noise":
            yield condition, with_noise(X, training.X, level, rng)
        else:
            if shifts is None:
                shift = (study.contamination or Contamination()).shift
                shifts = misleading_shifts(training.X, training.codes, shift)
            # Drawn over the whole cohort, since a single fold may hold only one patient.
            moved = pick_rows(
                cohort.units, cohort.codes, condition.rng(study.seed, ALL_DATA), level
            )
            yield condition, move_rows(X, codes, np.flatnonzero(np.isin(rows, moved[0])), shifts)
