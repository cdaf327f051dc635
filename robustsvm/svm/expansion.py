"""A fitted classifier as plain arrays."""

from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.svm.kernels import Kernel
from robustsvm.svm.uncertainty import input_radius

_ROUNDING = 1e-14  # allowance per unit of the terms of a sum, which may cancel


@dataclass(frozen=True)
class KernelExpansion:
    """L decision functions Σ_j weights_jl k(x, support_vectors_j) − intercepts_l.

    With two classes L is 1 and a positive value means code 1. Otherwise there is one function
    for each class, and the largest wins.
    """

    kernel: Kernel
    support_vectors: Floats  # (k, d); k is 0 for a constant classifier
    weights: Floats  # (k, L)
    intercepts: Floats  # (L,)

    def decision(self, X: Floats) -> Floats:
        """The (n, L) decision values."""
        return self.kernel(X, self.support_vectors) @ self.weights - self.intercepts

    def predict(self, X: Floats) -> Ints:
        """The class code of each row."""
        return winners(self.decision(X))

    def gradient(self, X: Floats) -> Floats:
        """The (n, L, d) gradients of the decision values."""
        slopes = [self.kernel.gradient(X, self.support_vectors, w) for w in self.weights.T]
        return np.stack(slopes, axis=1)

    def certified_radius(self, X: Floats) -> Floats:
        """For each row, an ℓ2 distance within which its prediction cannot change."""
        decision, weights = self.decision(X), self.weights
        if decision.shape[1] == 1:  # the rival of a lone function is the constant 0
            decision, weights = (np.pad(array, ((0, 0), (1, 0))) for array in (decision, weights))
        top = decision.argmax(axis=1)
        leads = decision.max(axis=1, keepdims=True) - decision
        steepness = self._distances(weights)[top]
        delta = np.divide(leads, steepness, out=np.full_like(leads, np.inf), where=steepness > 0)
        return input_radius(self.kernel, np.linalg.norm(X, axis=1), delta.min(axis=1))

    def _distances(self, weights: Floats) -> Floats:
        """The feature-space distance between each pair of functions, rounded up."""
        vectors = self.support_vectors
        differences = weights.T[:, None] - weights.T
        squared = (differences @ self.kernel(vectors, vectors) * differences).sum(axis=2)
        allowance = _ROUNDING * (np.abs(differences) @ self.kernel.lengths(vectors)) ** 2
        return np.sqrt(np.maximum(squared, 0.0) + allowance)


def winners(decision: Floats) -> Ints:
    """The class codes that (n, L) decision values stand for."""
    if decision.shape[1] == 1:
        return (decision[:, 0] > 0).astype(np.intp)
    return decision.argmax(axis=1)
