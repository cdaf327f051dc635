import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from robustsvm import InputError, RobustSVC


def test_scikit_learn_s_checks_pass():
    results = check_estimator(RobustSVC(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_auto_is_the_largest_standard_deviation(cohort):
    X, y = cohort()
    expected = pytest.approx(X.std(axis=0, ddof=1).max())
    assert RobustSVC("gaussian").fit(X, y).expansion_.kernel.sigma == expected
    assert RobustSVC(coef0="auto").fit(X, y).expansion_.kernel.coef0 == expected


def test_labels_class_weights_and_class_radii(cohort):
    X, codes = cohort(classes=3)
    labels = np.array(["a", "b", "b"])[codes]
    balanced = RobustSVC(class_weight="balanced", eta=[0.01, 0.05]).fit(X, labels)
    weighted = RobustSVC(eta=[0.01, 0.05]).fit(X, labels, np.where(codes == 0, 1.5, 0.75))
    assert balanced.objective_ == pytest.approx(weighted.objective_)
    low, high = (RobustSVC(class_weight="balanced", eta=eta).fit(X, labels) for eta in (0.01, 0.05))
    assert low.objective_ < balanced.objective_ < high.objective_
    assert set(balanced.predict(X)) == {"a", "b"}
    assert balanced.solver_ == ("simplex",)
    assert balanced.certified_radius(X).shape == (60,)


def test_a_warm_start_is_used_only_on_the_same_data(cohort):
    X, y = cohort()
    model = RobustSVC("gaussian", sigma=0.7, nu=3.0, warm_start=True).fit(X, y)
    assert model.fit(X, y).n_iter_[0] == 0
    X[:10] *= -1
    cold = RobustSVC("gaussian", sigma=0.7, nu=3.0).fit(X, y)
    assert model.fit(X, y).objective_ == pytest.approx(cold.objective_)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"kernel": "rbf"}, "kernel must be"),
        ({"degree": 1.5}, "degree"),
        ({"coef0": -1}, "coef0"),
        ({"coef0": "scale"}, "coef0"),
        ({"kernel": "gaussian", "sigma": 0}, "sigma"),
        ({"nu": 0}, "ν"),
        ({"nu": np.nan}, "ν"),
        ({"nu": 1e300}, "ν"),
        ({"eta": -0.1}, "η"),
        ({"eta": 1e200}, "η"),
        ({"eta": [0.1, 0.1, 0.1]}, "each of 2 classes"),
        ({"norm": 0.5}, "norm"),
        ({"threshold": "best"}, "threshold"),
        ({"solver": "mosek"}, "solver"),
        ({"class_weight": {0: -1, 1: 1}}, "weight"),
    ],
)
def test_a_bad_setting_is_named(cohort, setting, message):
    with pytest.raises(InputError, match=message):
        RobustSVC(**setting).fit(*cohort())
