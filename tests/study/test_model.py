import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from robustsvm import Dataset, InputError, Model, Result, Study, run, train
from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.data.spectra import resample
from robustsvm.figures.tables import validation
from robustsvm.study.archive import write_atomically
from tests.cohorts import cohort

SPECTRA = simulate_raman(n_patients=60, replicates=4, n_points=300, effect=3)
OLD, NEW = SPECTRA.take(np.arange(160)), SPECTRA.take(np.arange(160, 240))


@pytest.fixture(scope="module")
def spectral_model():
    return train(Study(method="robust-svm"), OLD)


@pytest.mark.parametrize(
    ("method", "data"),
    [
        ("robust-svm", cohort(classes=3)),
        ("svc", cohort(classes=3)),
        ("pls-da", cohort()),
        ("majority", cohort()),
        ("ad-dpd-lasso", simulate_counts(n_samples=40, n_genes=300)),
        ("svm", simulate_counts(n_samples=40, n_genes=300)),
    ],
)
def test_a_saved_model_predicts_the_same_with_shuffled_columns_and_one_sample_at_a_time(
    method, data
):
    model = train(Study(method=method), data)
    expected = model.predict(data).samples
    reopened = Model.open(io.BytesIO(model.to_bytes()))
    order = np.random.default_rng(0).permutation(data.X.shape[1])
    shuffled = replace(
        data, X=data.X[:, order], feature_names=np.char.upper(data.feature_names[order])
    )
    pd.testing.assert_frame_equal(reopened.predict(shuffled).samples, expected, check_exact=True)
    singles = [reopened.predict(shuffled.take([row])).samples for row in range(5)]
    pd.testing.assert_frame_equal(
        pd.concat(singles, ignore_index=True), expected[:5], check_exact=True
    )


def test_new_patients_are_validated_with_the_same_metrics(spectral_model):
    prediction = spectral_model.predict(NEW)
    called = prediction.samples.dropna(subset="predicted")
    assert (
        prediction.metrics["accuracy"][0] == (called["label"] == called["predicted"]).mean() > 0.8
    )
    assert len(prediction.patients) == 20 and (prediction.patients["radius"] > 0).all()
    assert called["unusual"].mean() < 0.15
    assert "no validation" in spectral_model.predict(OLD).notes[0]


def test_spectra_on_another_axis_are_resampled_and_a_short_range_is_refused(spectral_model):
    axis = np.linspace(NEW.axis[0] - 20, NEW.axis[-1] + 20, 330)
    moved = Dataset(resample(NEW.axis, NEW.X, axis), axis=axis, kind="spectra")
    calls = [spectral_model.predict(data).samples["predicted"].fillna("") for data in (NEW, moved)]
    assert (calls[0] == calls[1]).mean() > 0.85
    with pytest.raises(InputError, match="needs spectra from"):
        spectral_model.predict(Dataset(NEW.X[:, 50:], axis=NEW.axis[50:], kind="spectra"))


def test_a_failed_spectrum_gets_a_row_and_a_strange_one_a_flag(spectral_model):
    X = NEW.X[:3].copy()
    X[0] = 0
    X[1] += 20 * X[1].std() * np.exp(-(((NEW.axis - 1150) / 15) ** 2))
    for count in (3, 1):
        rows = spectral_model.predict(Dataset(X[:count], axis=NEW.axis, kind="spectra")).samples
        assert len(rows) == count
        assert rows["quality"][0].startswith("failed: ") and pd.isna(rows["predicted"][0])
        assert rows["unusual"][1:].tolist() == [True, False][: count - 1]


def test_missing_features_and_the_wrong_kind_are_refused():
    data = simulate_counts(n_samples=30, n_genes=200)
    model = train(Study(method="lasso"), data)
    with pytest.raises(InputError, match=r"lacks \d+ of the \d+ features"):
        model.predict(replace(data, X=data.X[:, 20:], feature_names=data.feature_names[20:]))
    with pytest.raises(InputError, match="trained on raw counts"):
        model.predict(replace(data, X=np.log1p(data.X), kind="expression"))


def test_no_move_inside_the_certified_radius_changes_a_call_at_a_moved_threshold():
    data, rng = cohort(), np.random.default_rng(0)
    classifier = train(
        Study(method="robust-svm", kernel="gaussian", sensitivity=0.99), data
    ).classifier
    calls, Z = classifier.call(data.X), classifier.projection.apply(data.X)
    towards = -np.sign(calls.scores) * classifier.scorer.gradient(Z)[:, 0]
    assert classifier.threshold != 0
    for noise in (0, 0.1, 1, 10):
        step = towards + noise * rng.normal(size=Z.shape)
        step *= (0.999 * calls.radius / np.linalg.norm(step, axis=1))[:, None]
        assert (
            (classifier.scorer.decision(Z + step)[:, 0] > classifier.threshold) == calls.codes
        ).all()


def rewritten(content, edit):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(name, old.read(name)))
    return buffer.getvalue()


def test_damaged_newer_and_foreign_files_are_explained(spectral_model):
    content = spectral_model.to_bytes()
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))

    def newer(name, member):
        return json.dumps(json.loads(member) | {"format": 2}) if name == "manifest.json" else member

    middle = len(content) // 2
    cases = [
        (b"", "damaged"),
        (content[:middle], "damaged"),
        (content[:middle] + bytes(8) + content[middle + 8 :], "damaged"),
        (
            rewritten(content, lambda n, m: pickled.getvalue() if n.endswith("npy") else m),
            "damaged",
        ),
        (rewritten(content, newer), "newer robustsvm"),
        (run(Study(method="lda"), cohort()).to_bytes(), "holds a robustsvm result"),
    ]
    for broken, message in cases:
        with pytest.raises(InputError, match=message):
            Model.open(io.BytesIO(broken))


def test_a_result_reopens_whole(tmp_path):
    study = Study(
        method=["robust-svm", "lasso"], cv=2, contamination={}, permutations=1, rho_curve=True
    )
    result = run(study, OLD)
    result.save(tmp_path / "result")
    reopened = Result.open(tmp_path / "result")
    assert (reopened.study, reopened.about) == (result.study, result.about)
    assert str(reopened.verdict) == str(result.verdict)
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(reopened.tables[name], table, check_column_type=False)


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    write_atomically(tmp_path / "model", b"old")
    monkeypatch.setattr("os.fsync", lambda _: (_ for _ in ()).throw(OSError("disk full")))
    with pytest.raises(OSError, match="disk full"):
        write_atomically(tmp_path / "model", b"new")
    assert [Path(path).read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_the_models_features_settle_which_way_round_a_bare_file_is(tmp_path):
    data = replace(cohort(features=3), feature_names=["glucose", "crp", "ldh"])
    model = train(Study(method="lda"), data)
    table = pd.DataFrame(data.X, np.char.add("k", data.sample_ids), data.feature_names)
    for layout in (table, table.T):
        layout.rename_axis("id").to_csv(tmp_path / "new.csv")
        np.testing.assert_allclose(model.read(tmp_path / "new.csv").X, data.X)


@pytest.mark.parametrize("replicates", [True, False])
def test_validation_shows_metrics_per_patient_only_where_there_are_replicates(replicates):
    data = cohort() if replicates else replace(cohort(), groups=None)
    shown = set(validation(train(Study(method="lda"), data).predict(data))["Metric"])
    assert "Accuracy" in shown and ("Per patient" in shown) == replicates
