"""Everything learned from one training set: scaling, screen, pilot fit and penalised paths."""

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.logistic.path import Path, Problem, solve_path
from robustsvm.logistic.penalties import Penalty, lambda_grid, penalty_weights
from robustsvm.logistic.scaling import fit_scaling

_PILOT_DEPTH = 0.05
_PILOT_STEPS = 10


class TrainingSet:
    def __init__(
        self, X: Floats, signs: Floats, weights: Floats, screen: int | None, robust: bool
    ) -> None:
        self.signs, self.shares, self.robust = signs, weights / weights.sum(), robust
        self.scaling = fit_scaling(X, signs, self.shares, screen, robust)
        self.values = np.asfortranarray(self.scaling.apply(X)) if robust else self.scaling.tamed

    def _problem(self, values: Floats, alpha: float) -> Problem:
        return Problem(values, self.signs, self.shares, alpha)

    def pilot(self, alpha: float) -> Floats:
        """The sizes |β̃| of the slopes of a lightly penalised LASSO."""
        problem = self._problem(self.scaling.tamed, alpha)
        top = max(problem.null_gradient.max(initial=0.0), 1e-10)
        lambdas = top * np.geomspace(1, _PILOT_DEPTH, _PILOT_STEPS + 1)[1:]
        everyone = np.arange(len(self.scaling.columns))
        path = solve_path(problem, lambdas, np.ones(len(everyone)))
        return np.abs(path[-1:].coefs_of(everyone)[0])

    def lambdas(self, alpha: float, penalty: Penalty, pilot: Floats) -> Floats:
        gradient = self._problem(self.scaling.tamed, alpha).null_gradient
        return lambda_grid(penalty, pilot, gradient, 0.01 if penalty == "lasso" else 0.002)

    def paths(self, alpha: float, penalty: Penalty, pilot: Floats, lambdas: Floats) -> list[Path]:
        """The path on the tamed values and, if robust, each of its points refined on the true."""
        weights = penalty_weights(penalty, pilot, lambdas)
        tamed = solve_path(self._problem(self.scaling.tamed, alpha), lambdas, weights)
        if not self.robust:
            return [tamed]
        return [tamed, solve_path(self._problem(self.values, alpha), lambdas, weights, tamed)]
