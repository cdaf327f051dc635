"""Sparse, robust logistic regression as a scikit-learn classifier."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from robustsvm.arrays import Floats
from robustsvm.data.splits import stratified_splits
from robustsvm.errors import InputError
from robustsvm.logistic.penalties import Penalty
from robustsvm.logistic.selection import Lam
from robustsvm.logistic.variants import Variant, fit_variants


class DPDLogisticRegression(ClassifierMixin, BaseEstimator):
    """Penalised logistic regression by density power divergence, one class against the rest.

    Ghosh, Jaenada and Pardo (2022), doi:10.1007/s42519-022-00295-3. Features are standardised
    and screened inside `fit`; the coefficients are for X as given.

    Parameters
    ----------
    alpha : from 0 (maximum likelihood) to 1 (most robust), or a tuple for the inner folds to try.
    penalty : "adaptive", "lasso" or "scad".
    lam : "cv", "hgic", or the penalty's strength on standardised features.
    class_weight : None, "balanced" or a weight for each label.
    robust : whether scaling, screening, start and choice of λ are robust; None means when α > 0.
    screen : how many features to keep, by correlation with the label; None keeps all.
    cv : the number of inner folds.
    random_state : the seed that deals samples into those folds.

    Attributes
    ----------
    coef_ : (1, n_features) for two classes, else (n_classes, n_features).
    intercept_, alpha_, lam_ : one value for each row of `coef_`.
    fits_ : the `SparseFit` behind each row, with its path.
    """

    def __init__(
        self,
        alpha: float | tuple[float, ...] = 0.5,
        penalty: Penalty = "adaptive",
        lam: Lam = "cv",
        class_weight: dict[Any, float] | Literal["balanced"] | None = None,
        robust: bool | None = None,
        screen: int | None = 2000,
        cv: int = 5,
        random_state: int = 0,
    ) -> None:
        self.alpha = alpha
        self.penalty = penalty
        self.lam = lam
        self.class_weight = class_weight
        self.robust = robust
        self.screen = screen
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Samples that share a value of `groups` (a patient, say) stay in one inner fold."""
        variant = Variant(self.alpha, self.penalty, self.lam, self.robust)
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise InputError("At least two classes are needed, but y holds only one class.")
        units = np.arange(len(codes)) if groups is None else np.asarray(groups)
        if units.shape != codes.shape:
            raise InputError(f"groups has {units.size} values for {len(codes)} samples.")
        if not isinstance(self.cv, int | np.integer) or self.cv < 2:
            raise InputError(f"cv must be a whole number of folds from 2 up, not {self.cv!r}.")
        splits = stratified_splits(codes, units, self.cv, self.random_state)
        weights = compute_sample_weight(self.class_weight, y)
        self.fits_ = [
            fit_variants(
                X,
                codes == code,
                [variant],
                splits=splits,
                sample_weight=weights,
                screen=self.screen,
            )[0]
            for code in ([1] if len(classes) == 2 else range(len(classes)))
        ]
        self.classes_ = classes
        self.coef_ = np.array([fit.coef for fit in self.fits_])
        self.intercept_ = np.array([fit.intercept for fit in self.fits_])
        self.alpha_ = np.array([fit.alpha for fit in self.fits_])
        self.lam_ = np.array([fit.lam for fit in self.fits_])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Log-odds: of the second class if there are two, else of each against the rest."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, reset=False)
        scores = values @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return expit(np.column_stack([-scores, scores]))
        return softmax(log_expit(scores), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]
