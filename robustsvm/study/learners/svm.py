"""The deterministic and the robust SVM."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from robustsvm.study.learners.kernel_grid import kernel_choices, kernel_grid, kernel_of
from robustsvm.study.methods import METHODS, Entry
from robustsvm.study.training import Fitted, Space, Training
from robustsvm.study.tuning import Candidate, Fitter, Range, Search, tune
from robustsvm.svm.expansion import KernelExpansion
from robustsvm.svm.trainer import SVMTrainer
from robustsvm.svm.uncertainty import class_radii

_NU_LADDER = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
RHO = (0.03, 0.01, 0.003)
PUBLISHED_NU = tuple(np.logspace(-3, 0, 5).tolist())
PUBLISHED_RHO = tuple(np.logspace(-7, -1, 7).tolist())
RHO_CURVE = (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
_NEGLIGIBLE_RHO, _NEAR_DECADES = 1e-5, 0.7


def fit_svm(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    return [_fit(training, entry) for entry in entries]


def usual_nu(n_samples: int) -> tuple[float, ...]:
    """Four costs, a step lower for each tenfold of samples: the best ν falls roughly as 1/√n."""
    lowest = 4 - int(np.clip(np.log10(n_samples), 1, 4))
    return _NU_LADDER[lowest : lowest + 4]


def _fit(training: Training, entry: Entry) -> Fitted:
    robust = METHODS[entry.method].ordinary is not None
    search = _search(training, entry, robust)
    fitted, fitter = tune(training, search, lambda expansion: len(expansion.support_vectors))
    if not (robust and training.study.rho_curve):
        return fitted
    by_rho = {
        rho: replace(fitted.classifier, scorer=fitter(fitted.settings | {"rho": rho}))
        for rho in RHO_CURVE
    }
    return replace(fitted, by_rho=by_rho)


def _search(training: Training, entry: Entry, robust: bool) -> Search:
    study = training.study
    if study.published:
        grid = {"rho": study.rho or PUBLISHED_RHO, "nu": study.nu or PUBLISHED_NU}
        ranges = {"rho": Range(1e-7, 1e-1), "nu": Range(1e-3, 2, "uniform")}
    else:
        grid = {"rho": study.rho or RHO, "nu": study.nu or usual_nu(len(training.X))}
        ranges = {"rho": Range(1e-4, 1e-1), "nu": Range(min(grid["nu"]) / 3, max(grid["nu"]) * 3)}
    for name, given in (("rho", study.rho), ("nu", study.nu)):
        if len(set(given)) > 1:
            ranges[name] = Range(min(given), max(given))
        elif given:
            del ranges[name]
    if not robust:
        grid["rho"] = (0.0,)
        ranges.pop("rho", None)
    return Search(
        _published_fitter if study.published else _fitter,
        kernel_grid(training, entry, grid),
        {**kernel_choices(training, entry), **grid, **ranges} if ranges else None,
    )


def _fitter(training: Training) -> Fitter:
    study = training.study

    @lru_cache(maxsize=1 if study.tuning == "grid" else 6)
    def trainer(space: Space, kernel: str) -> SVMTrainer:
        Z = training.inputs(space)[1]
        return SVMTrainer(Z, training.codes, kernel_of(kernel, training))

    @lru_cache
    def spreads(space: Space) -> np.ndarray:
        return class_radii(training.inputs(space)[1], training.codes, 1.0)

    def fit(candidate: Candidate) -> KernelExpansion:
        space = candidate["space"]
        eta = candidate["rho"] * spreads(space)
        solve = trainer(space, candidate["kernel"]).fit
        return solve(candidate["nu"], eta, study.norm or 2.0, training.weights).expansion

    return fit


def _published_fitter(training: Training) -> Fitter:
    """All folds share one kernel matrix. A fit restarts from a close one of its own fold if there
    is one, and otherwise from a fit to all samples."""
    whole, norm = training.whole or training, training.study.norm or np.inf
    weights = np.zeros(len(whole.X))
    weights[training.rows if training.whole else slice(None)] = training.weights
    spreads = class_radii(training.inputs("plain")[1], training.codes, 1.0)

    def fit(candidate: Candidate) -> KernelExpansion:
        nu, rho = candidate["nu"], candidate["rho"]
        solved = training.memo.setdefault(("solved", candidate["kernel"]), {})
        place = complex(np.log10(nu), np.log10(rho + _NEGLIGIBLE_RHO))
        if place not in solved:
            near = [other for other in solved if abs(other - place) < _NEAR_DECADES]
            nearest = min(near, key=lambda other: abs(other - place), default=None)
            start = _anchor(whole, candidate, norm) if nearest is None else solved[nearest][0]
            trainer = start.fork()
            solved[place] = trainer, trainer.fit(nu, rho * spreads, norm, weights, "published")
        return solved[place][1].expansion

    return fit


def _anchor(whole: Training, candidate: Candidate, norm: float) -> SVMTrainer:
    """The fit to all samples at a nearby ν and ρ. It does not depend on which folds ran before."""
    kernel, Z = candidate["kernel"], whole.inputs("plain")[1]
    nu = 10 ** (round(4 * np.log10(candidate["nu"])) / 4)
    rho = candidate["rho"] and 10.0 ** round(np.log10(candidate["rho"]))
    if kernel not in whole.memo:
        whole.memo[kernel] = SVMTrainer(Z, whole.codes, kernel_of(kernel, whole))
    if (kernel, nu, rho) not in whole.memo:
        trainer = whole.memo[kernel].fork()
        trainer.fit(nu, class_radii(Z, whole.codes, rho), norm, whole.weights)
        whole.memo[kernel, nu, rho] = trainer
    return whole.memo[kernel, nu, rho]
