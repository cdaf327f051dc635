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
from robustsvm.svm.scaling import Scaled, scale
from robustsvm.svm.simplex import Basis, Point, Status, basis_matrix, improve

SOLVERS = ("auto", *formulation.OPTIONS)
MAX_SUPPORT = 2_000
MAX_WORK = 4e11  # matrix entries visited by pivots: some minutes
PIVOTS_PER_SAMPLE = 100  # hard problems take about 10
_ATTEMPTS = 3  # ends that fail their certificate, or rounds without a pivot, before giving up
_NEW_COLUMNS = 1_000  # added at a time where the kernel matrix is not held whole
_REMEDY = "Try a smaller ν, a smoother kernel, rescaled features or fewer samples."


class Outcome(NamedTuple):
    solution: Solution
    solver: str
    pivots: int
    basis: Basis | None  # to start the next solve from; its columns are sample numbers


def solve(problem: Problem, columns: KernelColumns, solver: str, start: Basis | None) -> Outcome:
    """A solution whose gap is at most MAX_GAP, by one of SOLVERS."""
    if solver == "auto":
        outcome = _Simplex(problem, columns).solve(start)
        if outcome is not None:
            return outcome
    if not columns.complete or np.count_nonzero(problem.costs) > formulation.MAX_SAMPLES:
        cause = "The simplex could not certify an optimum, and t" if solver == "auto" else "T"
        raise SolverError(
            f"{cause}he general solvers take at most {formulation.MAX_SAMPLES:,} samples. {_REMEDY}"
        )
    for name in formulation.OPTIONS if solver == "auto" else [solver]:
        checkpoint()
        proposal = formulation.propose(problem, columns.by_row, name)
        if proposal is not None:
            solution, _ = certify(problem, columns, proposal)
            if solution.gap <= MAX_GAP:
                return Outcome(solution, name, 0, None)
    raise SolverError(f"No solver could certify an optimum of this SVM in time. {_REMEDY}")


class _Simplex:
    """Drives the compiled rounds: refactorises, brings in columns, certifies, enforces limits."""

    def __init__(self, problem: Problem, columns: KernelColumns) -> None:
        self.problem, self.columns = problem, columns
        self.pivots, self.work = 0, 0.0

    def solve(self, start: Basis | None) -> Outcome | None:
        constant, gamma = best_constant(self.problem)
        if start is not None and (outcome := self._solve_from(start, constant)) is not None:
            return outcome
        row = (-gamma * self.problem.signs * self.problem.costs).argmax(keepdims=True)
        return self._solve_from(Basis(row[:0], np.empty(0), row), np.inf)

    def _solve_from(self, basis: Basis, ceiling: float) -> Outcome | None:
        """None if the start is singular or worse than `ceiling`, or leads to no certificate."""
        columns, failures = self.columns, 0
        if not columns.complete:
            columns.hold(np.union1d(basis.columns, self._spare_columns()))
        while failures < _ATTEMPTS:
            lp = scale(
                columns.by_column,
                columns.by_row,
                columns.samples,
                *self.problem,
                _draws(len(columns.X)),
            )
            end = self._optimise(
                lp, basis._replace(columns=columns.samples.searchsorted(basis.columns)), ceiling
            )
            if end is None:
                return None
            basis, point = end
            basis, ceiling = basis._replace(columns=columns.samples[basis.columns]), np.inf
            solution, demands = certify(self.problem, columns, self._proposal(lp, basis, point))
            if solution.gap <= MAX_GAP:
                return Outcome(solution, "simplex", self.pivots, basis)
            failures += columns.complete or not self._bring_in(basis.columns, demands)
        return None

    def _optimise(self, lp: Scaled, basis: Basis, ceiling: float) -> tuple[Basis, Point] | None:
        """Pivot to the optimum over the columns held, or until no more headway is made."""
        status, idle = Status.STALE, 0
        while status != Status.OPTIMAL and idle < _ATTEMPTS:
            checkpoint()
            if self.pivots > PIVOTS_PER_SAMPLE * (len(lp.target) + 50):
                return None
            if (
                len(basis.columns) > min(MAX_SUPPORT, self.columns.capacity * 0.9)
                or self.work > MAX_WORK
            ):
                raise SolverError(f"This SVM needs too many support vectors to fit. {_REMEDY}")
            if status == Status.STALE:
                try:
                    edges = np.linalg.inv(basis_matrix(lp, basis).T)
                except np.linalg.LinAlgError:
                    return None
            status, pivots, basis, edges, point = improve(lp, basis, edges, ceiling)
            if status == Status.WORSE:
                return None
            self.pivots += pivots
            self.work += pivots * edges.size
            idle, ceiling = idle + (pivots == 0), np.inf
        return basis, point

    def _proposal(self, lp: Scaled, basis: Basis, point: Point) -> Proposal:
        weights, gamma = basis.factors * point.variables[1:], lp.unit * point.variables[0]
        return Proposal(basis.columns, weights, gamma, point.duals * np.abs(lp.gain))

    def _spare_columns(self) -> Ints:
        """Columns to begin with: those of the last solve, or else a spread of the samples."""
        if len(self.columns.samples):
            return self.columns.samples[::2]
        return np.arange(
            0,
            len(self.columns.X),
            -(-len(self.columns.X) // min(_NEW_COLUMNS, self.columns.capacity)),
        )

    def _bring_in(self, support: Ints, demands: Floats) -> bool:
        """Hold the support and the columns most in demand. False if none of them is new."""
        columns = self.columns
        wanted = np.setdiff1d(np.flatnonzero(demands > 1 + MAX_GAP / 2), columns.samples)
        demands[support] = np.inf
        count = min(columns.capacity, len(support) + _NEW_COLUMNS)
        columns.hold(np.sort(np.argsort(-demands)[:count]))
        return len(wanted) > 0


@lru_cache(maxsize=32)
def _draws(count: int) -> Floats:
    """The same random numbers every time, so that the same input gives the same output."""
    return np.random.default_rng(0).uniform(-1, 1, count)
