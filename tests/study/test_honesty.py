"""Nothing that a model is tested on may reach its training."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from robustsvm import Dataset, InputError, Study, run
from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.study.folds import permuted
from tests.cohorts import cohort

FAMILIES = ["robust-svm", "svc", "pls-da", "lasso", "ad-dpd-lasso"]


def test_pure_noise_features_score_at_chance():
    rng = np.random.default_rng(0)
    data = Dataset(rng.normal(size=(120, 4000)), np.arange(120) % 2, kind="expression")
    study = Study(method=FAMILIES, cv=3, preprocessing={"screen": 50})
    assert run(study, data).metrics["accuracy"].between(0.35, 0.65).all()


def test_labels_that_only_identify_the_patient_score_at_chance_unless_rows_are_shuffled():
    data = cohort(patients=80, replicates=5, features=10, effect=0, spread=0.05)
    result = run(Study(method=["robust-svm", "svc"], cv=3, flattery=True), data)
    assert result.metrics["accuracy"].between(0.3, 0.68).all()
    shuffled = result.flattery.query("evaluation == 'rows shuffled'")
    assert (shuffled["accuracy"] > 0.85).all()


@pytest.mark.parametrize(
    "data",
    [
        simulate_raman(n_patients=18, replicates=3, n_points=200),
        simulate_counts(n_samples=30, n_genes=300),
        cohort(),
    ],
    ids=["spectra", "counts", "table"],
)
def test_changing_one_held_out_patient_changes_nothing_else_in_its_fold(data):
    study = Study(method=FAMILIES, cv=3, contamination={}, preprocessing={"screen": 100})
    before = run(study, data).predictions.query("fold == 1")
    victim = (data.patients if data.groups is not None else data.sample_ids) == before[
        "group"
    ].iloc[0]
    X = data.X.copy()
    X[victim] = X[victim, ::-1] * 3
    after = run(study, replace(data, X=X)).predictions.query("fold == 1")
    others = before["group"] != before["group"].iloc[0]
    pd.testing.assert_frame_equal(before[others], after[others], check_exact=True)
    assert not np.allclose(before.loc[~others, "score"], after.loc[~others, "score"])


def test_duplicate_rows_stay_in_one_fold():
    data = replace(cohort(replicates=1), groups=None)
    doubled = Dataset(np.vstack([data.X, data.X]), np.tile(data.y, 2))
    folds = run(Study(method="lda"), doubled).predictions.sort_values("row")["fold"].to_numpy()
    assert folds[:24].tolist() == folds[24:].tolist()


def test_leave_one_patient_out_holds_each_out_once_and_pools_the_auc():
    result = run(Study(method="lda", cv="lopo"), cohort())
    assert (result.predictions.groupby("fold")["group"].nunique() == 1).all()
    assert result.predictions["fold"].nunique() == 24
    assert "AUC pools" in str(result.verdict)


def test_batch_folds_hold_out_whole_batches():
    data = cohort()
    data = replace(data, batches=np.arange(len(data)) // 18)
    result = run(Study(method="lda", cv="batch"), data)
    rows = result.predictions.join(result.samples["batch"], on="row")
    assert (rows.groupby("batch")["fold"].nunique() == 1).all()
    with pytest.raises(InputError, match="one fold or batch"):
        run(Study(method="lda", cv="batch"), replace(data, batches=data.y))


def test_permutation_swaps_whole_patients_and_shuffles_within_mixed_ones():
    units = np.repeat(np.arange(30), 4)
    codes = np.where(units < 20, units % 2, np.tile([0, 0, 1, 1], 30))
    new = permuted(codes, units, np.random.default_rng(0)).reshape(30, 4)
    assert (new[:20] == new[:20, :1]).all() and new[:20].sum() == 40
    assert {tuple(row) for row in new[20:]} == {(0, 0, 1, 1), (1, 1, 0, 0)}


def test_the_permutation_test_tells_signal_from_none():
    study = Study(method="lda", permutations=39, cv=3)
    assert "p = 0.025" in str(run(study, cohort(effect=3)).verdict)
    null = run(study, cohort(effect=0)).permutations["balanced_accuracy"]
    assert 0.4 < null.mean() < 0.6 and null[0] < null.max()
