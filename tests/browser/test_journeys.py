"""The product as a visitor meets it. Every step also insists that no page error appeared."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from robustsvm import Result
from robustsvm.cli import main
from robustsvm.data.simulate import simulate_raman
from tests.cohorts import cohort, write_csv


def test_home_computes_a_comparison_and_one_click_runs_a_demo(visitor):
    visitor.open().sees("Always answering “benign” scores 62.7%")
    visitor.press("Run the demo").sees("The data is simulated")
    assert "Robust SVM" in visitor.page.title()
    for section in ("Curves", "Patients", "Drivers", "Tuning", "Checks", "Playground"):
        visitor.press(section)
        visitor.main.get_by_test_id("stPlotlyChart").first.wait_for()
    visitor.press("On data").choose("Dataset", "Breast cancer, Wisconsin")
    visitor.page.reload()
    visitor.sees("have changed since this result")
    visitor.page.go_back()
    visitor.sees("A comparison, computed on this machine")


def test_from_an_upload_to_a_report_a_model_and_predictions(visitor, tmp_path, monkeypatch):
    spectra = simulate_raman(n_patients=30, replicates=4, n_points=200, effect=3)
    old = write_csv(spectra.take(np.arange(80)), tmp_path / "old.csv")
    new = write_csv(spectra.take(np.arange(80, 120)), tmp_path / "new.csv")
    visitor.open("Data").upload(old).sees("PCA map")
    visitor.go("Preprocessing").sees("of 80 spectra are kept, on 200 points")
    visitor.type("Points", 150).sees("on 150 points")

    visitor.go("Robust SVM").run().press("Export")
    saved = visitor.download("Result file", tmp_path)
    report = visitor.download("Report", tmp_path)
    visitor.download("study.toml", tmp_path)
    monkeypatch.chdir(tmp_path)
    command = shlex.split(visitor.main.locator("code").inner_text())
    assert CliRunner().invoke(main, command[1:]).exit_code == 0
    on_page, repeated = Result.open(saved), Result.open("results/result.rsresult")
    assert on_page.about.features == 150
    timeless = [result.metrics.drop(columns="seconds") for result in (on_page, repeated)]
    pd.testing.assert_frame_equal(*timeless, check_exact=True)

    visitor.go("Stress test").run().sees("Accuracy as the data gets worse")
    visitor.go("Results").upload(saved, label="Saved results")
    visitor.main.get_by_test_id("stSelectbox").nth(1).locator("input").click()
    visitor.page.get_by_role("option").nth(1).click()
    visitor.sees("What differs")

    visitor.go("Predict").press("Train on all samples").sees("2. New samples")
    model = visitor.download("Save the model", tmp_path)
    visitor.press("Open a saved model").upload(model, label="Model file")
    visitor.upload(new).sees("Of 40 samples, called").sees("Against their labels")

    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.page.goto(report.as_uri())
    assert visitor.page.locator(".figure .main-svg").count() > 5 and not visitor.errors
    assert [url for url in requests if url.startswith("http")] == []
    with visitor.page.expect_download() as figure:
        visitor.page.get_by_text("Save SVG").first.click()
    assert figure.value.path().read_text().startswith("<svg")


def test_a_run_and_an_upload_survive_a_reload_and_a_stale_result_says_so(visitor, tmp_path):
    visitor.open("Data").upload(write_csv(cohort(), tmp_path / "mine.csv")).sees("PCA map")
    visitor.go("Robust SVM").press("Advanced").type("Seed", 7).press("Run")
    visitor.open("Robust_SVM").finishes().sees("mine; disease vs control")
    assert "have changed" not in visitor.text
    visitor.press("Advanced").type("Permutations", 900).sees("have changed since this result")
    visitor.press("Run").press("Cancel").sees("Cancelled.")
    visitor.type("Permutations", 0)
    assert "have changed" not in visitor.text and "mine; disease vs control" in visitor.text


def test_a_bad_upload_is_explained_and_loses_nothing(visitor, tmp_path):
    visitor.open("Data").upload(write_csv(cohort(), tmp_path / "good.csv")).sees("PCA map")
    (tmp_path / "empty.csv").write_text("a,b,c\n")
    visitor.open("Data").upload(tmp_path / "empty.csv")
    assert "empty.csv" in visitor.main.get_by_test_id("stAlert").first.inner_text()
    visitor.go("Robust logistic").run().sees("good; disease vs control")


def test_the_label_and_patient_columns_can_be_chosen(visitor, tmp_path):
    path = write_csv(cohort(), tmp_path / "odd.csv")
    pd.read_csv(path).rename(columns={"label": "state of play", "patient": "who"}).to_csv(
        path, index=False
    )
    visitor.open("Data").upload(path).choose("Label column", "state of play").choose(
        "Patient column", "who"
    )
    sizes = visitor.main.get_by_test_id("stMetricValue").all_inner_texts()
    assert sizes == ["72", "24", "2", "6"]


def test_markup_in_labels_stays_text(visitor, tmp_path):
    data, marked = cohort(effect=3), "**a** <u>b</u> ![c](c.png) :red[d] :smile: $e$"
    labels = np.where(data.y == "disease", marked, "control")
    names = np.char.add("<a href='#'>g</a>", data.feature_names)
    visitor.open("Data").upload(
        write_csv(replace(data, y=labels, feature_names=names), tmp_path / "m.csv")
    )
    visitor.go("Robust logistic").run()
    verdict = visitor.main.get_by_text("Always answering").inner_text()
    assert marked in verdict.replace("\N{WORD JOINER}", "")
    visitor.press("Coefficients").sees("<a href='#'>g</a>x2")
    assert visitor.main.locator("img, u, .katex, svg a").count() == 0


def test_a_cell_of_the_raman_paper(visitor, real_data, tmp_path):
    visitor.open("Papers").choose("Data", "(b) Patient averages").press("Run cell").finishes()
    table = pd.read_csv(visitor.download("CSV", tmp_path))
    assert table.iloc[0, 2].endswith("(77.6)") and not table.iloc[0, 2].startswith("·")


@pytest.mark.parametrize(
    "dataset", ["Saliva Raman spectra, COVID-19", "Tracheal RNA-seq, COVID-19", "upload"]
)
def test_both_comparisons_run_on_real_data(visitor, real_data, dataset):
    visitor.open("Data")
    if dataset == "upload":
        visitor.upload(real_data / "uploads/tables/saliva-scores.csv").sees("2,045")
        visitor.go("Robust SVM").choose("Positive class", "COV+").choose("Negative class", "COV-")
    else:
        visitor.choose("Dataset", dataset).go("Robust SVM")
    visitor.run().press("Curves").sees("Robust SVM, AUC 0.").sees("Confusion matrices")
    assert ("The batch alone predicts" in visitor.text) or not dataset.startswith("Saliva")
    visitor.go("Robust logistic").run().sees("With contaminated training data")
    visitor.press("Overlap").sees("Across methods, clean data").sees("Pearson r")
