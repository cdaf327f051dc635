import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.decomposition import PCA

from robustsvm.preprocess.projection import (
    centred,
    class_correlations,
    principal_axes,
    replicate_whitener,
)


@pytest.mark.parametrize("shape", [(30, 200), (200, 30), (500, 450)])
def test_principal_axes_match_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], 5)) * [50, 30, 20, 10, 5] @ rng.normal(size=(5, shape[1]))
    X += rng.normal(size=shape)
    axes = principal_axes(X - X.mean(axis=0), 4)
    overlap = PCA(4, svd_solver="full").fit(X).components_ @ axes
    np.testing.assert_allclose(np.abs(overlap), np.eye(4), atol=1e-6)


def test_two_classes_give_pearsons_r():
    rng = np.random.default_rng(0)
    X, codes = rng.normal(size=(40, 5)), rng.integers(0, 2, 40)
    expected = [abs(pearsonr(column, codes)[0]) for column in X.T]
    np.testing.assert_allclose(class_correlations(X, codes), expected)


def test_whitening_makes_replicate_scatter_round():
    rng = np.random.default_rng(0)
    patients = np.repeat(np.arange(50), 100)
    noise = rng.normal(size=(5000, 2)) @ [[3, 1], [0, 1]]
    whitened = noise @ replicate_whitener(noise + 20 * rng.normal(size=(50, 2))[patients], patients)
    np.testing.assert_allclose(np.cov(whitened.T), np.eye(2), atol=0.05)


def test_pulled_back_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    X, slope = rng.normal(size=(20, 4)), rng.normal(size=2)
    projection = centred(X, np.arange(4), standardise=True).then(rng.normal(size=(4, 2)))
    differences = (projection.apply(X[0] + np.eye(4)) - projection.apply(X[:1])) @ slope
    np.testing.assert_allclose(projection.pull_back(slope), differences)
