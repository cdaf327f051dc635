"""Files that a release wrote must open in every later one. Never regenerate these fixtures."""

from pathlib import Path

import pandas as pd
import pytest

from robustsvm import Model, Result, Study
from robustsvm.report.html import report

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.mark.parametrize("name", ["spectra", "counts", "table"])
def test_a_model_of_format_1_makes_the_calls_that_it_made(name):
    model = Model.open(FORMAT_1 / f"{name}.rsmodel")
    calls = model.predict(model.read(FORMAT_1 / f"simulated-{name}.csv")).samples
    expected = pd.read_csv(FORMAT_1 / f"{name}-calls.csv")
    pd.testing.assert_frame_equal(calls[expected.columns], expected, check_dtype=False, atol=1e-6)


def test_a_result_of_format_1_opens_whole():
    result = Result.open(FORMAT_1 / "result.rsresult")
    assert all(len(table) for table in result.tables.values())
    expected = pd.read_csv(FORMAT_1 / "result-metrics.csv")
    pd.testing.assert_frame_equal(result.metrics[expected.columns], expected)
    assert result.study == Study.open(FORMAT_1 / "study.toml")
    assert "The data is simulated." in report(result)
