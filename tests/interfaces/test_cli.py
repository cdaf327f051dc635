import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from robustsvm import Result
from robustsvm.cli import main
from robustsvm.data.catalog import CATALOG
from tests.cohorts import cohort, write_csv


def cli(*arguments, code=0):
    outcome = CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
    assert outcome.exit_code == code, outcome.output
    return outcome.output


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_csv(cohort(effect=3), tmp_path / "table.csv")


def test_help_imports_no_numerical_library_and_names_the_catalog():
    code = "import sys, robustsvm.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    unwrapped = "".join(cli("--help").split())
    assert all(name in unwrapped for name in CATALOG)


def test_inspect_says_what_was_decided(table):
    output = cli("inspect", table)
    assert "72 samples × 6 features" in output and "group: patient" in output
    assert "group: none" in cli("inspect", table, "--group", "")


def test_compare_writes_its_files_and_its_study_repeats_it(table, tmp_path):
    methods = [
        "--method",
        "robust-svm",
        "--method",
        "dpd-lasso",
        "--alpha",
        "0.3",
        "--alpha",
        "tune",
    ]
    output = cli(
        "compare", table, *methods, "--cv", 3, "--seed", 4, "--stress", "noise", "--out", "a"
    )
    cli("compare", table, "--study", "a/study.toml", "--jobs", 1, "--out", "b")
    first, second = (pd.read_csv(f"{name}/metrics.csv").drop(columns="seconds") for name in "ab")
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    assert first["variant"].tolist() == ["default", "alpha=0.3", "alpha=tuned"]
    assert {"sample", "predicted"} <= set(pd.read_csv("a/predictions.csv"))
    assert len(pd.read_csv("a/stress.csv")) == 12
    assert Result.open("a/result.rsresult").verdict.sentences[0] in output
    assert "Nadeau and Bengio" in (tmp_path / "a/report.html").read_text()


def test_a_model_gives_the_same_calls_in_a_new_process(table, tmp_path):
    cli("train", table, "--method", "robust-svm", "--out", "model")
    write_csv(cohort(effect=3, seed=1), tmp_path / "new.csv")
    assert "Accuracy" in cli("predict", "model", "new.csv", "--out", "here.csv")
    new = pd.read_csv("new.csv", dtype=str).drop(columns="label")
    new[new.columns[::-1]].to_csv("bare.csv", index=False)
    subprocess.run(
        [sys.executable, "-m", "robustsvm", "predict", "model", "bare.csv", "--out", "there.csv"],
        check=True,
    )
    here, there = pd.read_csv("here.csv"), pd.read_csv("there.csv")
    pd.testing.assert_frame_equal(here.drop(columns="label"), there, check_exact=True)
    assert len(pd.read_csv("here-patients.csv")) == 24


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare nowhere.csv --out o", "no file, folder or catalog name"),
        ("compare table.csv --label nothing --out o", "nothing"),
        ("compare table.csv --positive flu --out o", "no class 'flu'"),
        ("compare table.csv --method forest --out o", "no 'forest'"),
        ("compare table.csv --cv many --out o", "Cannot use cv"),
        ("compare table.csv --study table.csv --out o", "not valid TOML"),
        ("compare table.csv --stress drift --out o", "spectra only"),
        ("compare table.csv --out table.csv/o", "Cannot write"),
        ("train table.csv --out m", "exactly one"),
        ("train table.csv --method lda --out table.csv", "one of the inputs"),
        ("predict table.csv table.csv --out p.csv", "not a robustsvm model"),
        ("reproduce raman --table 9 --out o", "No cell matches"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(table, tmp_path, arguments, message):
    before = table.read_bytes()
    assert message in cli(*arguments.split(), code=2)
    assert list(tmp_path.iterdir()) == [table] and table.read_bytes() == before


def test_formulas_and_markup_stay_text_in_every_file(tmp_path):
    data = cohort(effect=3)
    labels = np.where(data.y == "disease", "=1+cmd", "<img src=x>")
    names = np.char.add("@SUM(A1)</script>", data.feature_names)
    path = write_csv(replace(data, y=labels, feature_names=names), tmp_path / "odd.csv")
    cli("compare", path, "--method", "lasso", "--cv", 3, "--out", tmp_path)
    assert set(pd.read_csv(tmp_path / "predictions.csv")["label"]) == {"'=1+cmd", "<img src=x>"}
    coefficients = pd.read_csv(tmp_path / "coefficients.csv")
    assert (
        coefficients["feature"].str.startswith("'@SUM").all()
        and coefficients["coefficient"].min() < 0
    )
    body = (tmp_path / "report.html").read_text().split("<body>")[1]
    assert "<img" not in body and body.count("</script>") == 1 and "&lt;img src=x&gt;" in body
