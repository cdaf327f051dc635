"""The regularisation path of DPD logistic regression.

A block of λ values is solved on a few candidate columns. One matrix product then checks the
optimality conditions of all other columns for the whole block, so X is never copied.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.errors import InputError
from robustsvm.logistic import checks, newton
from robustsvm.logistic.loss import margin_terms

_BLOCK = 10


@dataclass(frozen=True)
class Problem:
    """A two-class problem under one loss."""

    X: Floats
    signs: Floats  # +1 for class 1, −1 for class 0
    shares: Floats  # sample weights that sum to 1
    alpha: float

    @cached_property
    def null_intercept(self) -> float:
        """The best model without slopes, which is the same for every α."""
        return float(np.log(self.shares[self.signs > 0].sum() / self.shares[self.signs < 0].sum()))

    @cached_property
    def null_gradient(self) -> Floats:
        """The size of the loss's gradient in each slope, at the model without slopes."""
        up, down = (margin_terms(sign * self.null_intercept, self.alpha)[1] for sign in (1, -1))
        return np.abs((np.where(self.signs > 0, up, -down) * self.shares) @ self.X)


@dataclass(frozen=True)
class Path:
    """One model per λ, holding only the columns that any of them uses."""

    intercepts: Floats
    columns: Ints
    coefs: Floats  # (len(intercepts), len(columns))

    def predictors(self, X: Floats) -> Floats:
        """The linear predictor of each model (rows) for each sample (columns)."""
        return self.intercepts[:, None] + self.coefs @ X[:, self.columns].T

    def coefs_of(self, columns: Ints) -> Floats:
        """The coefficients laid out for `columns`, a sorted superset of the path's own."""
        coefs = np.zeros((len(self.intercepts), len(columns)))
        coefs[:, np.searchsorted(columns, self.columns)] = self.coefs
        return coefs

    def __getitem__(self, rows: slice) -> "Path":
        used = self.coefs[rows].any(axis=0)
        return Path(self.intercepts[rows], self.columns[used], self.coefs[rows][:, used])


def dpd_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    alpha: float,
    lambdas: ArrayLike,
    penalty_weights: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> tuple[Floats, Floats]:
    """Minimise DPD loss + λ Σ w_j |β_j| for each λ, on X as given and y in {0, 1}.

    Returns the intercepts (len(lambdas),) and the slopes (len(lambdas), n_features) in the order
    of `lambdas`. For α > 0 the loss is not convex: each row is the local optimum reached from
    the next larger λ. Ghosh, Jaenada and Pardo (2022), doi:10.1007/s42519-022-00295-3.
    """
    X, signs, shares = checks.two_class_data(X, y, sample_weight)
    lambdas = checks.non_negative(np.atleast_1d(lambdas), "lambdas")
    if not len(lambdas):
        raise InputError("lambdas is empty: give at least one value.")
    weights = checks.weights(penalty_weights, "penalty_weights", X.shape[1])
    order = np.argsort(-lambdas, kind="stable")
    path = solve_path(Problem(X, signs, shares, checks.alpha(alpha)), lambdas[order], weights)
    intercepts, coefs = np.empty(len(order)), np.zeros((len(order), X.shape[1]))
    intercepts[order] = path.intercepts
    coefs[np.ix_(order, path.columns)] = path.coefs
    return intercepts, coefs


def solve_path(
    problem: Problem, lambdas: Floats, weights: Floats, starts: Path | None = None
) -> Path:
    """Solve for decreasing `lambdas`, with penalty `weights` per column, or per λ and column.

    Each λ starts from its row of `starts` or, without them, from the solutions before it.
    """
    weights = np.broadcast_to(weights, (len(lambdas), problem.X.shape[1]))
    recent = Path(np.array([problem.null_intercept]), np.empty(0, np.intp), np.empty((1, 0)))
    gradient = problem.null_gradient
    blocks = []
    for first in range(0, len(lambdas), _BLOCK):
        rows = slice(first, first + _BLOCK)
        block = _Block(problem, lambdas[rows], weights[rows])
        if starts is None:
            block.follow(recent, lambdas[max(first - 2, 0) : first], gradient)
        else:
            block.start_from(starts[rows])
        gradient = block.complete()
        blocks.append(block.path[:])
        recent = blocks[-1][-2:]
    columns = np.unique(np.concatenate([block.columns for block in blocks]))
    return Path(
        np.concatenate([block.intercepts for block in blocks]),
        columns,
        np.vstack([block.coefs_of(columns) for block in blocks]),
    )


