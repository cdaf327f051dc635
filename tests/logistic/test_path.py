from threading import Event

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from robustsvm import InputError, dpd_path
from robustsvm.cancel import CancelledError, cancellable
from robustsvm.logistic import path, walk


def problem(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p)) + 0.7 * rng.standard_normal((n, 1))
    y = (rng.logistic(size=n) < 2 * X[:, 0] - 2 * X[:, -1]).astype(int)
    y[:2] = 0, 1
    return X, y


def grid(X, y, count, depth=0.01):
    return np.abs((y - y.mean()) @ X).max() / len(y) * np.geomspace(1, depth, count)


def assert_optimal(X, y, alpha, lambdas, weights=1.0, shares=None, **options):
    """The optimality conditions, from the derivative as the literature writes it."""
    intercepts, coefs = dpd_path(X, y, alpha=alpha, lambdas=lambdas, **options)
    predictors = intercepts[:, None] + coefs @ X.T
    pi, rest = expit(predictors), expit(-predictors)
    residuals = (1 + alpha) * (pi**alpha * rest + pi * rest**alpha) * np.where(y, -rest, pi)
    residuals *= 1 / len(y) if shares is None else shares / shares.sum()
    gradients, limits = residuals @ X, lambdas[:, None] * weights * np.ones_like(coefs)
    off = np.where(coefs, np.abs(gradients + np.sign(coefs) * limits), np.abs(gradients) - limits)
    assert (off <= np.where(limits > 0, 2e-4 * limits, 1e-4)).all()
    assert np.abs(residuals.sum(axis=1)).max() < 1e-4


@pytest.mark.parametrize("shape", [(40, 150), (200, 12)])
def test_likelihood_objective_matches_cvxpy(shape):
    X, y = problem(*shape)
    rng = np.random.default_rng(1)
    weights, shares = rng.uniform(0.5, 2, shape[1]), rng.dirichlet(np.full(len(y), 5))
    weights[1] = 0
    lambdas = grid(X, y, 25)
    found = dpd_path(X, y, alpha=0, lambdas=lambdas, penalty_weights=weights, sample_weight=shares)
    intercept, coef = cp.Variable(), cp.Variable(shape[1])
    loss = shares @ cp.logistic(cp.multiply(1 - 2 * y, intercept + X @ coef))
    for row in (0, 7, 15, 24):
        objective = loss + lambdas[row] * weights @ cp.abs(coef)
        best = cp.Problem(cp.Minimize(objective)).solve(cp.CLARABEL)
        intercept.value, coef.value = found[0][row], found[1][row]
        assert objective.value == pytest.approx(best, rel=1e-6)


def test_no_penalty_is_ordinary_logistic_regression():
    X, y = problem(300, 5)
    intercepts, coefs = dpd_path(X, y, alpha=0, lambdas=[0])
    oracle = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)
    np.testing.assert_allclose(coefs, oracle.coef_, atol=1e-3)
    np.testing.assert_allclose(intercepts, oracle.intercept_, atol=1e-3)


@given(
    n=st.integers(4, 80),
    p=st.sampled_from([1, 3, 40, 1500]),
    alpha=st.sampled_from([0.0, 0.1, 0.5, 1.0]),
    count=st.sampled_from([2, 11, 60]),
    order=st.sampled_from("CF"),
    seed=st.integers(0, 1000),
)
def test_every_row_is_optimal_on_uneven_columns(n, p, alpha, count, order, seed):
    X, y = problem(n, p, seed)
    rng = np.random.default_rng(seed)
    X = np.asarray(X * rng.lognormal(0, 1, p) + rng.normal(0, 10, p), order=order)
    weights, shares = rng.lognormal(0, 0.5, p), rng.uniform(0.2, 3, n)
    options = {"penalty_weights": weights, "sample_weight": shares}
    assert_optimal(X, y, alpha, grid(X, y, count), weights, shares, **options)


