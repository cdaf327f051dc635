"""The programme written out for a general solver, through cvxpy."""

from typing import Any

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.svm.problem import Problem, Proposal

MAX_SAMPLES = 2_500
MAX_SECONDS = 60.0
OPTIONS: dict[str, dict[str, Any]] = {
    "highs": {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9},
    "clarabel": {"tol_feas": 1e-11, "tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11},
}
_MARGIN = 1 + 1e-8  # so that a solver's tolerance leaves no sample short of the true margin
_NEGLIGIBLE = 1e-10  # an interior-point solver leaves such weights in place of zeros


def propose(problem: Problem, gram: Floats, solver: str) -> Proposal | None:
    """The answer of one of OPTIONS, or None if it gives none within its time limit."""
    import cvxpy as cp

    present = np.flatnonzero(problem.costs)
    y, costs, radii, lengths = (array[present] for array in problem)
    # Dividing K by unit² is the same as multiplying ν by it, and brings K near 1.
    unit = lengths.mean() or 1.0
    w, gamma, xi = cp.Variable(len(y)), cp.Variable(), cp.Variable(len(y), nonneg=True)
    size, spread = cp.Variable(len(y)), cp.Variable()
    scores = gram[np.ix_(present, present)] / unit**2 @ w
    margins = cp.multiply(y, scores - gamma) - radii / unit * spread >= _MARGIN - xi
    programme = cp.Problem(
        cp.Minimize(cp.sum(size) + costs * unit**2 @ xi),
        [margins, w <= size, -w <= size, spread == lengths / unit @ size],
    )
    try:
        data, chain, inverse = programme.get_problem_data(solver.upper(), solver_opts={})
        options = {"time_limit": MAX_SECONDS, **OPTIONS[solver]}
        answer = chain.invert(chain.solve_via_data(programme, data, solver_opts=options), inverse)
    except cp.SolverError:
        return None
    # Read directly: cvxpy would warn of an inaccurate answer, which the certificate is to judge.
    if w.id not in answer.primal_vars or margins.id not in answer.dual_vars:
        return None
    weights, duals = answer.primal_vars[w.id], np.zeros(len(gram))
    duals[present] = answer.dual_vars[margins.id] / unit**2
    used = np.abs(weights) > _NEGLIGIBLE
    return Proposal(
        present[used], weights[used] / unit**2, float(answer.primal_vars[gamma.id]), duals
    )
