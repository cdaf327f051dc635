"""Fits of the robust SVM to one set of samples with one kernel, each starting from the last."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.errors import InputError
from robustsvm.svm.columns import KernelColumns
from robustsvm.svm.driver import Start
from robustsvm.svm.expansion import KernelExpansion, winners
from robustsvm.svm.kernels import Kernel
from robustsvm.svm.problem import Problem, Solution
from robustsvm.svm.solver import SOLVERS, solve
from robustsvm.svm.threshold import THRESHOLDS, choose_intercept, exact_threshold
from robustsvm.svm.uncertainty import enclosing_radius, feature_radius

_HUGE = 1e50  # beyond this, the solver's squares could overflow
_NEVER = 1e9  # the intercept of a class that has no training sample


@dataclass(frozen=True)
class SVMFit:
    """A classifier, and one entry for each of the L linear programmes behind it."""

    expansion: KernelExpansion
    objective: Floats  # (L,)
    gap: Floats  # (L,) certified share of the objective that may lie above the optimum
    gamma: Floats  # (L,)
    omega: Floats  # (L, 2) the largest slack of the positive and of the negative class
    solver: tuple[str, ...]  # "simplex", "highs" or "clarabel"
    pivots: Ints  # (L,)
    training_error: float  # weighted share of the training samples misclassified


class SVMTrainer:
    """Holds the kernel columns of `X` and the last basis of each programme.

    `codes` are the classes, from 0. Two classes make one programme, in which code 1 is positive;
    more make one for each class against the rest.
    """

    def __init__(self, X: Floats, codes: Ints, kernel: Kernel, solver: str = "auto") -> None:
        _require_choice("solver", solver, SOLVERS)
        X = np.ascontiguousarray(X, dtype=float)
        if X.size == 0 or not np.isfinite(X).all():
            raise InputError("The SVM needs samples and features, all of them finite numbers.")
        self._codes, self._solver = codes, solver
        self._n_classes = max(2, int(codes.max()) + 1)
        self._columns = KernelColumns(X, kernel)
        self._sizes = np.linalg.norm(X, axis=1)
        positives = [1] if self._n_classes == 2 else range(self._n_classes)
        self._signs = [np.where(codes == code, 1.0, -1.0) for code in positives]
        self._starts: list[Start | None] = [None] * len(positives)

    def fork(self) -> Self:
        """A trainer that goes on from the same bases. They share columns, so use one thread."""
        twin = copy(self)
        twin._starts = self._starts.copy()
        return twin

    def serves(self, X: Floats, codes: Ints, kernel: Kernel, solver: str) -> bool:
        """Whether this trainer was made from equal arguments."""
        same_data = np.array_equal(X, self._columns.X) and np.array_equal(codes, self._codes)
        return same_data and (kernel, solver) == (self._columns.kernel, self._solver)

    def fit(
        self,
        nu: float,
        eta: ArrayLike = 0.0,
        norm: float = 2.0,
        sample_weight: ArrayLike | None = None,
        threshold: str = "exact",
    ) -> SVMFit:
        """Fit with each sample free to move by `eta` (one number, or one a class) in the ℓ`norm`.

        A weight of zero removes a sample altogether.
        """
        _require_choice("threshold", threshold, THRESHOLDS)
        if not 0 < nu < _HUGE:
            raise InputError(f"ν must be above zero and below {_HUGE}, not {nu}.")
        weights = checked_weights(sample_weight, len(self._codes))
        costs, radii, lengths = nu * weights, self._radii(eta, norm), self._columns.lengths
        solutions, solvers, pivots, starts = zip(
            *(
                solve(Problem(signs, costs, radii, lengths), self._columns, self._solver, start)
                for signs, start in zip(self._signs, self._starts, strict=True)
            ),
            strict=True,
        )
        self._starts = list(starts)
        scores = np.array([solution.scores for solution in solutions]).T
        intercepts = self._intercepts(solutions, scores, weights, threshold)
        return SVMFit(
            self._expansion(solutions, intercepts),
            objective=np.array([solution.objective for solution in solutions]),
            gap=np.array([solution.gap for solution in solutions]),
            gamma=np.array([solution.gamma for solution in solutions]),
            omega=np.array([solution.omega for solution in solutions]),
            solver=solvers,
            pivots=np.array(pivots),
            training_error=float(
                weights @ (winners(scores - intercepts) != self._codes) / weights.sum()
            ),
        )

    def _radii(self, eta: ArrayLike, norm: float) -> Floats:
        """δ for each sample."""
        radius = np.asarray(eta, dtype=float).ravel()
        if len(radius) not in (1, self._n_classes) or not all(0 <= r < _HUGE for r in radius):
            raise InputError(
                f"η must be zero or more: one number, or one for each of {self._n_classes} classes."
            )
        if not norm >= 1:
            raise InputError(f"The norm of the uncertainty set must be 1 or more, not {norm}.")
        radius = enclosing_radius(radius, norm, self._columns.X.shape[1])
        by_sample = radius.take(self._codes, mode="clip")
        return feature_radius(self._columns.kernel, self._sizes, by_sample)

    def _intercepts(
        self, solutions: tuple[Solution, ...], scores: Floats, weights: Floats, threshold: str
    ) -> Floats:
        pairs = zip(solutions, self._signs, strict=True)
        intercepts = np.array([choose_intercept(*pair, weights, threshold) for pair in pairs])
        flat = [len(solution.support) == 0 for solution in solutions]
        if len(flat) > 1 and any(flat):
            _level_flat_classes(intercepts, np.array(flat), scores, self._codes, weights)
        return intercepts

    def _expansion(self, solutions: tuple[Solution, ...], intercepts: Floats) -> KernelExpansion:
        weights = np.zeros((len(self._codes), len(solutions)))
        for n, solution in enumerate(solutions):
            # A sample can be in a basis twice, once with each sign.
            weights[:, n] = np.bincount(solution.support, solution.weights, len(weights))
        used = weights.any(axis=1)
        return KernelExpansion(
            self._columns.kernel, self._columns.X[used], weights[used], intercepts
        )


def checked_weights(sample_weight: ArrayLike | None, n_samples: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_samples)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_samples,) or not (weights.min() >= 0 and 0 < weights.max() < _HUGE):
        raise InputError("Give one finite weight for each sample: none negative, and not all zero.")
    return weights


def _level_flat_classes(
    intercepts: Floats, flat: Bools, scores: Floats, codes: Ints, weights: Floats
) -> None:
    """Set, in place, the constant decision value of each class whose programme gave w = 0.

    Only the heaviest of them can win. It does so where the other classes' values are low enough
    that the training error falls, and everywhere if there is no other.
    """
    totals = np.bincount(codes, weights)
    heaviest = np.where(flat, totals, -1).argmax()
    intercept = -1.0
    if not flat.all():
        others = np.where(flat, -np.inf, scores - intercepts)
        own, cuts = codes == heaviest, -others.max(axis=1)
        at_stake = weights * (own | (others.argmax(axis=1) == codes))
        span = cuts[weights > 0].min() - 2, cuts[weights > 0].max() + 2
        intercept = exact_threshold(cuts, np.where(own, 1.0, -1.0), at_stake, 1.0, span)
    intercepts[flat] = intercept + 2
    intercepts[heaviest] = intercept
    intercepts[totals == 0] = _NEVER


def _require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
