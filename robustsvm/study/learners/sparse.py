"""Sparse logistic regression, by likelihood and by density power divergence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from robustsvm.logistic.variants import SparseFit, Variant, fit_variants
from robustsvm.preprocess.projection import Projection
from robustsvm.study.classifier import Classifier, LinearScorer
from robustsvm.study.methods import METHODS, PAPER_ALPHAS, Entry
from robustsvm.study.spec import Study
from robustsvm.study.training import Fitted, Training


def fit_sparse(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    """All entries in one pass for each class, so that they share screens and initial estimates."""
    study = training.study
    variants = [_variant(entry, study) for entry in entries]
    validates = study.lam == "cv" or any(entry.alpha == "tune" for entry in entries)
    columns = training.frozen.columns if training.frozen else None
    X = training.X if columns is None else training.X[:, columns]
    targets = [1] if training.n_classes == 2 else list(range(training.n_classes))
    by_class = []
    for code in targets:
        y = (training.codes == code).astype(np.intp)
        balanced = study.class_weight == "balanced"
        fits = fit_variants(
            X,
            y,
            variants,
            splits=training.splits if validates else [],
            sample_weight=compute_sample_weight("balanced", y) if balanced else None,
            screen=study.preprocessing.screen,
        )
        by_class.append(fits)
    positions = np.arange(X.shape[1]) if columns is None else columns
    return [_combine(fits, targets, positions) for fits in zip(*by_class, strict=True)]


def _variant(entry: Entry, study: Study) -> Variant:
    alpha = (0.0, *PAPER_ALPHAS) if entry.alpha == "tune" else entry.alpha or 0.0
    # A DPD method keeps its robust preprocessing at α = 0, which makes that row the control.
    robust = entry.alpha is not None and not study.published
    return Variant(alpha, METHODS[entry.method].penalty, study.lam or "cv", robust)


def _combine(fits: Sequence[SparseFit], targets: list[int], positions: np.ndarray) -> Fitted:
    slopes = np.column_stack([fit.coef for fit in fits])
    selected = np.flatnonzero(slopes.any(axis=1))
    scorer = LinearScorer(slopes[selected], np.array([fit.intercept for fit in fits]), "logistic")
    alphas, penalties = [fit.alpha for fit in fits], [fit.lam for fit in fits]
    return Fitted(
        Classifier(Projection.select(positions[selected]), scorer),
        size=len(selected),
        settings={"alpha": float(np.mean(alphas)), "lam": float(np.mean(penalties))},
        seconds=sum(fit.seconds for fit in fits),
        paths=[_path(fit, code, positions) for fit, code in zip(fits, targets, strict=True)],
    )


def _path(fit: SparseFit, code: int, positions: np.ndarray) -> dict[str, Any]:
    return {
        "code": code,
        "lambdas": fit.lambdas,
        "criterion": fit.criterion,
        "chosen": fit.lam,
        "columns": positions[fit.path_columns],
        "coefs": fit.path_coefs,
    }
