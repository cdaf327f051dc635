"""What is learned from one set of samples: its scaling, screen, pilot fit and penalised paths."""

from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.logistic.design import design_of
from robustsvm.logistic.path import Path, Problem, solve_path
from robustsvm.logistic.penalties import Penalty, lambda_grid, penalty_weights
from robustsvm.logistic.scaling import fit_scaling

_PILOT_STEPS = 10


@dataclass(frozen=True)
class Samples:
    """Rows of X with labels of ±1. A row of weight zero takes no part."""

    X: Floats
    signs: Floats
    weights: Floats

    def present(self, rows: Ints) -> Ints:
        return rows[self.weights[rows] > 0]

    def classes(self) -> list[Bools]:
        return [(self.signs == sign) & (self.weights > 0) for sign in (-1, 1)]


class TrainingSet:
    """The given rows of `samples`, or all of them, standardised and screened."""

    def __init__(self, samples: Samples, screen: int | None, rows: Ints | None = None) -> None:
        checkpoint()
        rows = samples.present(np.arange(len(samples.X)) if rows is None else rows)
        X, self.signs = samples.X[rows], samples.signs[rows]
        self.shares = samples.weights[rows] / samples.weights[rows].sum()
        self.scaling = fit_scaling(X, self.signs, self.shares, screen)
        self.values = self.scaling.apply(X)
        self._design = design_of(self.values, self.signs)
        self._problems: dict[float, Problem] = {}

    def problem(self, alpha: float) -> Problem:
        return self._problems.setdefault(
            alpha, Problem(self.values, self.signs, self.shares, alpha, self._design)
        )

    def pulls(self, alpha: float) -> Floats:
        """The size of each slope's gradient at the null model, where it exceeds rounding error."""
        sizes = np.abs(self.problem(alpha).null_gradient)
        return np.where(sizes > 1e-14, sizes, 0.0)

    def lasso(self, alpha: float, depth: float) -> Path:
        """A LASSO path, down to `depth` times the λ that would just empty the model."""
        top = self.pulls(alpha).max(initial=0.0) or 1.0
        lambdas = top * np.geomspace(1, depth, _PILOT_STEPS + 1)
        return solve_path(self.problem(alpha), lambdas[1:], np.ones(self.values.shape[1]))

    def pilot(self, alpha: float, tall: bool) -> Floats:
        """The sizes |β̃| of the LASSO's slopes, averaged along its path.

        The path's end alone would favour the late entrants, which fit noise and wrong labels.
        """
        path = self.lasso(alpha, 0.01 if tall else 0.05)
        return np.abs(path.coefs_of(np.arange(self.values.shape[1]))).mean(axis=0)


@dataclass(frozen=True)
class Objective:
    """A loss and a penalty on one training set, with only λ left to choose."""

    training: TrainingSet
    alpha: float
    penalty: Penalty
    pilot: Floats

    def lambdas(self, tall: bool) -> Floats:
        return lambda_grid(self.penalty, self.pilot, self.training.pulls(self.alpha), tall)

    def path(self, lambdas: Floats) -> Path:
        weights = penalty_weights(self.penalty, self.pilot, lambdas)
        return solve_path(self.training.problem(self.alpha), lambdas, weights)
