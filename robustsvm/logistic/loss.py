"""The density power divergence (DPD) loss of logistic regression, as a function of the margin.

A sample's margin is its linear predictor, negated for class 0. α = 0 is the log-likelihood.
"""

import math

import numpy as np
from numba import njit

from robustsvm.arrays import Floats

# Where the loss bends downwards, Newton steps take this share of its slope for the curvature.
_CURVATURE_FLOOR = 0.01


# fastmath is named so as not to inherit a caller's, which would cancel the rounding correction.
@njit(nogil=True, cache=True, error_model="numpy", fastmath=False)
def margin_terms(margin: float, alpha: float) -> tuple[float, float, float]:
    """One sample's loss, its derivative, and its second derivative kept from going negative."""
    odds = math.exp(-abs(margin))
    total = 1.0 + odds
    likelier = 1.0 / total
    right, wrong = (likelier, odds * likelier) if margin > 0 else (odds * likelier, likelier)
    log_likelier = (total - 1.0 - odds) * likelier - math.log(total)  # −log1p(odds), quicker
    log_right = log_likelier + min(margin, 0.0)
    if alpha == 0.0:
        return -log_right, -wrong, right * wrong
    distrust = -math.expm1(alpha * log_right)
    right_power = 1.0 - distrust
    wrong_power = math.exp(alpha * (log_likelier - max(margin, 0.0)))
    loss = wrong * (wrong_power - right_power) + distrust / alpha
    first, second = (1 + alpha) * right_power * wrong, (1 + alpha) * right * wrong_power
    pull = (first + second) * wrong
    bend = first * (right - alpha * wrong) + second * (alpha * right - wrong)
    return loss, -pull, max(pull * right + wrong * bend, _CURVATURE_FLOOR * pull)


@njit(nogil=True, cache=True)
def mean_loss(margins: Floats, shares: Floats, alpha: float) -> Floats:
    """The loss of each row of `margins` (models, samples), the samples weighted by `shares`."""
    losses = np.zeros(len(margins))
    for model in range(len(margins)):
        for i in range(len(shares)):
            losses[model] += shares[i] * margin_terms(margins[model, i], alpha)[0]
    return losses
