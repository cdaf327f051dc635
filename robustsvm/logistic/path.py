"""The regularisation path of DPD logistic regression.

A block of λ values is solved on a few candidate columns. One pass over X then checks the
optimality conditions of all other columns for the whole block, and X is never copied.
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
from robustsvm.logistic.bystanders import Bystanders
from robustsvm.logistic.loss import margin_terms
from robustsvm.logistic.workspace import Workspace, hand_over, workspace

_NONE = np.empty(0, np.intp)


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
    def null_residuals(self) -> Floats:
        """The loss's derivative in each sample's linear predictor, at that model."""
        up, down = (margin_terms(sign * self.null_intercept, self.alpha)[1] for sign in (1, -1))
        return np.where(self.signs > 0, up, -down) * self.shares

    @cached_property
    def null_gradient(self) -> Floats:
        """The loss's gradient in each slope, at that model."""
        return self.null_residuals @ self.X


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


def solve_path(problem: Problem, lambdas: Floats, weights: Floats) -> Path:
    """Solve for decreasing `lambdas`, with penalty `weights` per column, or per λ and column.

    A column's weight must not grow as λ falls.
    """
    walk = _Walk(problem, lambdas, np.broadcast_to(weights, (len(lambdas), problem.X.shape[1])))
    size = 13 if len(problem.X) <= 150 else 10  # the bystanders' bound loosens with more samples
    blocks = [walk.advance(slice(row, row + size)) for row in range(0, len(lambdas), size)]
    columns = np.unique(np.concatenate([block.columns for block in blocks]))
    return Path(
        np.concatenate([block.intercepts for block in blocks]),
        columns,
        np.vstack([block.coefs_of(columns) for block in blocks]),
    )


class _Walk:
    """A walk down the path, one block of λ values at a time."""

    def __init__(self, problem: Problem, lambdas: Floats, weights: Floats) -> None:
        self._problem, self._lambdas, self._weights = problem, lambdas, weights
        self._recent = Path(np.array([problem.null_intercept]), _NONE, np.empty((1, 0)))
        self._bystanders = Bystanders(problem.X, problem.null_residuals, problem.null_gradient)
        self._factored = 0  # how many columns the workspace's factor holds
        self._columns, self._workspace = _NONE, self._workspace_for(_NONE)

    def advance(self, rows: slice) -> Path:
        """Solve these rows, adding candidates until no other column breaks its condition."""
        spare = 80 + 2 * len(self._recent.columns)
        likely = self._bystanders.likeliest(self._weights[rows][-1], spare)
        path, residuals = self._descend(rows, self._recent, likely, follow=True)
        if len(path.columns) < self._problem.X.shape[1]:
            self._bystanders.anchor(residuals[-1])
            while len(missed := self._missed(rows, path, residuals)):
                path, residuals = self._descend(rows, path, missed, follow=False)
        path = path[:]
        self._recent = path[-2:]
        return path

    def _missed(self, rows: slice, path: Path, residuals: Floats) -> Ints:
        lambdas = (1 + newton.KKT_TOLERANCE) * self._lambdas[rows]
        return self._bystanders.violators(residuals, lambdas, self._weights[rows], path.columns)

    def _descend(self, rows: slice, start: Path, extra: Ints, follow: bool) -> tuple[Path, Floats]:
        """The rows' models on the columns of `start` and `extra`, and their residuals.

        With `follow`, `start` holds the models just before the rows; otherwise the rows' own.
        """
        checkpoint()
        wanted = np.zeros(self._problem.X.shape[1], bool)
        wanted[start.columns] = wanted[extra] = True
        columns = np.flatnonzero(wanted)
        if not np.array_equal(columns, self._columns):
            self._switch_to(columns)
        lambdas = self._lambdas[max(rows.start - 2 * follow, 0) : rows.stop]
        coefs = np.zeros((len(lambdas), 1 + len(columns)))
        coefs[: len(start.intercepts), 0] = start.intercepts
        coefs[: len(start.intercepts), 1:] = start.coefs_of(columns)
        count = len(self._lambdas[rows])
        penalties = np.zeros((count, 1 + len(columns)))
        penalties[:, 1:] = self._lambdas[rows, None] * self._weights[rows, columns]
        slopes = np.empty((count, len(self._problem.signs)))
        self._factored, converged = newton.descend(
            self._workspace, self._factored, lambdas, penalties, coefs, slopes, follow
        )
        if not converged:
            warnings.warn("The DPD solver stopped short of an optimum.", RuntimeWarning, 2)
        return Path(coefs[-count:, 0], columns, coefs[-count:, 1:]), slopes * self._problem.signs

    def _switch_to(self, columns: Ints) -> None:
        places = np.full(1 + self._problem.X.shape[1], -1)  # the intercept comes first
        places[0], places[1 + columns] = 0, np.arange(1, 1 + len(columns))
        old, new = self._workspace, self._workspace_for(columns)
        self._factored = hand_over(
            old, new, self._factored, places[np.append(0, 1 + self._columns)]
        )
        self._workspace, self._columns = new, columns

    def _workspace_for(self, columns: Ints) -> Workspace:
        problem = self._problem
        signed = np.empty((1 + len(columns), len(problem.signs)))
        signed[0] = problem.signs
        np.multiply(problem.X.T[columns], problem.signs, out=signed[1:])
        return workspace(signed, problem.shares, problem.alpha)
