from dataclasses import asdict

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from robustsvm import InputError, dpd_path
from robustsvm.data.splits import stratified_splits
from robustsvm.logistic.variants import Variant, fit_variants

EVERY_KIND = [
    *(Variant(alpha, penalty) for alpha in (0.0, 0.5) for penalty in ("lasso", "adaptive", "scad")),
    Variant(0.0, robust=True),
    Variant(1.0, lam="hgic"),
    Variant(0.5, "scad", "hgic", robust=False),
    Variant(0.1, "lasso", 0.05),
    Variant((0.0, 0.5, 1.0)),
]


def problem(n=80, p=120, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p))
    return X, (rng.logistic(size=n) < 4 * X[:, 0] - 4 * X[:, 1]).astype(int)


def folds(y):
    return stratified_splits(y, np.arange(len(y)), 4, seed=0)


def fit(X, y, variants=EVERY_KIND, **options):
    return fit_variants(X, y, variants, splits=folds(y), **options)


def predictors(fits, X):
    return np.array([each.intercept + X @ each.coef for each in fits])


def test_a_result_does_not_depend_on_its_company():
    X, y = problem()
    X[:4, :2] *= -8
    for variant, together in zip(EVERY_KIND, fit(X, y, screen=50), strict=True):
        alone = fit(X, y, [variant], screen=50)[0]
        assert together.seconds > 0
        np.testing.assert_equal(asdict(alone) | {"seconds": 0}, asdict(together) | {"seconds": 0})


def test_units_change_no_prediction():
    X, y = problem()
    X[:4, :2] *= -8
    rng = np.random.default_rng(1)
    other = (
        (X + rng.normal(0, 100, 120)) * 10.0 ** rng.integers(-9, 9, 120) * np.resize([1, -1], 120)
    )
    np.testing.assert_allclose(
        expit(predictors(fit(other, y, screen=50), other)),
        expit(predictors(fit(X, y, screen=50), X)),
        atol=1e-4,
    )


def test_the_path_holds_the_chosen_model():
    for each in fit(*problem(), screen=50):
        row = list(each.lambdas).index(each.lam)
        np.testing.assert_array_equal(each.coef[each.path_columns], each.path_coefs[row])
        assert set(np.flatnonzero(each.coef)) <= set(each.path_columns) <= set(each.screened)
        assert each.criterion.shape == each.lambdas.shape
        assert each.coef[0] > 0 > each.coef[1]


def test_a_fixed_lambda_is_scikit_learns_lasso_on_standardised_features():
    X, y = problem(p=10)
    ours = fit_variants(3 * X + 5, y, [Variant(0.0, "lasso", 0.03)], splits=[])[0]
    oracle = LogisticRegression(
        C=1 / (0.03 * 80), l1_ratio=1, solver="saga", tol=1e-9, max_iter=9999
    )
    oracle.fit(X / X.std(axis=0), y)
    np.testing.assert_allclose(3 * ours.coef * X.std(axis=0), oracle.coef_[0], atol=1e-3)


def test_cross_validation_screens_and_scales_inside_each_fold():
    X, y = problem()
    ours = fit(X, y, [Variant(0.0, "lasso")], screen=15)[0]
    held_out = np.empty((len(ours.lambdas), len(y)))
    for train, held in folds(y):
        kept = np.argsort(-np.abs(np.corrcoef(y[train], X[train].T)[0, 1:]))[:15]
        Z = X[:, kept] / X[train][:, kept].std(axis=0)
        intercepts, coefs = dpd_path(Z[train], y[train], alpha=0, lambdas=ours.lambdas)
        held_out[:, held] = expit(intercepts[:, None] + coefs @ Z[held].T)
    np.testing.assert_allclose(ours.criterion, [log_loss(y, row) for row in held_out], rtol=1e-3)
    assert ours.lam == ours.lambdas[ours.criterion.argmin()]


def test_the_published_criterion_is_the_papers():
    X, y = problem()
    ours = fit_variants(X, y, [Variant(0.5, lam="hgic", robust=False)], splits=[], screen=60)[0]
    deviance = 2 * log_loss(y, expit(ours.intercept + X @ ours.coef), normalize=False)
    expected = deviance + np.count_nonzero(ours.coef) * np.log(np.log(80)) * np.log(60)
    assert ours.criterion.min() == pytest.approx(expected)


