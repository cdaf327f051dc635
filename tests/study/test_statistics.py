from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as oracle

from benchmarks.calibration import false_claims, interval_coverage
from robustsvm import Dataset, Study, load, run
from robustsvm.data.simulate import simulate_raman
from robustsvm.data.spectra import merge_spectra
from robustsvm.study.comparison import paired_difference
from robustsvm.study.scoring import threshold_for, weighted_auc
from tests.cohorts import cohort


@pytest.mark.parametrize("classes", [2, 3])
def test_metrics_match_scikit_learn(classes):
    data = cohort(30, classes=classes).take(np.arange(90) % 7 > 0)
    result = run(Study(method="lda", cv=3), data)
    rows, ours, names = result.predictions, result.metrics.iloc[0], result.about.classes
    pair = rows["label"], rows["predicted"]
    how = {"pos_label": names[1]} if classes == 2 else {"average": "macro"}
    scores = {names[1]: "score"} if classes == 2 else {name: f"score_{name}" for name in names}
    expected = {
        "accuracy": oracle.accuracy_score(*pair),
        "balanced_accuracy": oracle.balanced_accuracy_score(*pair),
        "sensitivity": oracle.recall_score(*pair, **how),
        "specificity": np.mean([oracle.recall_score(pair[0] != n, pair[1] != n) for n in scores]),
        "precision": oracle.precision_score(*pair, **how),
        "mcc": oracle.matthews_corrcoef(*pair),
        "group_accuracy": (pair[0] == pair[1]).groupby(rows["group"]).mean().mean(),
        "auc": np.mean(
            [
                oracle.roc_auc_score(fold["label"] == name, fold[column])
                for _, fold in rows.groupby("fold")
                for name, column in scores.items()
            ]
        ),
    }
    for name, value in expected.items():
        assert ours[name] == pytest.approx(value)
        assert ours[f"{name}_low"] < value < ours[f"{name}_high"]


def test_a_patients_call_is_the_commonest():
    result = run(Study(method="lda"), cohort(effect=0.7, spread=2))
    right = (result.predictions["label"] == result.predictions["predicted"]).groupby(
        result.predictions["group"]
    )
    assert result.metrics["vote_accuracy"][0] == pytest.approx((right.mean() > 0.5).mean())


@given(st.integers(0, 1000))
def test_weighted_auc_matches_scikit_learn_with_ties(seed):
    rng = np.random.default_rng(seed)
    members, scores, weights = np.arange(30) % 3 == 0, rng.integers(0, 5, 30), rng.random((1, 30))
    expected = oracle.roc_auc_score(members, scores, sample_weight=weights[0])
    assert weighted_auc(members, scores, weights)[0] == pytest.approx(expected)


@given(st.integers(0, 1000), st.floats(0.05, 1), st.booleans())
def test_a_threshold_reaches_the_wanted_rate_and_no_more(seed, wanted, of_positives):
    codes, scores = np.arange(40) % 2, np.random.default_rng(seed).normal(size=40)
    cut = threshold_for(wanted, of_positives, codes, scores)
    rate = np.mean((scores[codes == of_positives] > cut) == of_positives)
    assert wanted - 1e-9 <= rate < wanted + 1 / 20


def test_copies_of_a_patients_samples_do_not_narrow_the_interval():
    data = cohort(40, replicates=1)
    many = Dataset(np.repeat(data.X, 10, 0), np.repeat(data.y, 10), np.repeat(data.groups, 10))
    widths = [
        (m["accuracy_high"] - m["accuracy_low"])[0]
        for m in (run(Study(method="lda"), d).metrics for d in (data, many))
    ]
    assert widths[1] > 0.8 * widths[0]


def test_a_perfect_score_on_few_patients_is_not_certain():
    metrics = run(Study(method="lda", cv=3), cohort(12, effect=30)).metrics.iloc[0]
    assert metrics["accuracy"] == 1 and metrics["accuracy_low"] < 0.9 and metrics["auc_low"] < 0.95


def test_the_error_of_a_difference_is_nadeau_and_bengios():
    gains = np.array([0.1, 0.5, 0.2, 0.9, 0.3])
    fold = np.repeat(np.arange(5), 100)
    second = pd.DataFrame(
        {"repeat": 1, "fold": fold, "patient": np.arange(500), "label": 1, "predicted": 0}
    )
    first = second.assign(predicted=(np.tile(np.arange(100), 5) < 100 * gains[fold]).astype(int))
    difference, error, freedom = paired_difference(first, second)
    assert difference == pytest.approx(0.4) and 4 <= freedom < 5
    assert error == pytest.approx(stats.tstd(gains) * np.sqrt(1 / 5 + 1 / 4))


def test_equal_methods_are_seldom_told_apart():
    assert false_claims(patients=30, folds=5, repeats=3, runs=150) <= 0.06


def test_intervals_cover_the_truth():
    assert min(interval_coverage(patients=40, replicates=5, runs=150).values()) >= 0.88


def test_a_real_difference_is_named_and_a_collapse_too():
    data = cohort(80, effect=4)
    data = data.take((data.y == "control") | (np.arange(240) < 150))
    verdict = run(Study(method=["robust-svm", "svm"], kernel="gaussian", rho=50.0), data).verdict
    assert verdict.sentences[0].startswith(
        "Robust SVM (Gaussian) is less accurate than Deterministic"
    )
    assert "Robust SVM (Gaussian) collapsed to one class." in verdict.notes
    assert "Always answering “control” scores 61.5%." in verdict.notes


def test_the_confounding_check_speaks_first_on_the_saliva_cohort(real_data):
    study = Study(method="majority", positive="COV+", negative="CTRL")
    verdict = run(study, load("saliva-raman")).verdict
    assert verdict.sentences[0].startswith("The batch alone predicts the class")
    assert verdict.confounding.accuracy == pytest.approx(0.91, abs=0.02)


@pytest.mark.parametrize("batch_of", [lambda n: n // 18, lambda n: n // 3, lambda n: n % 3])
def test_the_confounding_check_is_quiet_on_balanced_batches(batch_of):
    data = replace(cohort(), batches=batch_of(np.arange(72)))
    verdict = run(Study(method="lda"), data).verdict
    assert not verdict.confounding.confounded and not verdict.warning


def test_distinct_axes_serve_as_batches_where_no_column_names_them():
    spectra = simulate_raman(n_patients=24, replicates=2, n_points=150)
    axes = [spectra.axis + 0.5 * (label == "disease") for label in spectra.y]
    merged = merge_spectra(list(zip(axes, spectra.X, strict=True)))
    data = Dataset(
        merged.X,
        spectra.y,
        spectra.groups,
        axis=merged.axis,
        kind="spectra",
        recorded=merged.recorded,
    )
    assert "class of 100% of the patients" in run(Study(method="majority"), data).verdict.warning
