"""Choosing a method's settings on training data alone, by grid or by Bayesian search."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.errors import SolverError
from robustsvm.study.classifier import Classifier, Scorer
from robustsvm.study.scoring import tuning_score
from robustsvm.study.training import Fitted, Training

Candidate = dict[str, Any]  # always holds "space"
Fitter = Callable[[Candidate], Scorer]
Judge = Callable[[Candidate], Floats | None]


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    prior: str = "log-uniform"


Ranges = Mapping[str, Range | Sequence[Any]]


@dataclass(frozen=True)
class Search:
    """The candidates of a method. Simpler ones come first in `grid`, and win ties.

    `fitter` may keep state between candidates, to restart warm. A method with no `ranges` is
    always tuned by its grid.
    """

    fitter: Callable[[Training], Fitter]
    grid: list[Candidate]
    ranges: Ranges | None = None


def grid_of(**choices: Sequence[Any]) -> list[Candidate]:
    """Every combination, with the last setting changing fastest."""
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def tune(training: Training, search: Search, size: Callable[[Any], float]) -> tuple[Fitted, Fitter]:
    """The best candidate fitted on all of `training`, and the fitter, still warm from that."""
    trials = _trials(training, search)
    best = search.grid[0]
    if trials:
        best = dict(max(trials, key=lambda trial: trial["score"]))
        del best["score"], best["accuracy"]
    fitter = search.fitter(training)
    scorer = fitter(best)
    classifier = Classifier(training.inputs(best["space"])[0], scorer)
    return Fitted(classifier, size(scorer), best, trials=trials), fitter


def _trials(training: Training, search: Search) -> list[Candidate]:
    bayes = training.study.tuning == "bayes" and search.ranges
    if len(search.grid) == 1 and not bayes:
        return []
    # The published protocol judges a candidate on the very rows that it was fitted to.
    everything = [(training, np.arange(len(training.X)))]
    parts = everything if training.study.published else training.inner
    held_out = [rows for _, rows in parts]
    judges = (_judge(part, training, rows, search) for part, rows in parts)
    if bayes:
        return _bayesian(training, search, list(judges), held_out)
    if training.study.published:
        return _until_perfect(training, search.grid, next(judges), held_out)
    # One fold at a time, so that only one fold's kernel columns are in memory.
    by_fold = [[judge(candidate) for candidate in search.grid] for judge in judges]
    return [
        candidate | tuning_score(training, held_out, scores)
        for candidate, *scores in zip(search.grid, *by_fold, strict=True)
    ]


def _until_perfect(
    training: Training, grid: list[Candidate], judge: Judge, held_out: list[Ints]
) -> list[Candidate]:
    """The first candidate wins ties, so nothing after one with no training error can be chosen."""
    trials: list[Candidate] = []
    for candidate in grid:
        trials.append(candidate | tuning_score(training, held_out, [judge(candidate)]))
        if trials[-1]["score"] == 1:
            break
    return trials


def _judge(part: Training, training: Training, rows: Ints, search: Search) -> Judge:
    """A function that fits a candidate on `part` and scores the given rows of `training`."""
    fitter = search.fitter(part)
    projected: dict[str, Floats] = {}

    def judge(candidate: Candidate) -> Floats | None:
        checkpoint()
        space = candidate["space"]
        if space not in projected:
            projection, Z = part.inputs(space)
            projected[space] = Z if part is training else projection.apply(training.X[rows])
        try:
            return fitter(candidate).decision(projected[space])
        except SolverError:  # such a candidate comes last; the others may well do
            return None

    return judge


def _bayesian(
    training: Training, search: Search, judges: list[Judge], held_out: list[Ints]
) -> list[Candidate]:
    from skopt import gp_minimize
    from skopt.space import Categorical, Real

    fixed, dimensions = {}, {}
    for name, options in (search.ranges or {}).items():
        if isinstance(options, Range):
            dimensions[name] = Real(options.low, options.high, options.prior)
        elif len(options) > 1:
            dimensions[name] = Categorical(list(options))
        else:
            fixed[name] = options[0]
    trials = []

    def loss(values: list[Any]) -> float:
        candidate = fixed | {
            n: np.asarray(v).item() for n, v in zip(dimensions, values, strict=True)
        }
        outcome = tuning_score(training, held_out, [judge(candidate) for judge in judges])
        trials.append(candidate | outcome)
        return -outcome["score"]

    calls = training.study.bayes_calls
    # A flat score makes skopt and its Gaussian process warn, and both carry on rightly.
    warnings.filterwarnings("ignore", module="sklearn.gaussian_process")
    warnings.filterwarnings("ignore", "The objective has been evaluated", module="skopt")
    gp_minimize(
        loss,
        list(dimensions.values()),
        n_calls=calls,
        n_initial_points=min(calls // 2, 10),
        acq_func="EI",
        acq_optimizer="sampling",
        n_points=1000,
        random_state=training.seed,
    )
    return trials
