import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from robustsvm import DPDLogisticRegression, InputError

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def test_scikit_learn_checks():
    check_estimator(DPDLogisticRegression(), on_skip=None)


@pytest.mark.parametrize("table", [load_breast_cancer, load_wine])
def test_narrow_tables_in_their_raw_units(table):
    X, y = table(return_X_y=True)
    assert cross_val_score(DPDLogisticRegression(), X, y, cv=FOLDS).mean() > 0.95


def test_several_classes_are_each_fitted_against_the_rest():
    X, y = load_wine(return_X_y=True)
    model = DPDLogisticRegression(lam="hgic").fit(X, np.array(["a", "b", "c"])[y])
    alone = [DPDLogisticRegression(lam="hgic").fit(X, y == code) for code in range(3)]
    odds = np.column_stack([each.predict_proba(X)[:, 1] for each in alone])
    np.testing.assert_allclose(model.predict_proba(X), odds / odds.sum(axis=1, keepdims=True))


def test_groups_stop_replicates_from_rewarding_an_overfit():
    rng = np.random.default_rng(0)
    patients = np.arange(40).repeat(6)
    X = rng.standard_normal((40, 100))[patients] + 0.1 * rng.standard_normal((240, 100))
    grouped, ungrouped = (
        DPDLogisticRegression().fit(X, patients % 2, groups=groups).fits_[0].criterion.min()
        for groups in (patients.astype(str), None)
    )
    assert grouped > 0.2
    assert ungrouped < 0.02


def test_balanced_weights_find_more_of_a_rare_class():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 12 == 0
    X = rng.standard_normal((600, 5)) + 0.6 * y[:, None]
    plain, balanced = (
        DPDLogisticRegression(class_weight=weight).fit(X, y).predict(X)[y].mean()
        for weight in (None, "balanced")
    )
    assert plain < 0.4
    assert balanced > 0.65


def test_probabilities_are_calibrated_on_clean_noisy_data():
    rng = np.random.default_rng(0)
    X, slopes = rng.standard_normal((8000, 4)), [1.5, -1.0, 0.5, 0.0]
    model = DPDLogisticRegression().fit(X, rng.logistic(size=8000) < X @ slopes - 1)
    np.testing.assert_allclose(model.coef_[0], slopes, atol=0.12)
    assert model.intercept_[0] == pytest.approx(-1, abs=0.1)


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [({}, [1, 2], "groups has 2"), ({"cv": 1}, None, "cv must"), ({"screen": 0}, None, "screen")],
)
def test_bad_options_are_named(options, groups, message):
    with pytest.raises(InputError, match=message):
        DPDLogisticRegression(**options).fit(np.eye(4), [0, 1, 0, 1], groups=groups)
