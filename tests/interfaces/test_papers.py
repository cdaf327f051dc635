from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from robustsvm import load
from robustsvm.cli import main
from robustsvm.data.simulate import simulate_counts
from robustsvm.figures.paper_tables import gene_contents, raman_table
from robustsvm.papers import genes, raman


@pytest.mark.parametrize("task", ["COV+ vs COV-", "COV+ vs CTRL", "COV- vs CTRL"])
def test_table_2a_stays_near_the_published_figures(real_data, task):
    """The farthest of these cells is 3.1 points away: see docs/papers.md."""
    cells = [raman.Cell("complete", task, "grid", kernel) for kernel in ("hom-linear", "gaussian")]
    table = raman.side_by_side("2a", dict(raman.compute(cells, load("saliva-raman"))))
    accuracy = table[table["metric"] == "accuracy"].dropna()
    assert len(accuracy) == 2
    np.testing.assert_allclose(accuracy["ours"], accuracy["published"], atol=3.5)


@pytest.mark.parametrize("part", raman.PARTS)
def test_every_table_has_every_task_and_the_summary_needs_no_other_run(part):
    cells = {number: set(raman.cells_of(number + part)) for number in raman.TABLES}
    assert len({frozenset(cell.task for cell in each) for each in cells.values()}) == 1
    assert cells["6"] == cells["4"] | cells["5"]


def test_the_best_kernel_is_shown_only_once_all_seven_have_run():
    cells = [
        cell
        for cell in raman.cells_of("4b")
        if cell.task == "COV+ vs CTRL" and cell.model == "grid"
    ]
    computed = {cell: {"accuracy": 70.0 + number} for number, cell in enumerate(cells)}
    assert "76.0 (82.8)" in raman_table("4b", computed).to_numpy()
    del computed[cells[0]]
    assert "· (82.8)" in raman_table("4b", computed).to_numpy()


def test_reproduce_raman_writes_a_table_beside_the_published_one(real_data, tmp_path):
    arguments = [
        "--table",
        "2b",
        "--task",
        "COV- vs CTRL",
        "--kernel",
        "hom-linear",
        "--out",
        tmp_path,
    ]
    outcome = CliRunner().invoke(
        main, ["reproduce", "raman", *map(str, arguments)], catch_exceptions=False
    )
    assert "confounded with acquisition batch" in outcome.output
    cell = pd.read_csv(tmp_path / "table-2b.csv").dropna().set_index("metric").loc["accuracy"]
    assert cell["published"] == 85.92 and abs(cell["ours"] - 85.92) < 5


def test_the_gene_paper_on_simulated_counts_in_the_airway_cohorts_layout():
    data = simulate_counts(n_samples=60, n_genes=300)
    labels = np.where(data.y == "disease", "SC2", "other_virus")
    data = replace(data, y=labels, name=genes.COHORT, folds=np.arange(60) // 12)
    done = genes.reproduce(genes.AIRWAY_TASKS[1], data)
    table = done.accuracy_table()
    assert table.groupby("training").size().to_dict() == {
        "all data": 26,
        "held out": 26,
        "subsamples": 26,
    }
    first = table.query("method == 'lasso' and scenario == 'clean' and training == 'all data'")
    assert first["accuracy_published"].tolist() == [0.919]
    assert table.query("training == 'held out'")["accuracy_published"].isna().all()
    held_out = done.held_out.predictions
    assert (held_out["fold"] == held_out["row"] // 12 + 1).all()
    assert "LGR6" in done.coefficient_table(robust=True)["feature"].tolist()
    titles = " ".join(title for group in gene_contents(done).values() for title in group)
    assert all(name in titles for name in ["Table 3", "Table 4", "Table 6", "Figure 1", "Figure 4"])


def test_reproduce_genes_runs_on_another_dataset_with_no_published_figures(tmp_path):
    arguments = ["reproduce", "genes", "simulated-counts", "--out", str(tmp_path)]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    table = pd.read_csv(tmp_path / "table-1.csv")
    assert len(table) == 78 and "accuracy_published" not in table
    assert "The data is simulated." in (tmp_path / "report.html").read_text()
