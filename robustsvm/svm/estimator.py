"""The robust SVM as a scikit-learn classifier."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from robustsvm.arrays import Floats, Ints
from robustsvm.errors import InputError
from robustsvm.svm.kernels import Kernel, largest_std
from robustsvm.svm.trainer import SVMTrainer, checked_weights


class RobustSVC(ClassifierMixin, BaseEstimator):
    """The ℓ1 kernel SVM of Maggioni and Spinelli (2025), robust to bounded noise in each sample.

    Every fit is certified optimal by its duality gap, or raises SolverError. X is used as given.

    Parameters
    ----------
    kernel : "poly" for (⟨x, x′⟩ + coef0)^degree, or "gaussian" for exp(−‖x − x′‖² / 2 sigma²).
    degree, coef0, sigma : "auto" is the largest standard deviation over the features.
    nu : The cost of a unit of slack, against ‖w‖₁.
    eta : How far a sample may be from where it was measured: one number, or one for each of
        `classes_`. Zero gives the deterministic model.
    norm : The p ≥ 1 of the ℓp ball that `eta` is the radius of; np.inf gives a box.
    class_weight : "balanced", or a weight for each label.
    threshold : "exact" sweeps every intercept; "published" searches the paper's grid.
    solver : "auto" is the simplex with general solvers behind it; "highs" or "clarabel" is one.
    warm_start : Keep the kernel matrix and start from the last fit, where X and y are the same.

    Attributes
    ----------
    expansion_ : The support vectors, their weights and the intercepts.
    objective_, gap_, solver_ : For each linear programme, its optimum, its relative duality gap
        and the solver that answered. Two classes make one programme; more make one a class.
    """

    def __init__(
        self,
        kernel: Literal["poly", "gaussian"] = "poly",
        *,
        degree: int = 1,
        coef0: float | Literal["auto"] = 0.0,
        sigma: float | Literal["auto"] = "auto",
        nu: float = 1.0,
        eta: ArrayLike = 0.0,
        norm: float = 2.0,
        class_weight: dict[Any, float] | Literal["balanced"] | None = None,
        threshold: str = "exact",
        solver: str = "auto",
        warm_start: bool = False,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.coef0 = coef0
        self.sigma = sigma
        self.nu = nu
        self.eta = eta
        self.norm = norm
        self.class_weight = class_weight
        self.threshold = threshold
        self.solver = solver
        self.warm_start = warm_start

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        weights = checked_weights(sample_weight, len(codes))
        present = np.unique(codes[weights > 0])
        if len(present) < 2:
            raise InputError("The samples are all of one class, and an SVM needs at least two.")
        kernel = self._kernel(features[weights > 0])
        if self.class_weight is not None:
            by_class = np.zeros(len(classes))
            by_class[present] = compute_class_weight(
                self.class_weight,
                classes=classes[present],
                y=labels[weights > 0],
                sample_weight=weights[weights > 0],
            )
            weights = weights * by_class[codes]
        trainer = self._trainer_for(features, codes, kernel)
        fit = trainer.fit(self.nu, self.eta, self.norm, weights, self.threshold)
        self.classes_, self.expansion_, self.n_iter_ = classes, fit.expansion, fit.pivots
        self.objective_, self.gap_, self.solver_ = fit.objective, fit.gap, fit.solver
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """(n,) for two classes, positive for `classes_[1]`; otherwise (n, number of classes)."""
        features = self._checked(X)
        decision = self.expansion_.decision(features)
        return decision[:, 0] if decision.shape[1] == 1 else decision

    def predict(self, X: ArrayLike) -> np.ndarray:
        features = self._checked(X)
        return self.classes_[self.expansion_.predict(features)]

    def certified_radius(self, X: ArrayLike) -> Floats:
        """For each row, an ℓ2 distance within which its prediction cannot change."""
        features = self._checked(X)
        return self.expansion_.certified_radius(features)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "expansion_")
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _kernel(self, X: Floats) -> Kernel:
        if self.kernel == "gaussian":
            sigma = (largest_std(X) or 1.0) if self.sigma == "auto" else self.sigma
            return Kernel("gaussian", sigma=sigma)
        return Kernel(
            self.kernel, self.degree, largest_std(X) if self.coef0 == "auto" else self.coef0
        )

    def _trainer_for(self, X: Floats, codes: Ints, kernel: Kernel) -> SVMTrainer:
        last: SVMTrainer | None = getattr(self, "_trainer", None)
        if self.warm_start and last is not None and last.serves(X, codes, kernel, self.solver):
            return last
        trainer = SVMTrainer(X.copy(), codes, kernel, self.solver)
        self._trainer = trainer if self.warm_start else None
        return trainer
