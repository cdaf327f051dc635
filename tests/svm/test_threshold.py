from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robustsvm.svm.kernels import Kernel
from robustsvm.svm.threshold import exact_threshold
from robustsvm.svm.trainer import SVMTrainer
from robustsvm.svm.uncertainty import feature_radius

LINEAR = Kernel("poly")


@given(st.integers(0, 10_000))
def test_the_exact_search_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    cuts, signs = rng.integers(-8, 9, 20).astype(float), rng.choice([-1.0, 1.0], 20)
    weights, gamma = rng.integers(0, 3, 20).astype(float), rng.normal()
    ends = np.unique(np.r_[-5.5, cuts[weights > 0], 6.5].clip(-5.5, 6.5))

    def rank(interval):
        errors = weights[signs * (np.mean(interval) - cuts) > 0].sum()
        return errors, abs(np.clip(gamma, *interval) - gamma)

    best = np.mean(min(pairwise(ends), key=rank))
    assert exact_threshold(cuts, signs, weights, gamma, (-5.5, 6.5)) == best


@pytest.mark.parametrize("seed", range(5))
def test_both_searches_count_the_worst_case_errors_of_a_fit(cohort, seed):
    X, codes = cohort(seed)
    kernel, y = Kernel("poly", 2, 1.0), 2 * codes - 1
    trainer = SVMTrainer(X, codes, kernel)
    fit, exact = trainer.fit(2.0, 0.02, threshold="published"), trainer.fit(2.0, 0.02)
    model, gamma = fit.expansion, fit.gamma[0]
    f = model.decision(X)[:, 0] + model.intercepts[0]
    delta = feature_radius(kernel, np.linalg.norm(X, axis=1), np.full(60, 0.02))
    shift = delta * (kernel.lengths(model.support_vectors) @ np.abs(model.weights[:, 0]))
    xi = np.maximum(0, 1 - y * (f - gamma) + shift)
    np.testing.assert_allclose(fit.omega[0], [max(y * xi), max(-y * xi)])

    def errors(b):
        return np.sum(y * (b - f) + shift > 0)

    grid = np.linspace(gamma + 1 - max(-y * xi), gamma - 1 + max(y * xi), 100)
    assert model.intercepts[0] == pytest.approx(min(grid, key=errors))
    finest = np.linspace(f.min(), f.max(), 3000)
    assert errors(exact.expansion.intercepts[0]) <= min(map(errors, finest))
    assert fit.training_error == pytest.approx(np.mean(model.predict(X) != codes))


def test_on_separable_data_exact_takes_the_middle_and_published_the_edge():
    trainer = SVMTrainer(np.array([[0.0], [1], [3], [4]]), np.array([0, 0, 1, 1]), LINEAR)
    for threshold, boundary in [("exact", 2.0), ("published", 3.0)]:
        model = trainer.fit(10.0, threshold=threshold).expansion
        assert model.decision(np.array([[boundary]])) == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("threshold", ["exact", "published"])
def test_without_support_the_weighted_majority_wins(cohort, classes, threshold):
    X, codes = cohort(classes=classes)
    trainer = SVMTrainer(X, codes, LINEAR)
    for heavy in range(classes):
        fit = trainer.fit(1.0, 50.0, 2, np.where(codes == heavy, 1.2, 1), threshold)
        assert set(fit.expansion.predict(X)) == {heavy}


def test_a_class_with_no_support_wins_only_where_that_helps():
    line = np.r_[np.linspace(-3, -2, 10), np.linspace(-0.5, 0.5, 10), np.linspace(2, 3, 10)]
    X, codes = line[:, None], np.repeat([0, 1, 2], 10)
    fit = SVMTrainer(X, codes, LINEAR).fit(1.0)
    assert not fit.expansion.weights[:, 1].any()  # no plane parts the middle from both ends
    np.testing.assert_array_equal(fit.expansion.predict(X), codes)

    X, codes = np.r_[X[codes != 1], [[2.5]], [[-2.5]]], np.repeat([0, 2, 1], [10, 10, 2])
    model = SVMTrainer(X, codes, LINEAR).fit(1.0).expansion
    assert not model.weights[:, 1].any()
    np.testing.assert_array_equal(model.predict(X[:20]), codes[:20])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_without_weight_is_never_predicted(cohort, classes):
    X, codes = cohort(classes=classes)
    trainer = SVMTrainer(X, codes, Kernel("poly", 2, 1.0))
    trainer.fit(5.0)
    model = trainer.fit(5.0, sample_weight=codes != 1).expansion
    assert 1 not in model.predict(np.vstack([X, 30 * X]))
