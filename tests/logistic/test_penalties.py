import numpy as np
import pytest

from robustsvm.logistic.penalties import lambda_grid, penalty_weights


def test_adaptive_weights():
    weights = penalty_weights("adaptive", np.array([2.0, 0.5, 0.0]), np.array([1.0]))
    np.testing.assert_allclose(weights, [0.5, 2.0, 20.0])


def test_scad_weights_fall_to_a_floor():
    weights = penalty_weights("scad", np.array([0.0, 1.0, 2.0, 5.0]), np.array([1.0]))
    np.testing.assert_allclose(weights, [[1.0, 1.0, 1.7 / 2.7, 0.1]])


@pytest.mark.parametrize("penalty", ["lasso", "adaptive", "scad"])
@pytest.mark.parametrize("size", [0.01, 1.0, 100.0])
def test_the_grid_starts_where_the_first_feature_enters(penalty, size):
    gradient, pilot = np.array([0.3, 0.2, 0.1]), size * np.array([1.0, 3.0, 0.0])
    top = lambda_grid(penalty, pilot, gradient, tall=False)[:1]
    assert (gradient / (top * penalty_weights(penalty, pilot, top))).max() == pytest.approx(1)
