"""LDA, PLS-DA and the majority class."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.covariance import ledoit_wolf

from robustsvm.arrays import Floats
from robustsvm.preprocess.projection import Projection, group_means
from robustsvm.study.classifier import Classifier, LinearScorer
from robustsvm.study.methods import Entry
from robustsvm.study.training import Fitted, Space, Training
from robustsvm.study.tuning import Candidate, Fitter, Search, grid_of, tune

PLS_COMPONENTS = (1, 2, 3, 5, 8, 12)


def fit_lda(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    return [tune(training, Search(_lda_fitter, grid_of(space=training.spaces)), _inputs)[0]]


def fit_pls(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    spaces = ["full", *(space for space in training.spaces if space != "plain")]
    search = Search(_pls_fitter, grid_of(space=spaces, components=PLS_COMPONENTS))
    return [tune(training, search, _inputs)[0]]


def fit_majority(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    votes = np.eye(training.n_classes)[np.bincount(training.codes).argmax()]
    scorer = _contrasted(np.zeros((0, training.n_classes)), votes)
    return [Fitted(Classifier(Projection.select(np.arange(0)), scorer), size=0)]


def _lda_fitter(training: Training) -> Fitter:
    def fit(candidate: Candidate) -> LinearScorer:
        Z, codes = training.inputs(candidate["space"])[1], training.codes
        means = group_means(Z, codes)
        pooled = ledoit_wolf(Z - means[codes], assume_centered=True)[0]
        # The ridge matters only where the classes have no scatter at all.
        weights = np.linalg.solve(pooled + 1e-9 * Z.var() * np.eye(len(pooled)), means.T)
        priors = np.bincount(codes, training.weights)
        intercepts = np.log(priors / priors.sum()) - np.einsum("cd,dc->c", means, weights) / 2
        return _contrasted(weights, intercepts, probabilistic=True)

    return fit


def _pls_fitter(training: Training) -> Fitter:
    """One fit serves every number of components, since each is a prefix of the next."""
    weights = training.weights / training.weights.sum()
    targets = np.eye(training.n_classes)[training.codes]
    shares = weights @ targets

    @cache
    def decomposition(space: Space) -> tuple[Floats, Floats, Floats]:
        Z = training.inputs(space)[1]
        centre, root = weights @ Z, np.sqrt(weights)[:, None]
        return centre, *pls_components(root * (Z - centre), root * (targets - shares))

    def fit(candidate: Candidate) -> LinearScorer:
        centre, rotations, loadings = decomposition(candidate["space"])
        count = candidate["components"]
        slopes = rotations[:, :count] @ loadings[:count]
        return _contrasted(slopes, shares - centre @ slopes)

    return fit


def pls_components(Z: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Rotations (d, k) and target loadings (k, classes) of PLS2 on centred data.

    Only the small cross-product is deflated, which is much faster than scikit-learn's
    PLSRegression, and it stops quietly where the data runs out of rank.
    """
    cross = Z.T @ targets
    floor = 1e-9 * np.linalg.norm(cross)
    rotations, loadings = np.zeros((Z.shape[1], 0)), np.zeros((0, Z.shape[1]))
    explained = np.zeros((0, targets.shape[1]))
    while len(loadings) < max(PLS_COMPONENTS) and np.linalg.norm(cross) > floor:
        direction = np.linalg.svd(cross, full_matrices=False)[0][:, 0]
        rotation = direction - rotations @ (loadings @ direction)
        score = Z @ rotation
        loading, target = score @ Z / (score @ score), score @ targets / (score @ score)
        cross = cross - (score @ score) * np.outer(loading, target)
        rotations = np.column_stack([rotations, rotation])
        loadings, explained = np.vstack([loadings, loading]), np.vstack([explained, target])
    return rotations, explained


def _contrasted(weights: Floats, intercepts: Floats, probabilistic: bool = False) -> LinearScorer:
    """A scorer from one function for each class; two classes need only their difference."""
    if len(intercepts) == 2:
        weights, intercepts = np.diff(weights, axis=1), np.diff(intercepts)
    return LinearScorer(weights, intercepts, "softmax" if probabilistic else "none")


def _inputs(scorer: LinearScorer) -> float:
    return len(scorer.weights)
