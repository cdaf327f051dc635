"""Certified solutions: the simplex first, then general solvers, else an error."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.errors import SolverError
from robustsvm.svm import formulation
from robustsvm.svm.certificate import MAX_GAP, best_constant, certify
from robustsvm.svm.columns import KernelColumns
from robustsvm.svm.problem import Problem, Proposal, Solution
from robustsvm.svm.scaling import scale
from robustsvm.svm.simplex import Basis, Status, basis_matrix, improve

SOLVERS = ("auto", *formulation.OPTIONS)
MAX_SUPPORT = 2_000
MAX_WORK = 4e11  # entries of the inverse updated by pivots: some minutes
PIVOTS_PER_SAMPLE = 100  # hard problems take about 10
_WIDENINGS = (5e-10, 2e-8, 4e-7)  # of the margin: the next is tried when a certificate fails
_IDLE_CALLS = 2  # fresh inverses that lead to no pivot, before the basis is taken as it is
_NEW_COLUMNS = 1_000  # held beside the support where the kernel matrix does not fit


class Outcome(NamedTuple):
    solution: Solution
    solver: str
    pivots: int
    basis: Basis | None  # to start another solve from; its columns are sample numbers


def solve(problem: Problem, columns: KernelColumns, solver: str, start: Basis | None) -> Outcome:
    """A solution whose gap is at most MAX_GAP, by one of SOLVERS."""
    if solver == "auto":
        if outcome := _Simplex(problem, columns).solve(start):
            return outcome
    elif len(problem.costs) > formulation.MAX_SAMPLES:
        raise SolverError(
            f"The {solver} solver takes at most {formulation.MAX_SAMPLES:,} samples. Use 'auto'."
        )
    if columns.complete and len(problem.costs) <= formulation.MAX_SAMPLES:
        for name in formulation.OPTIONS if solver == "auto" else [solver]:
            checkpoint()
            if proposal := formulation.propose(problem, columns.by_row, name):
                solution, _ = certify(problem, columns, proposal)
                if solution.gap <= MAX_GAP:
                    return Outcome(solution, name, 0, None)
    raise SolverError(
        "No solver could certify an optimum of this SVM. The usual cause is rounding, with "
        "features that are very large, far from zero or on very different scales. "
        "Standardise them, or use a smaller ν."
    )


class _Simplex:
    """Drives the compiled rounds: refactorises, brings in columns, certifies, enforces limits."""

    def __init__(self, problem: Problem, columns: KernelColumns) -> None:
        self.problem, self.columns = problem, columns
        self.pivots, self.work = 0, 0.0

    def solve(self, start: Basis | None) -> Outcome | None:
        constant, gamma = best_constant(self.problem)
        if start is not None and (outcome := self._solve_from(start, constant * (1 + MAX_GAP))):
            return outcome
        # With w = 0, any sample of the heavier class is on the margin.
        row = np.array([(-gamma * self.problem.signs * self.problem.costs).argmax()])
        return self._solve_from(Basis(np.empty(0, np.intp), np.empty(0), row), np.inf)

    def _solve_from(self, basis: Basis, ceiling: float) -> Outcome | None:
        """None if the start is singular or worse than `ceiling`, or leads to no certificate."""
        columns, failures = self.columns, 0
        if not columns.complete:  # begin with those of the last solve, or else a random choice
            demands = _draws(len(columns.X)).copy()
            demands[columns.samples] += 2
            self._hold(basis.columns, demands)
        while failures < len(_WIDENINGS):
            end = self._optimise(basis, ceiling, _WIDENINGS[failures])
            if end is None:
                return None
            (basis, proposal), ceiling = end, np.inf
            solution, demands = certify(self.problem, columns, proposal)
            if solution.gap <= MAX_GAP:
                return Outcome(solution, "simplex", self.pivots, basis)
            missing = np.setdiff1d(np.flatnonzero(demands > 1 + MAX_GAP / 2), columns.samples)
            if len(missing):
                self._hold(basis.columns, demands)
            failures += not np.isin(missing, columns.samples).any()
        return None

    def _optimise(
        self, start: Basis, ceiling: float, widening: float
    ) -> tuple[Basis, Proposal] | None:
        """Pivot to the optimum over the columns held, or until no more headway is made."""
        columns, samples, status, idle = self.columns, self.columns.samples, Status.STALE.value, 0
        draws = _draws(len(columns.X))
        lp = scale(columns.by_column, columns.by_row, samples, *self.problem, draws, widening)
        basis = Basis(samples.searchsorted(start.columns), start.factors, start.rows)
        while status != Status.OPTIMAL and idle < _IDLE_CALLS:
            checkpoint()
            if status == Status.STALE:
                try:
                    edges = np.linalg.inv(basis_matrix(lp, basis)).T.astype(float, order="C")
                except np.linalg.LinAlgError:
                    return None
            status, pivots, basis, edges, point = improve(lp, basis, edges, ceiling)
            self._count(pivots, len(basis.columns))
            if status == Status.WORSE or self.pivots > PIVOTS_PER_SAMPLE * (len(lp.target) + 50):
                return None
            idle, ceiling = idle + (pivots == 0), np.inf
        support = samples[basis.columns]
        weights, gamma = basis.factors * point.variables[1:], lp.unit * point.variables[0]
        proposal = Proposal(support, weights, gamma, point.duals * np.abs(lp.gain))
        return Basis(support, basis.factors, basis.rows), proposal

    def _count(self, pivots: int, support_size: int) -> None:
        self.pivots += pivots
        self.work += pivots * support_size**2
        limit = min(MAX_SUPPORT, self.columns.capacity * 9 // 10)
        if support_size > limit or self.work > MAX_WORK:
            raise SolverError(
                f"This SVM is too large to fit: it has reached {support_size:,} support vectors. "
                "Use a smaller ν, a larger η, a smoother kernel or fewer samples."
            )

    def _hold(self, support: Ints, demands: Floats) -> None:
        """Hold the columns of the support, and the others most in demand."""
        ranks = -demands
        ranks[support] = -np.inf
        count = min(self.columns.capacity, len(support) + _NEW_COLUMNS)
        self.columns.hold(np.sort(ranks.argsort()[:count]))


@lru_cache(maxsize=32)
def _draws(count: int) -> Floats:
    """The same random numbers every time, so that the same input gives the same output."""
    return np.random.default_rng(0).uniform(-1, 1, count)
