"""The intercept b that misclassifies the least weight of training samples.

A positive sample is misclassified when b lies above its cut, a negative one when b lies below.
"""

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled
from robustsvm.svm.problem import Solution

THRESHOLDS = ("exact", "published")
_GRID_POINTS = 100
_RESOLUTION = 1e-6  # cuts are in units of the margin, and closer ones differ only by rounding
_TIE = 1e-12  # share of the total weight within which two counts are equal


def choose_intercept(solution: Solution, signs: Floats, weights: Floats, method: str) -> float:
    """The intercept of one programme, by one of THRESHOLDS. With w = 0, the heavier class wins."""
    if len(solution.support) == 0:
        return solution.gamma
    if method == "published":
        return grid_threshold(solution.worst, signs, weights, solution.gamma, solution.omega)
    scores = solution.scores[weights > 0]
    span = scores.min(), scores.max()
    return exact_threshold(solution.worst, signs, weights, solution.gamma, span)


def exact_threshold(
    cuts: Floats, signs: Floats, weights: Floats, gamma: float, span: tuple[float, float]
) -> float:
    """The middle of the best interval within `span`; of several, the one nearest γ."""
    return _sweep(cuts, signs * weights, cuts.argsort(), gamma, *span)


def grid_threshold(
    cuts: Floats, signs: Floats, weights: Floats, gamma: float, omega: tuple[float, float]
) -> float:
    """The paper's search: the first best of 100 even points from γ + 1 − ω₋ to γ − 1 + ω₊."""
    grid = np.linspace(gamma + 1 - omega[1], gamma - 1 + omega[0], _GRID_POINTS)
    errors = ((grid[:, None] - cuts) * signs > 0) @ weights
    return float(grid[np.argmax(errors <= errors.min() + _TIE * weights.sum())])


@compiled
def _sweep(
    cuts: Floats, steps: Floats, order: Ints, gamma: float, low: float, high: float
) -> float:
    """`steps` is the change in the misclassified weight as b passes each cut."""
    tie = 0.0
    for step in steps:
        tie += _TIE * abs(step)
    best, fewest, nearest = gamma, np.inf, np.inf
    start, errors = low, 0.0
    for n in range(len(order) + 1):
        step, cut = (steps[order[n]], cuts[order[n]]) if n < len(order) else (1.0, high)
        if step == 0:
            continue
        end = min(cut, high)
        distance = max(start - gamma, gamma - end, 0.0)
        closer = errors <= fewest + tie and distance < nearest - _RESOLUTION
        if end - start > _RESOLUTION and (errors < fewest - tie or closer):
            best, fewest, nearest = (start + end) / 2, errors, distance
        start, errors = max(cut, low), errors + step
    return best
