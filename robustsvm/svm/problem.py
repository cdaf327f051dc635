"""The linear programme of one class against the rest, and its certified solution.

min ‖w‖₁ + Σ_i ν_i ξ_i   s.t.   y_i (Σ_j K_ij w_j − γ) − δ_i Σ_j s_j |w_j| ≥ 1 − ξ_i,   ξ ≥ 0
"""

from typing import NamedTuple

from robustsvm.arrays import Floats, Ints


class Problem(NamedTuple):
    """One entry for each sample. A sample of cost zero is absent, as a row and as a column."""

    signs: Floats  # y, +1 or −1
    costs: Floats  # ν
    radii: Floats  # δ
    lengths: Floats  # s = √K_jj


class Proposal(NamedTuple):
    """What a solver hands in. Nothing in it is trusted until it is certified."""

    support: Ints  # the samples j with w_j ≠ 0
    weights: Floats  # their w_j
    gamma: float
    duals: Floats  # λ, one for each sample


class Solution(NamedTuple):
    support: Ints
    weights: Floats
    gamma: float
    scores: Floats  # Σ_j K_ij w_j, for each sample
    worst: Floats  # the scores, each moved by δ_i Σ_j s_j |w_j| towards the other class
    omega: tuple[float, float]  # the largest ξ of the positive and of the negative class
    objective: float
    gap: float  # at most this share of the objective lies above the optimum
