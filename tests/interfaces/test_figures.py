from dataclasses import replace

import numpy as np
import pytest

from robustsvm import Study, run
from robustsvm.data.simulate import simulate_raman
from robustsvm.figures import performance, tables
from robustsvm.figures.overlap import label_points, overlap, region_table
from robustsvm.figures.panels import SECTIONS
from robustsvm.figures.playground import playground, toy_points
from robustsvm.report.html import report
from robustsvm.study.methods import KERNEL_TITLES
from robustsvm.study.result import rows_of
from robustsvm.svm.kernels import KERNEL_NAMES
from tests.cohorts import cohort


@pytest.mark.parametrize("count", range(1, 6))
def test_a_venn_diagram_has_every_region(count):
    assert len(label_points(count)) == 2**count - 1


def test_regions_of_identical_and_empty_sets():
    sets = {"a": {"G1", "G2"}, "b": {"G1", "G2"}, "c": set()}
    assert region_table(sets).to_numpy().tolist() == [["a; b", 2, "G1, G2"]]
    counts = [
        trace.text[0].split("</b>")[0] for trace in overlap(sets).data if trace.mode == "text"
    ]
    assert sorted(counts) == ["<b>0"] * 6 + ["<b>2"]


def test_six_sets_become_an_upset_plot():
    bars = overlap({str(n): {"shared", f"own {n}", "also shared"} for n in range(6)}).data[0]
    assert bars.type == "bar" and list(bars.y) == [2, 1, 1, 1, 1, 1, 1]


def test_the_area_under_the_drawn_roc_curve_is_the_auc():
    result = run(Study(method="lda"), cohort(60))
    curve = performance.roc(result).data[0]
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(result.metrics["auc"][0], abs=0.01)


def test_certified_accuracy_starts_at_the_accuracy_and_falls():
    result = run(Study(method="robust-svm", cv=3), cohort())
    shares = performance.certified_accuracy(result).data[0].y
    assert shares[0] == pytest.approx(result.metrics["accuracy"][0]) and shares[-1] < 0.1
    assert (np.diff(shares) <= 0).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"contamination": {}, "permutations": 2, "flattery": True, "rho_curve": True},
        {"tuning": "bayes", "bayes_calls": 4, "stress": {"kinds": ["noise"], "target": "new"}},
        {"protocol": "published", "contamination": {}},
        {"lam": 100.0, "rho": 100.0},
    ],
    ids=["checks", "bayes and stress", "published", "empty models"],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_every_panel_builds_and_escapes_the_users_text(settings, classes):
    data = cohort(18, classes=classes, effect=3)
    marked = {
        name: np.char.add("<i>", getattr(data, name))
        for name in ("y", "groups", "feature_names", "sample_ids")
    }
    data = replace(data, **marked, batches=np.where(np.arange(54) < 27, "<i>", "b"))
    methods = ["robust-svm", "lda", "lasso", "ad-dpd-lasso"]
    result = run(Study(method=methods, kernel="gaussian", alpha=[0.3, 0.5], cv=3, **settings), data)
    built = [
        panel.content(result, entry)
        for section in SECTIONS
        for entry in section.entries(result)[-2:]
        for panel in section.panels
    ]
    figures = [content for content in built if hasattr(content, "layout")]
    assert len(figures) > 10 and not any("<i>" in str(figure.to_dict()) for figure in figures)
    assert "<i>" not in report(result).split("<body>")[1]
    assert len(rows_of(result.metrics, result.entries[0])) == 1


@pytest.mark.parametrize("kernel", KERNEL_TITLES)
def test_the_playgrounds_boundary_is_where_the_calls_change(kernel):
    assert kernel in KERNEL_NAMES
    figure, fit = playground(*toy_points(2, 0.3), kernel, nu=30, eta=0.0, norm=2)
    boundary = figure.data[0]
    plane = np.stack(np.meshgrid(boundary.x, boundary.y), axis=-1).reshape(-1, 2)
    assert ((boundary.z.ravel() > 0) == fit.expansion.predict(plane)).mean() > 0.999


@pytest.mark.parametrize(("step", "longest"), [(1.23456789, 7), (0.001, 8)])
def test_selected_wavenumbers_are_short_and_distinct_and_none_is_called_false(step, longest):
    data = simulate_raman(n_patients=16, replicates=2, n_points=200, effect=3)
    result = run(Study(method="lasso"), replace(data, axis=1000 + step * np.arange(200)))
    table = tables.odds_ratios(result, result.entries[0])
    assert table["Feature"].str.len().max() == longest and "Truly differs" not in table
    assert result.paths["feature"].nunique() == result.paths["column"].nunique()
