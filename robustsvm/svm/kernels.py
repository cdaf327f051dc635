"""Polynomial and Gaussian kernels, and the paper's seven by name."""

from dataclasses import dataclass
from math import inf
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from robustsvm.arrays import Floats
from robustsvm.errors import InputError

_FAR = 1e3  # half a squared distance, in units of sigma
_DEGREES = {"linear": 1, "quadratic": 2, "cubic": 3}
KERNEL_NAMES = (*(f"{form}-{name}" for form in ("hom", "inhom") for name in _DEGREES), "gaussian")


@dataclass(frozen=True)
class Kernel:
    """(⟨x, x′⟩ + coef0)^degree, or exp(−‖x − x′‖² / 2 sigma²)."""

    kind: Literal["poly", "gaussian"]
    degree: int = 1
    coef0: float = 0.0
    sigma: float = 1.0

    def __post_init__(self) -> None:
        if self.kind not in ("poly", "gaussian"):
            raise InputError(f"The kernel must be 'poly' or 'gaussian', not {self.kind!r}.")
        if not isinstance(self.degree, int | np.integer) or self.degree < 1:
            raise InputError(f"The degree must be a whole number from 1, not {self.degree!r}.")
        if isinstance(self.coef0, str) or not 0 <= self.coef0 < inf:
            raise InputError(f"coef0 must be zero or a positive number, not {self.coef0}.")
        if isinstance(self.sigma, str) or not 0 < self.sigma < inf:
            raise InputError(f"sigma must be a positive number, not {self.sigma}.")

    def __call__(self, A: Floats, B: Floats) -> Floats:
        """The (len(A), len(B)) matrix of kernel values between rows."""
        if self.kind == "gaussian":
            return _gaussian(A, B, self.sigma)
        base = A @ B.T
        if self.coef0:
            base += self.coef0
        return _power(base, self.degree)

    def lengths(self, X: Floats) -> Floats:
        """√k(x, x) for each row: its length in feature space."""
        if self.kind == "gaussian":
            return np.ones(len(X))
        return np.sqrt(np.einsum("ij,ij->i", X, X) + self.coef0) ** self.degree

    def gradient(self, X: Floats, B: Floats, weights: Floats) -> Floats:
        """The (n, d) gradient of Σ_j weights_j k(x, B_j) at each row x of X."""
        if self.kind == "gaussian":
            terms = self(X, B) * weights
            return (terms @ B - terms.sum(axis=1, keepdims=True) * X) / self.sigma**2
        return (self.degree * (X @ B.T + self.coef0) ** (self.degree - 1) * weights) @ B


def _gaussian(A: Floats, B: Floats, sigma: float) -> Floats:
    # A matrix product gives the distances fast, but loses their digits far from the origin.
    origin = B[0] if len(B) else 0.0
    a, b = (A - origin) / sigma, (B - origin) / sigma
    half_a, half_b = 0.5 * np.einsum("ij,ij->i", a, a), 0.5 * np.einsum("ij,ij->i", b, b)
    if half_b.max(initial=0.0) < _FAR:
        exponent = a @ b.T
        exponent -= half_a[:, None]
        exponent -= half_b
    else:
        exponent = -0.5 * cdist(a, b, "sqeuclidean")
    # The lower end keeps subnormal numbers, on which processors crawl, out of the solver.
    return np.exp(exponent.clip(-100.0, 0.0, out=exponent), out=exponent)


def _power(base: Floats, degree: int) -> Floats:
    """base ** degree by multiplication, which is many times faster than numpy's general power."""
    if degree == 1:
        return base
    power = base * base
    for _ in range(degree - 2):
        power *= base
    return power


def named_kernel(name: str, coef0: float, sigma: float) -> Kernel:
    """One of KERNEL_NAMES. Each takes from `coef0` and `sigma` only what it uses."""
    if name not in KERNEL_NAMES:
        raise InputError(f"There is no kernel {name!r}. Choose from {', '.join(KERNEL_NAMES)}.")
    if name == "gaussian":
        return Kernel("gaussian", sigma=sigma)
    form, degree = name.split("-")
    return Kernel("poly", _DEGREES[degree], coef0 if form == "inhom" else 0.0)


def largest_std(X: Floats) -> float:
    """The largest sample standard deviation over the features: the paper's coef0 and sigma."""
    return float(X.std(axis=0, ddof=1).max()) if len(X) > 1 else 0.0
