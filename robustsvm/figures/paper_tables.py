"""The papers' tables as they are shown: our figure, then the published one in brackets."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from robustsvm.figures import genes, performance
from robustsvm.figures.focus import (
    across_alphas,
    across_methods,
    robust_first,
    sparse_entries,
    venn,
)
from robustsvm.figures.style import SCENARIO_TITLES
from robustsvm.figures.tables import formatted, sentence, titles
from robustsvm.papers import raman
from robustsvm.papers.genes import MEASURES, Reproduction
from robustsvm.study.methods import KERNEL_TITLES, METHODS

LEGEND = "Ours, then the published figure in brackets."
RAMAN_NOTES = (
    "This cohort's classes are confounded with acquisition batch: the wavenumber axis alone tells "
    "them apart better than any model here. These figures do not measure a diagnostic test.",
    "The paper's sensitivity and specificity are shares of the right calls, and sum to 100%; ours "
    "follow the usual definitions. Our times are elapsed seconds on this machine.",
)
GENE_NOTES = (
    "The paper scores its models on their own training samples, which flatters them. The held-out "
    "figures say how they do on new patients.",
    "Its criterion for λ, HGIC, often selects no gene at all on a small or contaminated cohort.",
    "The published figures are about airway-covid, with four samples that were later withdrawn.",
)
_RAMAN_METRICS = {
    "accuracy": "Accuracy, %",
    "sd": "SD over patients",
    "seconds": "Time, s",
    "mcc": "MCC",
}
_GENE_METRICS = dict(
    zip(MEASURES, ("Genes", "Accuracy", "Sensitivity", "Specificity"), strict=True)
)


def raman_table(table: str, computed: Mapping[raman.Cell, raman.Figures]) -> pd.DataFrame:
    rows = raman.side_by_side(table, computed)
    templates = rows["metric"].map({"mcc": "{:.2f}", "seconds": "{:,.0f}"}).fillna("{:.1f}")

    def shown(column: str, absent: str) -> list[str]:
        return [
            absent if pd.isna(v) else t.format(v)
            for t, v in zip(templates, rows[column], strict=True)
        ]

    cells = [
        f"{ours} ({theirs})"
        for ours, theirs in zip(shown("ours", "·"), shown("published", "–"), strict=True)
    ]
    kernels = rows["kernel"].map(KERNEL_TITLES).str.replace("homogeneous", "hom.")
    long = pd.DataFrame(
        {
            "Task": rows["task"] + (", " + kernels if table[0] == "5" else ""),
            "Measure": [
                _RAMAN_METRICS.get(name, f"{sentence(name)}, %") for name in rows["metric"]
            ],
            "column": (kernels if table[0] in "23" else rows["model"].map(raman.MODELS)).map(
                sentence
            ),
            "cell": cells,
        }
    )
    wide = long.pivot_table("cell", ["Task", "Measure"], "column", aggfunc="first", sort=False)
    return wide.fillna("").rename_axis(columns=None).reset_index()


def gene_accuracy(table: pd.DataFrame, training: str) -> pd.DataFrame:
    rows = table[table["training"] == training]
    columns = {"Method": titles(rows), "Training data": rows["scenario"].map(SCENARIO_TITLES)}
    for name, title in _GENE_METRICS.items():
        columns[title] = _beside(rows, name, "{:.1f}" if name == "model_size" else "{:.3f}")
    return pd.DataFrame(columns)


def gene_coefficients(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Method": titles(table),
        "Gene": table["feature"],
        "Coefficient": _beside(table, "coefficient", "{:+.2f}"),
        "Odds ratio": _beside(table, "odds_ratio", "{:.2f}"),
    }
    return pd.DataFrame(columns)


def _beside(table: pd.DataFrame, name: str, template: str) -> pd.Series:
    ours = formatted(table[name], template)
    if f"{name}_published" not in table or table[f"{name}_published"].isna().all():
        return ours
    return ours + " (" + formatted(table[f"{name}_published"], template) + ")"


def gene_contents(done: Reproduction) -> dict[str, dict[str, pd.DataFrame | go.Figure | None]]:
    """Every table and figure of one task, by group and title."""
    result, accuracy = done.published_protocol, done.accuracy_table()
    first, robust, ordinary = done.task.tables
    trainings = {
        "all data": "one fit, scored on its own training samples",
        "subsamples": "five fits that each omit a fold, scored on all samples",
        "held out": "held out, with every step inside the folds",
    }
    focus = {row[0]: row for row in across_methods(result) if METHODS[row[0]].ordinary}
    scenarios = [(name, f"{SCENARIO_TITLES[name].lower()} data") for name in result.scenarios]
    return {
        "Accuracy": {
            f"Table {first}: {text}": gene_accuracy(accuracy, name)
            for name, text in trainings.items()
        },
        "Coefficients": {
            f"Table {robust}: DPD methods": gene_coefficients(done.coefficient_table(robust=True)),
            f"Table {ordinary}: likelihood methods": gene_coefficients(
                done.coefficient_table(robust=False)
            ),
        },
        "ROC curves": {
            "Figure 1: scored on the training samples": performance.roc(
                result, sparse_entries(result)
            ),
            "Figure 1: held out": performance.roc(done.held_out),
        },
        "Venn diagrams": {
            f"Figure 2: {METHODS[method].title} across α, {text}": venn(
                result, across_alphas(result, row), [name]
            )
            for method, row in focus.items()
            for name, text in scenarios
        }
        | {
            f"Figure 3: across methods, {text}": venn(result, across_methods(result), [name])
            for name, text in scenarios
        },
        "Correlation": {
            "Figure 4: genes selected on clean and on contaminated data": genes.correlations(
                result, robust_first(sparse_entries(result))
            )
        },
    }
