"""Each baseline, held as plain arrays, against the library that it stands for."""

import numpy as np
import pandas as pd
import pytest
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from robustsvm import RobustSVC, Study, run, train
from robustsvm.study.learners.baselines import pls_components
from robustsvm.study.learners.svc import as_scorer
from robustsvm.svm.kernels import Kernel
from tests.cohorts import cohort


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_svc_as_arrays_gives_scikit_learns_scores(classes):
    data = cohort(classes=classes)
    model = SVC(gamma=0.5).fit(data.X, data.y)
    scores = as_scorer(model, data.X, Kernel("gaussian", sigma=1.0)).decision(data.X + 0.1)
    np.testing.assert_allclose(scores.squeeze(), model.decision_function(data.X + 0.1), atol=1e-9)


def test_pls_matches_scikit_learn():
    data = cohort(classes=3, features=20)
    targets = (data.y[:, None] == data.classes).astype(float)
    rotations, loadings = pls_components(
        data.X - data.X.mean(axis=0), targets - targets.mean(axis=0)
    )
    oracle = PLSRegression(4, scale=False, tol=1e-20, max_iter=5000).fit(data.X, targets)
    np.testing.assert_allclose(rotations[:, :4] @ loadings[:4], oracle.coef_.T, atol=1e-6)


def test_lda_matches_scikit_learn_at_the_same_shrinkage():
    data = cohort(patients=61, replicates=1, classes=3)
    data.X[:, 1] += data.X[:, 0]
    ours = train(Study(method="lda"), data).predict(data).samples.filter(like="probability")
    Z = pd.DataFrame(scale(data.X))
    shrinkage = ledoit_wolf_shrinkage(Z - Z.groupby(data.y).transform("mean"))
    theirs = LinearDiscriminantAnalysis("lsqr", shrinkage).fit(Z, data.y).predict_proba(Z)
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_the_published_protocol_equals_cold_fits_fold_by_fold():
    data = cohort(patients=12)
    study = Study(method=["svm", "svc"], kernel="gaussian", protocol="published", nu=1.0)
    predictions = run(study, data).predictions.sort_values("row")
    sigma = data.X.std(axis=0, ddof=1).max()
    models = {
        "svm": RobustSVC(kernel="gaussian", sigma=sigma, nu=1.0, eta=0, threshold="published"),
        "svc": SVC(),
    }
    for method, model in models.items():
        expected = cross_val_predict(
            model, data.X, data.y, groups=data.groups, cv=LeaveOneGroupOut()
        )
        assert (
            predictions.loc[predictions["method"] == method, "predicted"].tolist()
            == expected.tolist()
        )


@pytest.mark.parametrize("kernel", ["inhom-quadratic", "gaussian"])
def test_svc_scores_the_same_with_and_without_a_shared_kernel_matrix(monkeypatch, kernel):
    study = Study(method="svc", kernel=kernel, cv=3)
    shared = run(study, cohort()).predictions["score"]
    monkeypatch.setattr("robustsvm.study.learners.svc._MOST_ROWS_IN_GRAM", 0)
    np.testing.assert_allclose(run(study, cohort()).predictions["score"], shared, atol=0.01)
