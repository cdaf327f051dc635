import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline

from benchmarks.logistic_accuracy import simulate
from robustsvm import DPDLogisticRegression
from robustsvm.logistic.outliers import cleaned
from robustsvm.logistic.training import Samples
from robustsvm.preprocess.counts import CountTransformer
from robustsvm.study.contamination import contaminate

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def clean(X, y):
    return cleaned(Samples(X, 2.0 * y - 1, np.ones(len(y))), screen=2000)


@pytest.mark.parametrize("seed", range(3))
def test_the_default_survives_contamination_that_ruins_the_likelihood(seed):
    rng = np.random.default_rng(seed)
    train, test = simulate(240, rng), simulate(2000, rng)
    spoiled = contaminate(*train, rng)
    model = DPDLogisticRegression().fit(*spoiled)
    assert model.coef_[0, :3].all()
    assert model.score(*test) > DPDLogisticRegression().fit(*train).score(*test) - 0.03
    assert DPDLogisticRegression(alpha=0).fit(*spoiled).score(*test) < 0.8


def test_held_out_probabilities_find_flipped_labels():
    X, y = simulate(240, np.random.default_rng(0))
    flipped = np.arange(240) < 24
    labels = y ^ flipped
    chances = cross_val_predict(
        DPDLogisticRegression(), X, labels, cv=FOLDS, method="predict_proba"
    )
    assert roc_auc_score(flipped, np.abs(labels - chances[:, 1])) > 0.9


def test_only_the_leverage_points_are_set_aside():
    X, y = simulate(240, np.random.default_rng(0))
    assert clean(X, y).weights.all()
    X[:12, :3] -= 5 * (2 * y[:12, None] - 1)
    np.testing.assert_array_equal(np.flatnonzero(clean(X, y).weights == 0), np.arange(12))


def test_the_marker_of_a_small_class_is_no_outlier():
    X, y = np.random.default_rng(0).standard_normal((100, 50)), np.arange(100) < 4
    X[y, 0] += 30
    samples = clean(X, y)
    assert samples.weights.all()
    np.testing.assert_allclose(samples.X[:, 0], X[:, 0])


@pytest.mark.parametrize(("alpha", "penalty"), [(0.0, "lasso"), (0.5, "adaptive")])
def test_blood_counts_are_classified_by_models_that_are_not_empty(real_data, alpha, penalty):
    table = pd.read_csv(real_data / "uploads/genes/blood-covid-counts.csv.gz", index_col="sample")
    y = table.pop("label").to_numpy(str)
    model = make_pipeline(CountTransformer(), DPDLogisticRegression(alpha, penalty))
    outcome = cross_validate(model, table.to_numpy(float), y, cv=FOLDS, return_estimator=True)
    assert all(each[-1].coef_.any() for each in outcome["estimator"])
    assert outcome["test_score"].mean() >= 0.93
