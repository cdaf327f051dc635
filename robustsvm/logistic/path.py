"""The regularisation path of DPD logistic regression.

A block of λ values is solved on a few candidate columns. One pass over X then checks the
optimality conditions of all other columns for the whole block, and X is never copied.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.errors import InputError
from robustsvm.logistic import checks
from robustsvm.logistic.bystanders import End, end_at
from robustsvm.logistic.design import Design, design_of
from robustsvm.logistic.loss import margin_terms
from robustsvm.logistic.walk import set_out, stride

# How far log λ falls within a block: at first, and the factor after each block with no miss.
_SPAN, _WIDENING = 0.47, 1.5


@dataclass(frozen=True)
class Problem:
    """A two-class problem under one loss."""

    X: Floats
    signs: Floats  # +1 for class 1, −1 for class 0
    shares: Floats  # sample weights that sum to 1
    alpha: float
    design: Design  # of X and the signs, and so the same for every α

    @cached_property
    def null_intercept(self) -> float:
        """The best model without slopes, which is the same for every α."""
        return float(np.log(self.shares[self.signs > 0].sum() / self.shares[self.signs < 0].sum()))

    @cached_property
    def null_slopes(self) -> Floats:
        """The loss's derivative in each sample's margin, at the model without slopes."""
        up, down = (margin_terms(sign * self.null_intercept, self.alpha)[1] for sign in (1, -1))
        return np.where(self.signs > 0, up, down) * self.shares

    @cached_property
    def null_end(self) -> End:
        return end_at(self.design, self.null_slopes)

    @property
    def null_gradient(self) -> Floats:
        """The loss's gradient in each slope, at that model."""
        return self.null_end.gradient * np.linalg.norm(self.null_slopes)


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
    problem = Problem(X, signs, shares, checks.alpha(alpha), design_of(X, signs))
    path = solve_path(problem, lambdas[order], weights)
    intercepts, coefs = np.empty(len(order)), np.zeros((len(order), X.shape[1]))
    intercepts[order] = path.intercepts
    coefs[np.ix_(order, path.columns)] = path.coefs
    return intercepts, coefs


def solve_path(problem: Problem, lambdas: Floats, weights: Floats) -> Path:
    """Solve for decreasing `lambdas`, with penalty `weights` per column, or per λ and column.

    A column's weight must not grow as λ falls.
    """
    blocks = list(_blocks(problem, np.array(lambdas), np.array(weights, ndmin=2)))
    columns = np.unique(np.concatenate([block.columns for block in blocks]))
    return Path(
        np.concatenate([block.intercepts for block in blocks]),
        columns,
        np.vstack([block.coefs_of(columns) for block in blocks]),
    )


def _blocks(problem: Problem, lambdas: Floats, weights: Floats) -> Iterator[Path]:
    """A missed column means solving a block again, so blocks grow only while none is missed."""
    front = set_out(problem.design, problem.shares, problem.alpha, problem.null_intercept)
    first = last = problem.null_end
    most = 13 if len(problem.X) <= 150 else 10  # the bystanders' bound loosens with more samples
    start, span = 0, _SPAN
    while start < len(lambdas):
        checkpoint()
        near = lambdas[start : start + most] >= lambdas[start] * math.exp(-span)
        count = int(np.count_nonzero(near))
        known_and_new = lambdas[max(start - 2, 0) : start + count]
        own = weights[start : start + count] if len(weights) > 1 else weights
        front, end, foreseen, converged = stride(
            problem.design, front, first, last, known_and_new, own, count
        )
        if not converged:
            warnings.warn("The DPD solver stopped short of an optimum.", RuntimeWarning, 2)
        yield Path(front.coefs[:, 0], front.columns, front.coefs[:, 1:])[-count:]
        first, last = last, end
        start, span = start + count, span * _WIDENING if foreseen else _SPAN