@pytest.mark.parametrize("alpha", [0.0, 0.5])
def test_every_row_is_optimal_on_prostate(real_data, alpha):
    table = pd.read_csv(real_data / "uploads/genes/prostate.csv.gz", index_col="sample")
    y = (table.pop("label") == "Tumor").to_numpy(int)
    assert_optimal(table.to_numpy(), y, alpha, grid(table.to_numpy(), y, 100))


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
def test_duplicated_constant_and_zero_columns(alpha):
    X, y = problem(30, 40)
    X = np.column_stack([X, X, -X[:, :5], np.tile(X[:, :1], 200), np.full(30, 7.0), np.zeros(30)])
    assert_optimal(X, y, alpha, grid(X, y, 30, 1e-4))


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("p", [2, 300])
def test_separable_classes_without_a_penalty_stay_finite(alpha, p):
    X, _ = problem(30, p)
    y = (X[:, 0] > 0).astype(int)
    intercepts, coefs = dpd_path(X, y, alpha=alpha, lambdas=[0.1, 1e-9, 0])
    assert np.isfinite(coefs).all()
    np.testing.assert_array_equal(intercepts[-1] + X @ coefs[-1] > 0, y)


@pytest.mark.parametrize("alpha", [0.0, 0.5])
@pytest.mark.parametrize("extreme", [1e6, 1e12, 1e100])
def test_an_extreme_value_that_agrees_with_its_label_hides_no_feature(alpha, extreme):
    X, y = problem(100, 200)
    X[1, 0] = extreme
    assert dpd_path(X, y, alpha=alpha, lambdas=[0.2, 0.05])[1][-1, 0] > 0.3


def test_rows_follow_the_order_of_lambdas():
    X, y = problem(50, 30)
    lambdas = np.array([0.02, 10, 0.1])
    intercepts, coefs = dpd_path(X, y, alpha=0.5, lambdas=lambdas)
    assert not coefs[1].any()
    assert expit(intercepts[1]) == pytest.approx(y.mean())
    assert_optimal(X, y, 0.5, lambdas)


def test_whole_number_weights_repeat_samples():
    X, y = problem(60, 20)
    counts, options = np.arange(60) % 3, {"alpha": 0.3, "lambdas": grid(X, y, 10, 0.1)}
    repeated = dpd_path(X.repeat(counts, axis=0), y.repeat(counts), **options)[1]
    np.testing.assert_allclose(
        dpd_path(X, y, sample_weight=counts, **options)[1], repeated, atol=1e-3
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0.0], [np.nan], [1.0]]}, "missing or infinite"),
        ({"X": [[np.inf], [-np.inf], [1.0]]}, "missing or infinite"),
        ({"X": [0.0, 1.0, 2.0]}, "one row per label"),
        ({"y": [1, 2, 2]}, "only 0 and 1"),
        ({"y": [1, 1, 1]}, "one class"),
        ({"alpha": 1.5}, "from 0 to 1"),
        ({"lambdas": [-1]}, "negative"),
        ({"lambdas": []}, "empty"),
        ({"penalty_weights": [1, 1]}, "2 values where 1"),
        ({"sample_weight": [0, 1, 1]}, "one class"),
    ],
)
def test_bad_input_is_named(change, message):
    arguments = {"X": [[0.0], [1.0], [2.0]], "y": [0, 1, 1], "alpha": 0.5, "lambdas": [0.1]}
    with pytest.raises(InputError, match=message):
        dpd_path(**arguments | change)


def test_an_unfinished_solve_is_never_silent(monkeypatch):
    monkeypatch.setattr(path, "stride", walk.stride.py_func)
    monkeypatch.setattr(walk, "descend", lambda *_: (0, False))
    with pytest.warns(RuntimeWarning, match="short of an optimum"):
        dpd_path(*problem(10, 2), alpha=0.5, lambdas=[0.1])


def test_can_be_cancelled():
    stop = Event()
    stop.set()
    with cancellable(stop), pytest.raises(CancelledError):
        dpd_path(*problem(10, 2), alpha=0.5, lambdas=[0.1])
