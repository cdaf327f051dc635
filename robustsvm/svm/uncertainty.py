"""How far a sample can move in feature space when it moves within a ball in input space."""

from math import comb

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.svm.kernels import Kernel, largest_std

_BISECTIONS = 50


def class_radii(X: Floats, codes: Ints, rho: float) -> Floats:
    """η for each class: ρ times the largest feature standard deviation within that class."""
    return rho * np.array([largest_std(X[codes == code]) for code in range(codes.max() + 1)])


def enclosing_radius(eta: Floats, norm: float, n_features: int) -> Floats:
    """The radius of the smallest ℓ2 ball around an ℓp ball of radius η, where p is `norm`."""
    return eta if norm <= 2 else eta * n_features ** (0.5 - 1 / norm)


def feature_radius(kernel: Kernel, sizes: Floats, radius: Floats) -> Floats:
    """δ: the farthest φ(x) moves when x, of ℓ2 norm `sizes`, moves by at most `radius` in ℓ2."""
    if kernel.kind == "gaussian":
        return np.sqrt(-2 * np.expm1(-0.5 * (radius / kernel.sigma) ** 2))
    # growth = (size + radius)^n − size^n, by a recurrence that subtracts nothing.
    growth = radius
    squared = kernel.degree * kernel.coef0 ** (kernel.degree - 1) * growth**2
    for n in range(2, kernel.degree + 1):
        growth = growth * (sizes + radius) + radius * sizes ** (n - 1)
        squared += comb(kernel.degree, n) * kernel.coef0 ** (kernel.degree - n) * growth**2
    return np.sqrt(squared)


def input_radius(kernel: Kernel, sizes: Floats, delta: Floats) -> Floats:
    """The inverse of `feature_radius`: the ℓ2 move that takes φ(x) as far as δ, else inf."""
    if kernel.kind == "gaussian":
        with np.errstate(divide="ignore"):
            return kernel.sigma * np.sqrt(-2 * np.log1p(-np.minimum(delta**2 / 2, 1.0)))
    reachable = np.isfinite(delta)
    target = np.where(reachable, delta, 0.0)
    low, high = np.zeros_like(target), target ** (1 / kernel.degree)  # as δ ≥ radius^degree
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        inside = feature_radius(kernel, sizes, middle) <= target
        low, high = np.where(inside, middle, low), np.where(inside, high, middle)
    return np.where(reachable, low, np.inf)
