"""Fits of the robust SVM to one set of samples with one kernel."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import linprog

from robustsvm.arrays import Floats, Ints
from robustsvm.svm.expansion import KernelExpansion, winners
from robustsvm.svm.kernels import Kernel
from robustsvm.svm.uncertainty import enclosing_radius, feature_radius


@dataclass(frozen=True)
class SVMFit:
    expansion: KernelExpansion
    objective: Floats
    gap: Floats
    gamma: Floats
    omega: Floats
    solver: tuple[str, ...]
    pivots: Ints
    training_error: float


class SVMTrainer:
    def __init__(self, X: Floats, codes: Ints, kernel: Kernel, solver: str = "auto") -> None:
        self.X, self.codes, self.kernel = X, codes, kernel

    def fork(self) -> Self:
        return copy(self)

    def fit(
        self,
        nu: float,
        eta: float | Floats = 0.0,
        norm: float = 2.0,
        sample_weight: Floats | None = None,
        threshold: str = "exact",
    ) -> SVMFit:
        n_classes = int(self.codes.max()) + 1
        weight = np.ones(len(self.X)) if sample_weight is None else sample_weight
        X, codes, weight = self.X[weight > 0], self.codes[weight > 0], weight[weight > 0]
        radius = enclosing_radius(np.broadcast_to(eta, n_classes)[codes], norm, X.shape[1])
        delta = feature_radius(self.kernel, np.linalg.norm(X, axis=1), radius)
        K, m = self.kernel(X, X), len(X)
        shift = np.outer(delta, self.kernel.lengths(X))
        rows = []
        for code in [1] if n_classes == 2 else range(n_classes):
            y = np.where(codes == code, 1.0, -1.0)[:, None]
            A = np.hstack([shift - y * K, shift + y * K, -np.eye(m), y, -y])
            best = linprog(np.r_[np.ones(2 * m), nu * weight, 0, 0], A, -np.ones(m))
            signed = y[:, 0] * best.x[2 * m : 3 * m]
            gap = abs(best.fun + best.ineqlin.marginals.sum())
            w, gamma = best.x[:m] - best.x[m : 2 * m], best.x[-2] - best.x[-1]
            rows.append((w, best.fun, gap, gamma, (signed.max(), -signed.min()), best.nit))
        W, objective, gaps, gammas, omega, pivots = map(np.array, zip(*rows, strict=True))
        used = W.any(axis=0)
        expansion = KernelExpansion(self.kernel, X[used], W.T[used], gammas)
        error = float(np.average(winners(expansion.decision(X)) != codes, weights=weight))
        return SVMFit(expansion, objective, gaps, gammas, omega, ("highs",) * len(W), pivots, error)
