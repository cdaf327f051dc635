"""A study cut into pieces of work that can run anywhere, in any order."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from robustsvm.arrays import Ints
from robustsvm.data.splits import Split
from robustsvm.study.cohort import Cohort
from robustsvm.study.folds import outer_splits, permuted, require_all_classes
from robustsvm.study.learning import batches_of
from robustsvm.study.methods import Entry
from robustsvm.study.stress import DAMAGE, levels_of

ALL_DATA = 0  # the fold number of a fit that holds nothing out
PERMUTED = "permuted"
_PUBLISHED_SUBSAMPLES = 5


@dataclass(frozen=True)
class Scenario:
    """What is done to the training data: "clean", "contaminated", "permuted" or a stress."""

    name: str = "clean"
    level: float = 0.0
    repeat: int = 1

    def rng(self, seed: int, fold: int) -> np.random.Generator:
        """Randomness that depends on nothing but the study's seed and this place in it."""
        return np.random.default_rng([seed, zlib.crc32(repr(self).encode()), fold])


@dataclass(frozen=True, eq=False)
class Piece:
    """Some methods on some folds, each given by its number and the rows that it holds out."""

    scenario: Scenario
    folds: tuple[tuple[int, Ints], ...]
    batches: tuple[tuple[Entry, ...], ...]

    @property
    def steps(self) -> int:
        return len(self.folds) * len(self.batches)


def plan(cohort: Cohort, workers: int) -> list[Piece]:
    """How the work is cut depends on `workers`; what it computes does not."""
    batches = tuple(batches_of(cohort.study.entries))
    if cohort.study.published:
        return [
            piece
            for scenario, batch in product(_scenarios(cohort), batches)
            for piece in _published_pieces(cohort, scenario, batch, workers)
        ]
    pieces = [Piece(s, (fold,), batches) for s in _scenarios(cohort) for fold in _folds(cohort, s)]
    return _with_short_tail(pieces + _final_fits(cohort), workers)


def _published_pieces(
    cohort: Cohort, scenario: Scenario, batch: tuple[Entry, ...], workers: int
) -> list[Piece]:
    """One piece for each worker, since its folds share a kernel matrix and warm starts."""
    folds = _folds(cohort, scenario, subsamples=batch[0].is_sparse)
    shares = [tuple(folds[start::workers]) for start in range(min(workers, len(folds)))]
    return [Piece(scenario, share, (batch,)) for share in shares]


def labels_under(scenario: Scenario, cohort: Cohort) -> Ints:
    if scenario.name != PERMUTED:
        return cohort.codes
    return permuted(cohort.codes, cohort.units, scenario.rng(cohort.study.seed, ALL_DATA))


def _scenarios(cohort: Cohort) -> list[Scenario]:
    study = cohort.study
    conditions = [("clean", 0.0)] + ([("contaminated", 0.0)] if study.contamination else [])
    if study.stress and study.stress.target == "training":
        conditions += levels_of(study.stress)
    repeats = range(1, study.repeats + 1)
    scenarios = [Scenario(name, level, repeat) for name, level in conditions for repeat in repeats]
    return scenarios + [Scenario(PERMUTED, number) for number in range(study.permutations)]


def _folds(cohort: Cohort, scenario: Scenario, subsamples: bool = False) -> list[tuple[int, Ints]]:
    """With `subsamples`, the gene paper's design: a fit to all data, and five that omit a fold."""
    study, data = cohort.study, cohort.data
    cv: int | str = study.cv
    if subsamples and cv == "lopo":
        cv = _PUBLISHED_SUBSAMPLES if data.folds is None else "predefined"
    codes, seed = labels_under(scenario, cohort), study.seed + 7919 * (scenario.repeat - 1)
    splits: list[Split] = outer_splits(cv, codes, cohort.units, data.batches, data.folds, seed)
    require_all_classes(splits, codes, cohort.task.classes)
    folds = [(number, test) for number, (_, test) in enumerate(splits, start=1)]
    return ([(ALL_DATA, np.arange(0))] if subsamples else []) + folds


def _final_fits(cohort: Cohort) -> list[Piece]:
    """Sparse models fitted to all samples name the genes; they are never scored."""
    sparse = tuple(e for e in cohort.study.entries if e.is_sparse)
    described = [s for s in _scenarios(cohort) if is_main(s) and s.repeat == 1]
    return [Piece(s, ((ALL_DATA, np.arange(0)),), (sparse,)) for s in described if sparse]


def is_main(scenario: Scenario) -> bool:
    """Whether a scenario is kept in full, and not only as a score."""
    return scenario.name != PERMUTED and scenario.name not in DAMAGE


def _with_short_tail(pieces: Sequence[Piece], workers: int) -> list[Piece]:
    """Split the last, incomplete round by method, so that no core idles through it.

    Methods are usually listed from the quickest, so the last ones start first.
    """
    whole = len(pieces) - len(pieces) % workers
    tail = [
        replace(piece, batches=(batch,))
        for piece in pieces[whole:]
        for batch in piece.batches[::-1]
    ]
    return [*pieces[:whole], *tail]