def test_robust_hgic_agrees_with_the_likelihood_at_the_null_model():
    plain, robust = fit(*problem(), [Variant(0.0, lam="hgic"), Variant(0.5, lam="hgic")])
    assert robust.criterion[0] == pytest.approx(plain.criterion[0])


def test_tuning_alpha_turns_to_robustness_when_labels_are_flipped():
    X, y = problem(n=400, p=5)
    y[:40] = 1 - y[:40]
    tuned, fixed = fit(X, y, [Variant((0.0, 1.0)), Variant(1.0)])
    assert tuned.alpha == 1.0
    np.testing.assert_array_equal(tuned.coef, fixed.coef)


def test_samples_of_zero_weight_take_no_part():
    X, y = problem()
    weights = np.arange(80) < 60
    X[~weights] *= 100
    variants = [Variant(0.0, lam="hgic"), Variant(0.5, lam="hgic")]
    np.testing.assert_allclose(
        predictors(fit(X, y, variants, sample_weight=weights), X[:60]),
        predictors(fit(X[:60], y[:60], variants), X[:60]),
        atol=1e-6,
    )


def test_one_class_in_a_validation_part_is_fine_and_in_a_training_part_is_passed_over():
    X, y = problem(n=20, p=5)
    one_out = [(np.delete(np.arange(20), row), np.array([row])) for row in range(20)]
    useless = [(np.flatnonzero(y), np.flatnonzero(1 - y))]
    expected, found, without = (
        fit_variants(X, y, [Variant()], splits=splits)[0]
        for splits in (one_out, useless + one_out, useless)
    )
    np.testing.assert_array_equal(found.criterion, expected.criterion)
    assert without.coef.any()


def test_noise_gives_a_model_that_is_not_empty():
    X, y = problem()
    assert all(each.coef.any() for each in fit(X[:, 2:], y, EVERY_KIND[:7]))


def test_constant_features_alone_give_the_class_share():
    y = np.arange(20) % 4 // 3
    for each in fit(np.full((20, 3), 0.1), y):
        assert not each.coef.any()
        assert expit(each.intercept) == pytest.approx(0.25)


def separable(X, y):
    X[:, 2] = y


def duplicated(X, y):
    X[:, 2:40] = X[:, :1]


def constant(X, y):
    X[:, 2:60] = np.arange(58) / 10


def zero_mad(X, y):
    X[:, 2:] *= X[:, 2:] > 1.3


def extreme(X, y):
    X[3, 5], X[4, 6], X[5, 6], X[6, 8] = 1e12, 1.7e308, -1.7e308, 1e200
    X[:, 7] *= 1e-300
    X[:, 8] *= 1e-200


@pytest.mark.parametrize("spoil", [separable, duplicated, constant, zero_mad, extreme])
def test_awkward_features_give_finite_and_useful_fits(spoil):
    X, y = problem()
    spoil(X, y)
    fits = fit(X, y)
    assert all(np.isfinite(each.criterion).all() for each in fits)
    scores = predictors(fits, X)
    assert np.isfinite(scores).all()
    assert ((scores > 0) == y).mean(axis=1).min() > 0.8


def screened(X, y, keep, robust):
    return fit(X, y, [Variant(robust=robust)], screen=keep)[0].screened


def test_the_plain_screen_ranks_by_pearson_correlation():
    X, y = problem()
    expected = np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))[:10]
    np.testing.assert_array_equal(screened(X, y, 10, robust=False), np.sort(expected))


@pytest.mark.parametrize("wild", [1e4, -1e4])
def test_only_the_robust_screen_survives_a_wild_value(wild):
    X, y = problem()
    X[0, 0] = wild
    assert 0 not in screened(X, y, 5, robust=False)
    assert 0 in screened(X, y, 5, robust=True)


@pytest.mark.parametrize(
    "bad", [{"alpha": -0.1}, {"alpha": ()}, {"penalty": "ridge"}, {"lam": "aic"}, {"lam": np.nan}]
)
def test_a_bad_variant_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Variant(**bad)
