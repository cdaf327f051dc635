"""Certified solutions: the simplex first, then general solvers, else an error."""

from typing import NamedTuple

from robustsvm.cancel import checkpoint
from robustsvm.errors import SolverError
from robustsvm.svm import formulation
from robustsvm.svm.certificate import MAX_GAP, certify
from robustsvm.svm.columns import KernelColumns
from robustsvm.svm.driver import Driver, Start
from robustsvm.svm.problem import Problem, Solution

SOLVERS = ("auto", *formulation.OPTIONS)


class Outcome(NamedTuple):
    solution: Solution
    solver: str
    pivots: int
    start: Start | None  # for the next solve


def solve(problem: Problem, columns: KernelColumns, solver: str, start: Start | None) -> Outcome:
    """A solution whose gap is at most MAX_GAP, by one of SOLVERS."""
    if solver == "auto":
        driver = Driver(problem, columns)
        if found := driver.solve(start):
            return Outcome(found[0], "simplex", driver.pivots, found[1])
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
