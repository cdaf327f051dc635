from dataclasses import replace
from threading import Event

import numpy as np
import pandas as pd
import pytest

from robustsvm import Dataset, InputError, Study, run
from robustsvm.cancel import CancelledError, cancellable
from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.errors import SolverError
from robustsvm.study import cleaning
from robustsvm.study.contamination import contaminate
from robustsvm.study.methods import METHODS
from robustsvm.study.selection import selected, suspects
from robustsvm.svm.trainer import SVMTrainer
from tests.cohorts import cohort

SPECTRA = simulate_raman(n_patients=18, replicates=4, n_points=200)


@pytest.mark.parametrize("classes", [2, 3])
def test_every_method_learns_an_easy_task(classes):
    result = run(Study(method=list(METHODS), cv=3), cohort(30, effect=5, classes=classes))
    accuracy = result.metrics.set_index("method")["accuracy"]
    assert accuracy.pop("majority") <= 1 / classes
    assert accuracy.min() > 0.85


@pytest.mark.parametrize(
    "study",
    [
        Study(method=["robust-svm", "svc", "ad-dpd-lasso"], contamination={}, cv=3, permutations=1),
        Study(method="robust-svm", tuning="bayes", bayes_calls=6, cv=2),
        Study(method=["svm", "lasso"], kernel="inhom-quadratic", protocol="published"),
    ],
    ids=["grid", "bayes", "published"],
)
def test_any_number_of_jobs_gives_the_same_result(study):
    one, four = (run(study, cohort(), jobs=jobs).tables for jobs in (1, 4))
    for name, table in one.items():
        timeless = [t.drop(columns="seconds", errors="ignore") for t in (table, four[name])]
        pd.testing.assert_frame_equal(*timeless, check_exact=True)


def test_a_method_scores_the_same_alone_as_in_company():
    together = run(Study(method=["svm", "robust-svm", "lasso", "ad-lasso"], cv=3), cohort())
    for method in ("robust-svm", "ad-lasso"):
        alone = run(Study(method=method, cv=3), cohort()).predictions["score"]
        assert alone.tolist() == together.predictions.query("method == @method")["score"].tolist()


@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_units_change_no_call(factor):
    study, table = Study(method=["robust-svm", "svc", "lda", "ad-dpd-lasso"], cv=3), cohort()
    for data, scale in ((table, factor ** np.linspace(-1, 1, 6)), (SPECTRA, factor)):
        calls = [
            run(study, replace(data, X=X)).predictions["predicted"]
            for X in (data.X, data.X * scale)
        ]
        assert calls[0].tolist() == calls[1].tolist()


def test_missing_values_constant_features_and_contradictions_still_give_a_result():
    data = cohort(effect=4)
    X = np.column_stack([data.X, np.full(len(data), 7.0), np.full(len(data), np.nan)])
    X[::7, 2], X[0], X[5] = np.nan, X[3], np.nan
    result = run(
        Study(method=["robust-svm", "lasso", "lda"], cv=3), Dataset(X, data.y, data.groups)
    )
    assert result.metrics["accuracy"].min() > 0.8
    assert result.dropped["sample"].tolist() == ["6"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: replace(d, y=None), "no labels"),
        (
            lambda d: replace(d, y=np.where(d.groups == "P0", "rare", d.y)),
            "'rare' has 1 usable patient",
        ),
        (lambda d: replace(d, y=d.sample_ids), "Is it an ID"),
        (lambda d: replace(d, X=np.ones_like(d.X)), "identical rows"),
        (lambda d: replace(d, X=np.where(d.X > 3, np.inf, d.X)), "infinite value"),
    ],
)
def test_unusable_data_is_explained(change, message):
    with pytest.raises(InputError, match=message):
        run(Study(), change(cohort()))


def test_averaging_gives_one_row_for_each_patient_and_label():
    data = cohort(replicates=4)
    data = replace(data, y=np.tile(["normal", "normal", "tumour", "tumour"], 24))
    result = run(Study(method="lda", preprocessing={"average": True}), data)
    assert len(result.samples) == 48
    assert (result.predictions.groupby("group")["fold"].nunique() == 1).all()


def test_cleaned_spectra_are_cached_by_their_values_and_settings(monkeypatch):
    calls, real = [], cleaning.clean_spectra
    monkeypatch.setattr(cleaning, "clean_spectra", lambda *args: calls.append(1) or real(*args))
    data, study = replace(SPECTRA, X=SPECTRA.X + 0.5), Study(method="majority")
    run(study, data)
    assert run(study, replace(data, name="again")).about.name == "again" and len(calls) == 1
    data.X[7, 77] += 1
    run(study, data)
    run(study.replace(preprocessing={"spectra": {"normalise": "area"}}), data)
    assert len(calls) == 3


