"""Proof that a solution is optimal, from the kernel and weak duality alone.

Any λ with 0 ≤ λ ≤ ν, Σ y_i λ_i = 0 and |Σ_i y_i λ_i K_ij| − s_j Σ_i δ_i λ_i ≤ 1 for every j has
Σ λ below the optimum. A solver's duals are forced into that set, and its objective is recomputed.
"""

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled, dot
from robustsvm.svm.columns import KernelColumns
from robustsvm.svm.problem import Problem, Proposal, Solution

MAX_GAP = 1e-6
# K_ij is itself known only to about this times s_i s_j, so no finer violation has a meaning.
_KERNEL_ROUNDING = 1e-14
_TIE = 1e-8  # w = 0 is preferred to a solution that beats it by no more than this share


def certify(
    problem: Problem, columns: KernelColumns, proposal: Proposal
) -> tuple[Solution, Floats]:
    """The proposal with its true objective and gap, and the left side of each dual constraint."""
    support, weights, gamma, duals = proposal
    scores = columns.combine(support, weights)
    objective, worst, omega = _evaluate(problem, support, weights, gamma, scores)
    constant, constant_gamma = best_constant(problem)
    if constant <= objective * (1 + _TIE):
        support, weights, gamma = support[:0], weights[:0], constant_gamma
        scores = np.zeros_like(scores)
        objective, worst, omega = _evaluate(problem, support, weights, gamma, scores)
    samples, signed = _balance(problem, duals)
    bound, demands = _dual_bound(problem, samples, signed, columns.combine(samples, signed))
    gap = abs(objective - bound) / objective if objective else 0.0
    return Solution(support, weights, gamma, scores, worst, omega, objective, gap), demands


@compiled
def best_constant(problem: Problem) -> tuple[float, float]:
    """The objective and γ of the best classifier with w = 0, which predicts the heavier class."""
    positive = negative = 0.0
    for i, cost in enumerate(problem.costs):
        positive += cost if problem.signs[i] > 0 else 0.0
        negative += cost if problem.signs[i] < 0 else 0.0
    return 2 * min(positive, negative), -1.0 if positive > negative * (1 + _TIE) else 1.0


@compiled
def _evaluate(
    problem: Problem, support: Ints, weights: Floats, gamma: float, scores: Floats
) -> tuple[float, Floats, tuple[float, float]]:
    signs, costs, radii, lengths = problem
    objective = spread = 0.0
    for n, j in enumerate(support):
        objective += abs(weights[n]) if costs[j] > 0 else np.inf
        spread += lengths[j] * abs(weights[n])
    worst, positive, negative = np.empty(len(scores)), 0.0, 0.0
    for i in range(len(scores)):
        worst[i] = scores[i] - signs[i] * radii[i] * spread
        shortfall = 1 - signs[i] * (worst[i] - gamma)
        if costs[i] > 0 and not shortfall <= 0:
            objective += costs[i] * shortfall
            positive = max(positive, signs[i] * shortfall)
            negative = max(negative, -signs[i] * shortfall)
    return objective, worst, (positive, negative)


@compiled
def _balance(problem: Problem, duals: Floats) -> tuple[Ints, Floats]:
    """The samples with λ > 0 and their y λ, clipped to the box and shrunk to a sum of zero."""
    samples, signed, n = np.empty(len(duals), np.intp), np.empty(len(duals)), 0
    positive = negative = 0.0
    for i, dual in enumerate(duals):
        if dual > 0 and problem.costs[i] > 0:
            samples[n], signed[n] = i, problem.signs[i] * min(dual, problem.costs[i])
            positive += max(signed[n], 0.0)
            negative += max(-signed[n], 0.0)
            n += 1
    for i in range(n):
        signed[i] *= min(positive, negative) / (positive if signed[i] > 0 else negative)
    return samples[:n], signed[:n]


@compiled
def _dual_bound(
    problem: Problem, samples: Ints, signed: Floats, forces: Floats
) -> tuple[float, Floats]:
    """Σ λ after shrinking λ until every column's constraint holds, and those left sides before."""
    relief = 0.0
    for n, i in enumerate(samples):
        relief += abs(signed[n]) * (problem.radii[i] + _KERNEL_ROUNDING * problem.lengths[i])
    demands, excess = np.zeros(len(forces)), 1.0
    for j, force in enumerate(forces):
        if problem.costs[j] > 0:
            demands[j] = abs(force) - problem.lengths[j] * relief
            excess = max(excess, demands[j])
    return dot(signed, np.sign(signed)) / excess, demands
