"""Kernels, feature-space radii, gradients and the certified radius."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from robustsvm.svm.expansion import KernelExpansion
from robustsvm.svm.kernels import KERNEL_NAMES, Kernel, named_kernel
from robustsvm.svm.trainer import SVMTrainer
from robustsvm.svm.uncertainty import class_radii, enclosing_radius, feature_radius, input_radius


def feature_distance(kernel, x, moved):
    own = kernel.lengths(x[None]) ** 2 + kernel.lengths(moved) ** 2
    return np.sqrt(own - 2 * kernel(moved, x[None])[:, 0])


def test_kernels_match_scikit_learn(cohort):
    X, _ = cohort()
    np.testing.assert_allclose(
        Kernel("poly", 3, 0.3)(X, X[:7]), polynomial_kernel(X, X[:7], 3, 1, 0.3)
    )
    np.testing.assert_allclose(
        Kernel("gaussian", sigma=2)(X + 1e5, X[:7] + 1e5), rbf_kernel(X, X[:7], 1 / 8)
    )


def test_a_very_narrow_gaussian_is_the_identity(cohort):
    X, _ = cohort()
    np.testing.assert_allclose(Kernel("gaussian", sigma=1e-8)(X, X), np.eye(60), atol=1e-30)


@pytest.mark.parametrize("name", KERNEL_NAMES)
@pytest.mark.parametrize("norm", [1, 1.5, 2, 3, np.inf])
def test_delta_bounds_every_move_and_is_attained_at_p_2(name, norm):
    kernel, rng, eta = named_kernel(name, 0.8, 1.3), np.random.default_rng(0), 0.2
    x = rng.normal(size=5)
    moves = np.vstack([x, np.sign(x), np.eye(5), rng.normal(size=(500, 5))])
    moves *= eta / np.linalg.norm(moves, norm, axis=1, keepdims=True)
    size, radius = np.linalg.norm([x], axis=1), enclosing_radius(np.array([eta]), norm, 5)
    delta, distances = feature_radius(kernel, size, radius), feature_distance(kernel, x, x + moves)
    assert distances.max() <= delta[0] * (1 + 1e-9)
    if norm == 2:
        assert distances[0] == pytest.approx(delta[0])
    assert input_radius(kernel, size, delta) == pytest.approx(radius)


def test_class_radii_use_each_class_s_widest_feature():
    X = np.array([[0.0, 0], [2, 1], [4, 0], [0, 0], [1, 6], [1, 12], [9, 9]])
    np.testing.assert_allclose(class_radii(X, np.array([0, 0, 0, 1, 1, 1, 2]), 0.1), [0.2, 0.6, 0])


@pytest.mark.parametrize("name", KERNEL_NAMES)
def test_gradient_matches_finite_differences(cohort, name):
    X, codes = cohort(classes=3)
    model = SVMTrainer(X, codes, named_kernel(name, 1.0, 0.7)).fit(5.0).expansion
    slopes = [(model.decision(X + h) - model.decision(X - h)) / 2e-5 for h in 1e-5 * np.eye(4)]
    np.testing.assert_allclose(model.gradient(X), np.stack(slopes, axis=2), atol=1e-6)


@given(
    seed=st.integers(0, 10_000),
    name=st.sampled_from(KERNEL_NAMES),
    classes=st.integers(2, 4),
    nu=st.sampled_from([1.0, 30.0]),
)
def test_no_move_within_the_certified_radius_changes_a_prediction(cohort, seed, name, classes, nu):
    X, codes = cohort(seed, d=3, classes=classes)
    model = SVMTrainer(X, codes, named_kernel(name, 1.0, 0.7)).fit(nu, 0.005).expansion
    rng, rows = np.random.default_rng(seed), np.arange(len(X))
    own, radius = model.predict(X), np.minimum(model.certified_radius(X), 100)[:, None]
    assert (radius > 0).all()
    for rival in list(range(classes)) * 2:  # projected gradient ascent from a random start
        move = rng.normal(size=X.shape)
        for _ in range(12):
            move *= (1 - 1e-9) * radius / np.linalg.norm(move, axis=1, keepdims=True)
            np.testing.assert_array_equal(model.predict(X + move), own)
            slopes = model.gradient(X + move)
            if classes == 2:
                slopes = np.concatenate([-slopes, slopes], axis=1)
            uphill = slopes[:, rival] - slopes[rows, own]
            move += 2 * radius * uphill / (np.linalg.norm(uphill, axis=1, keepdims=True) + 1e-30)


def test_the_certified_radius_of_a_linear_model_is_the_distance_to_its_plane():
    model = KernelExpansion(Kernel("poly"), np.array([[3.0, 4.0]]), np.ones((1, 1)), np.ones(1))
    np.testing.assert_allclose(model.certified_radius(np.array([[0.0, 0], [3, 3]])), [0.2, 4])


@pytest.mark.parametrize("name", ["inhom-cubic", "gaussian"])
def test_a_constant_classifier_has_no_support_and_an_infinite_radius(cohort, name):
    X, codes = cohort()
    model = SVMTrainer(X, codes, named_kernel(name, 1.0, 0.7)).fit(1e-6).expansion
    assert model.support_vectors.shape == (0, 4)
    assert np.isposinf(model.certified_radius(X)).all()
    np.testing.assert_array_equal(model.gradient(X), np.zeros((60, 1, 4)))