def test_a_run_reports_progress_and_can_be_cancelled():
    stop, seen = Event(), []
    with cancellable(stop), pytest.raises(CancelledError):
        run(Study(cv="lopo"), cohort(), progress=lambda done: (seen.append(done), stop.set()))
    assert 0 < max(seen) < 0.2


def test_a_wanted_sensitivity_is_about_reached_on_new_patients():
    data = cohort(patients=300, replicates=1, effect=1)
    plain, keen, shy = (
        run(Study(method="lda", **aim), data).metrics.iloc[0]
        for aim in ({}, {"sensitivity": 0.95}, {"specificity": 0.95})
    )
    assert plain["sensitivity"] < 0.85 and keen["sensitivity"] > 0.9 and shy["specificity"] > 0.9
    assert keen["auc"] == pytest.approx(plain["auc"])


def test_class_weights_rescue_a_rare_class():
    data = cohort(patients=400, replicates=1, effect=1)
    data = data.take((data.y == "control") | (np.arange(400) < 60))
    methods = ["svm", "svc", "lda", "pls-da", "lasso"]
    plain, balanced = (
        run(Study(method=methods, kernel="inhom-linear", cv=3, class_weight=weight), data).metrics
        for weight in ("none", "balanced")
    )
    assert (balanced["sensitivity"] > plain["sensitivity"]).all()


def test_true_genes_are_named_and_a_wrong_label_is_suspected():
    data = simulate_counts(n_samples=100, n_genes=400, seed=1)
    entry = ("ad-dpd-lasso", "alpha=0.5")
    clean = run(Study(method=entry[0]), data)
    assert set(selected(clean, entry)["feature"][:3]) <= set(data.true_features)
    surest = suspects(clean, entry).index[-1]
    y = data.y.copy()
    y[surest] = next(label for label in data.classes if label != y[surest])
    assert surest in suspects(run(Study(method=entry[0]), replace(data, y=y)), entry).index[:3]


def test_the_drivers_are_the_features_that_differ():
    result = run(Study(method=["robust-svm", "lda"], cv=3), cohort(60, effect=3))
    for _, loadings in result.loadings.groupby("method"):
        assert set(loadings.nlargest(2, "importance")["feature"]) == {"x1", "x2"}


def test_contamination_moves_and_flips_the_stated_shares():
    data = cohort(patients=200, replicates=1, effect=3)
    codes = (data.y == "disease").astype(int)
    X, wrong = contaminate(data.X, codes, np.random.default_rng(0), leverage=0.1, flips=0.05)
    moved = (data.X != X).any(axis=1)
    assert moved.sum() == 20 and (wrong != codes).sum() == 10 and not (wrong != codes)[moved].any()
    against_class = np.where(codes[moved] == 1, -5, 5) * data.X[:, 1].std()
    np.testing.assert_allclose((X - data.X)[moved, 1], against_class)


@pytest.mark.parametrize("target", ["training", "new"])
def test_stress_starts_at_the_clean_score_and_does_harm(target):
    kinds = ["leverage", "noise", "spikes", "drift", "shift"] + ["flips"] * (target == "training")
    data = simulate_raman(n_patients=24, replicates=4, n_points=200, effect=3)
    stress = {"kinds": kinds, "target": target, "steps": 1, "strength": 1.5}
    result = run(Study(method="lda", cv=3, stress=stress), data)
    curves = result.stress.groupby("stress")["accuracy"]
    assert set(curves.groups) == set(kinds)
    assert curves.first().tolist() == pytest.approx([result.metrics["accuracy"][0]] * len(kinds))
    assert curves.last().mean() < curves.first().mean() - 0.03


def test_a_candidate_that_cannot_be_certified_is_passed_over(monkeypatch):
    fit = SVMTrainer.fit

    def failing(self, nu, *arguments):
        if nu > 1:
            raise SolverError("Too hard.")
        return fit(self, nu, *arguments)

    monkeypatch.setattr(SVMTrainer, "fit", failing)
    assert set(run(Study(method="svm", nu=[1, 10]), cohort()).fits["nu"]) == {1}
    with pytest.raises(SolverError, match="Too hard"):
        run(Study(method="svm", nu=[10, 30]), cohort())


def test_too_many_samples_for_an_svm_are_refused_before_any_fit():
    with pytest.raises(InputError, match="at most 50,000 samples"):
        run(Study(method="svc"), cohort(patients=60, replicates=1000, features=2))
