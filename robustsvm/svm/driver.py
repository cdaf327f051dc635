"""Drives the compiled simplex: starts it, refactorises, brings in columns and enforces limits."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.errors import SolverError
from robustsvm.svm.basis import Basis, basis_matrix
from robustsvm.svm.certificate import MAX_GAP, best_constant, certify
from robustsvm.svm.columns import KernelColumns
from robustsvm.svm.problem import Problem, Proposal, Solution
from robustsvm.svm.scaling import Scaled, scale
from robustsvm.svm.simplex import Status, improve

MAX_SUPPORT = 2_000
MAX_WORK = 4e11  # matrix entries that pivots visit, roughly: a few minutes
PIVOTS_PER_SAMPLE = 100  # hard problems take about 10
_WIDENINGS = (5e-10, 2e-8, 4e-7)  # of the margin: the next is tried when a certificate fails
_PRESSURES = (3.0, 30.0)  # multiples of the old prices, at which samples are eased in and out
_IDLE_CALLS = 2  # fresh inverses that lead to no pivot, before the basis is taken as it is
_NEW_COLUMNS = 1_000  # held beside the support where the kernel matrix does not fit


class Start(NamedTuple):
    """An optimum of an earlier problem on the same samples."""

    basis: Basis  # its columns are sample numbers
    duals: Floats
    costs: Floats


class _NoHeadwayError(Exception):
    """The start was singular or worse than none, or it led to no certificate."""


class Driver:
    """One solve of one problem."""

    def __init__(self, problem: Problem, columns: KernelColumns) -> None:
        self.problem, self.columns = problem, columns
        self.pivots, self._work = 0, 0.0

    def solve(self, start: Start | None) -> tuple[Solution, Start] | None:
        """A certified solution, from `start` or else from w = 0; None if neither gives one."""
        constant, gamma = best_constant(self.problem)
        if start is not None:
            with suppress(_NoHeadwayError):
                self._prepare_columns(start.basis)
                return self._finish(self._ease(start), constant * (1 + MAX_GAP))
        # With w = 0, any sample of the heavier class is on the margin.
        row = np.array([(-gamma * self.problem.signs * self.problem.costs).argmax()])
        cold = Basis(np.empty(0, np.intp), np.empty(0), row)
        with suppress(_NoHeadwayError):
            self._prepare_columns(cold)
            return self._finish(cold, np.inf)
        return None

    def _ease(self, start: Start) -> Basis:
        """Carry a basis over to another set of samples, by raising the penalties in stages.

        Charged in full at once, they would be obeyed at any cost to the rest of the solution,
        and the way back would be as long as a cold start.
        """
        basis, costs = start.basis, self.problem.costs
        if np.array_equal(costs > 0, start.costs > 0) or not start.duals.max() > 0:
            return basis
        for pressure in _PRESSURES:
            capped = np.minimum(costs, pressure * start.duals.max())
            lp = self._scale(self.problem._replace(costs=capped), _WIDENINGS[0])
            leaving = self.columns.samples.searchsorted(basis.columns[costs[basis.columns] == 0])
            price = pressure * (lp.shrink[leaving] + start.duals @ self.problem.radii)
            lp.price[leaving] = np.minimum(lp.price[leaving], price)
            basis, _ = self._optimise(lp, basis, np.inf)
            if costs[basis.columns].all():
                break
        return basis

    def _finish(self, basis: Basis, ceiling: float) -> tuple[Solution, Start]:
        failures = 0
        while failures < len(_WIDENINGS):
            basis, proposal = self._optimise(
                self._scale(self.problem, _WIDENINGS[failures]), basis, ceiling
            )
            solution, demands = certify(self.problem, self.columns, proposal)
            if solution.gap <= MAX_GAP:
                return solution, Start(basis, proposal.duals, self.problem.costs)
            missing = np.setdiff1d(np.flatnonzero(demands > 1 + MAX_GAP / 2), self.columns.samples)
            if len(missing):
                self._hold(basis.columns, demands)
            failures += not np.isin(missing, self.columns.samples).any()
            ceiling = np.inf
        raise _NoHeadwayError

    def _scale(self, problem: Problem, widening: float) -> Scaled:
        held, draws = self.columns, _draws(len(problem.costs))
        return scale(held.by_column, held.by_row, held.samples, *problem, draws, widening)

    def _optimise(self, lp: Scaled, start: Basis, ceiling: float) -> tuple[Basis, Proposal]:
        """Pivot to the optimum over the columns held, or until rounding stops the descent."""
        samples, status, idle = self.columns.samples, Status.STALE.value, 0
        basis = Basis(samples.searchsorted(start.columns), start.factors, start.rows)
        while status != Status.OPTIMAL and idle < _IDLE_CALLS:
            checkpoint()
            if status == Status.STALE:
                edges = _edges(lp, basis)
            status, pivots, basis, edges, point = improve(lp, basis, edges, ceiling)
            if status == Status.WORSE:
                raise _NoHeadwayError
            self._enforce_limits(pivots, len(basis.columns))
            idle, ceiling = idle + (pivots == 0), np.inf
        support = samples[basis.columns]
        weights, gamma = basis.factors * point.variables[1:], lp.unit * point.variables[0]
        proposal = Proposal(support, weights, gamma, point.duals * np.abs(lp.gain))
        return Basis(support, basis.factors, basis.rows), proposal

    def _enforce_limits(self, pivots: int, support_size: int) -> None:
        self.pivots += pivots
        self._work += pivots * (support_size + 50) * (support_size + len(self.problem.costs) / 8)
        limit = min(MAX_SUPPORT, self.columns.capacity * 9 // 10)
        if support_size > limit or self._work > MAX_WORK:
            raise SolverError(
                f"This SVM is too large to fit: it has reached {support_size:,} support vectors. "
                "Use a smaller ν, a larger η, a smoother kernel or fewer samples."
            )
        if self.pivots > PIVOTS_PER_SAMPLE * (len(self.problem.costs) + 50):
            raise _NoHeadwayError

    def _prepare_columns(self, basis: Basis) -> None:
        """Hold the basis's columns, beside those of the last solve or else a random choice."""
        if not self.columns.complete:
            demands = _draws(len(self.problem.costs)).copy()
            demands[self.columns.samples] += 2
            self._hold(basis.columns, demands)

    def _hold(self, support: Ints, demands: Floats) -> None:
        """Hold the columns of the support, and the others most in demand."""
        ranks = -demands
        ranks[support] = -np.inf
        count = min(self.columns.capacity, len(support) + _NEW_COLUMNS)
        self.columns.hold(np.sort(ranks.argsort()[:count]))


def _edges(lp: Scaled, basis: Basis) -> Floats:
    try:
        # Inverted before transposing: LAPACK's inverse is accurate from one side only.
        return np.linalg.inv(basis_matrix(lp, basis)).T.astype(float, order="C")
    except np.linalg.LinAlgError as singular:
        raise _NoHeadwayError from singular


@lru_cache(maxsize=32)
def _draws(count: int) -> Floats:
    """The same random numbers every time, so that the same input gives the same output."""
    return np.random.default_rng(0).uniform(-1, 1, count)