class _Block:
    """A few neighbouring λ values that share their candidate columns."""

    path: Path

    def __init__(self, problem: Problem, lambdas: Floats, weights: Floats) -> None:
        self.problem, self.lambdas, self.weights = problem, lambdas, weights
        self.slopes = np.empty((len(lambdas), len(problem.signs)))

    def follow(self, recent: Path, recent_lambdas: Floats, gradient: Floats) -> None:
        """Continue the path, on its columns and those whose gradient is nearest their penalty."""
        spare = 100 + 3 * len(recent.columns)
        likely = _largest(_pressure(gradient, self.weights[-1]), spare)
        columns = np.union1d(recent.columns, likely)
        coefs = np.zeros((len(recent_lambdas) + len(self.lambdas), 1 + len(columns)))
        coefs[: len(recent.intercepts)] = _with_intercepts(recent, columns)
        lambdas = np.concatenate([recent_lambdas, self.lambdas])
        self._descend(columns, coefs, lambdas, follow=True)

    def start_from(self, starts: Path, extra: Ints | None = None) -> None:
        columns = starts.columns if extra is None else np.union1d(starts.columns, extra)
        self._descend(columns, _with_intercepts(starts, columns), self.lambdas, follow=False)

    def complete(self) -> Floats:
        """Add columns until none breaks its optimality condition. Returns the last gradient."""
        X, signs = self.problem.X, self.problem.signs
        if len(self.path.columns) == X.shape[1]:
            return self.problem.null_gradient
        while True:
            gradients = (self.slopes * signs) @ X
            np.abs(gradients, out=gradients)
            violators = self._violators(gradients)
            if not len(violators):
                return gradients[-1]
            self.start_from(self.path, violators)

    def _violators(self, gradients: Floats) -> Ints:
        limits = (1 + newton.KKT_TOLERANCE) * self.lambdas[:, None]
        broken = np.logical_or.reduce(gradients > limits * self.weights)
        broken[self.path.columns] = False
        violators = np.flatnonzero(broken)
        pressure = _pressure(gradients[:, violators], limits * self.weights[:, violators])
        return violators[_largest(pressure.max(axis=0), 100 + len(self.path.columns))]

    def _descend(self, columns: Ints, coefs: Floats, lambdas: Floats, follow: bool) -> None:
        checkpoint()
        problem, count = self.problem, len(self.lambdas)
        signed = np.empty((1 + len(columns), len(problem.signs)))
        signed[0] = problem.signs
        np.multiply(problem.X.T[columns], problem.signs, out=signed[1:])
        penalties = np.zeros((count, 1 + len(columns)))
        penalties[:, 1:] = self.lambdas[:, None] * self.weights[:, columns]
        space = newton.workspace(signed, problem.shares, problem.alpha)
        steps = newton.descend(space, lambdas, penalties, coefs, self.slopes, follow)
        if steps == newton.MAX_STEPS:
            warnings.warn("The DPD solver stopped short of an optimum.", RuntimeWarning, 2)
        self.path = Path(coefs[-count:, 0], columns, coefs[-count:, 1:])


def _with_intercepts(path: Path, columns: Ints) -> Floats:
    return np.column_stack([path.intercepts, path.coefs_of(columns)])


def _pressure(gradient: Floats, penalty: Floats) -> Floats:
    """The gradient as a multiple of the penalty; unpenalised columns come first."""
    return np.divide(gradient, penalty, out=np.full(gradient.shape, np.inf), where=penalty > 0)


def _largest(values: Floats, count: int) -> Ints:
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
