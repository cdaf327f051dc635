"""Every figure and table of a result, by section. The pages and the report both show these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go

from robustsvm.figures import checks, genes, performance, tables, tuning
from robustsvm.figures.focus import across_alphas, across_methods, gene_sets, sparse_entries, venn
from robustsvm.figures.overlap import region_table
from robustsvm.figures.style import SCENARIO_TITLES
from robustsvm.study.methods import METHODS, Row, title_of
from robustsvm.study.result import Result, rows_of

Content: TypeAlias = go.Figure | pd.DataFrame


@dataclass(frozen=True)
class Panel:
    """`build` takes the result, and the row in focus if `focused`. It gives None where idle."""

    title: str
    caption: str
    build: Callable[..., Any]
    focused: bool = False
    half: bool = False

    def content(self, result: Result, entry: Row) -> Content | None:
        built = self.build(result, entry) if self.focused else self.build(result)
        return None if isinstance(built, pd.DataFrame) and built.empty else built


@dataclass(frozen=True)
class Section:
    """`entries` gives the rows that can be in focus, and none where the section does not apply."""

    title: str
    entries: Callable[[Result], Sequence[Row]]
    panels: tuple[Panel, ...]


def _venn_panels(scenario: str) -> tuple[Panel, Panel]:
    def methods(result: Result) -> go.Figure | None:
        shown = scenario in result.scenarios
        return venn(result, across_methods(result), [scenario]) if shown else None

    def alphas(result: Result, entry: Row) -> go.Figure | None:
        rows = across_alphas(result, entry)
        shown = scenario in result.scenarios and len(rows) > 1
        return venn(result, rows, [scenario]) if shown else None

    data, hint = (
        f"{SCENARIO_TITLES[scenario].lower()} data",
        "Point at a number to list its features.",
    )
    return (
        Panel(f"Across methods, {data}", hint, methods),
        Panel(f"Across α, {data}", hint, alphas, focused=True),
    )


def _confusion(result: Result, entry: Row) -> go.Figure:
    rows = result.entries
    if len(rows) > 3:
        twins = [row for row in rows if row[0] == METHODS[entry[0]].ordinary]
        rows = [*sorted(twins, key=lambda row: row[1] != entry[1])[:1], entry]
    parts = {title_of(*row): rows_of(result.predictions, row) for row in rows}
    return performance.confusion_matrices(parts, result.about.classes)


def _with_rows(table: str) -> Callable[[Result], list[Row]]:
    return lambda result: [e for e in result.entries if len(rows_of(getattr(result, table), e))]


def _all(result: Result) -> list[Row]:
    return result.entries


def _dropped(result: Result) -> pd.DataFrame:
    return result.dropped.rename(columns=str.capitalize)


_METHOD_VENNS, _ALPHA_VENNS = zip(*map(_venn_panels, SCENARIO_TITLES), strict=True)

SECTIONS = (
    Section(
        "Stress",
        _with_rows("stress"),
        (
            Panel(
                "Accuracy as the data gets worse",
                "Lines are means, and bands span the repeats.",
                checks.stress_curves,
            ),
            Panel("Ranking", "Mean accuracy over the damaged levels, best first.", tables.ranking),
        ),
    ),
    Section(
        "Accuracy",
        _all,
        (
            Panel(
                "Accuracy",
                "An interval shows the luck of which patients were drawn. Whether two methods "
                "differ is tested under Differences.",
                performance.accuracy,
            ),
            Panel("All metrics", "", tables.metrics),
            Panel("By class", "Each class against all the others.", tables.by_class),
            Panel(
                "Differences",
                "Paired over the same folds, corrected for their overlap and for the number of "
                "comparisons.",
                tables.differences,
            ),
        ),
    ),
    Section(
        "Curves",
        _all,
        (
            Panel(
                "ROC curves",
                "What is found against what is wrongly flagged, at every threshold.",
                performance.roc,
            ),
            Panel(
                "Confusion matrices",
                "Counts of calls; the diagonal is right.",
                _confusion,
                focused=True,
            ),
            Panel(
                "Precision and recall",
                "The best precision that reaches each sensitivity.",
                performance.precision_recall,
            ),
            Panel(
                "Calibration",
                "On the diagonal, a stated 80% comes true 80% of the time. SVMs and PLS-DA give "
                "scores, not probabilities.",
                performance.calibration,
            ),
            Panel("95% intervals", "From resampling patients.", tables.intervals, focused=True),
        ),
    ),
    Section(
        "Patients",
        lambda result: result.entries if result.about.has_patients else [],
        (
            Panel(
                "Accuracy by patient",
                "Each patient was held out whole.",
                performance.patient_accuracy,
                focused=True,
            ),
            Panel(
                "One call for each patient",
                "The commonest call of a patient's samples; wrong ones first.",
                tables.patients,
                focused=True,
            ),
        ),
    ),
    Section(
        "Drivers",
        _with_rows("loadings"),
        (
            Panel(
                "What drives the decision",
                "How far the score moves when a feature moves by one standard deviation, mapped "
                "back through PCA and averaged over the folds.",
                tuning.drivers,
                focused=True,
            ),
        ),
    ),
    Section(
        "Coefficients",
        sparse_entries,
        (
            Panel(
                "Coefficients",
                "The strongest, from the fit to all clean samples.",
                genes.coefficients,
                True,
                True,
            ),
            Panel(
                "Stability",
                "A feature that few folds select is a weak lead.",
                genes.stability,
                True,
                True,
            ),
            Panel(
                "Odds ratios",
                "Per unit of the feature: for counts, of variance-stabilised expression (about "
                "one doubling); otherwise, of the value as given or as preprocessed.",
                tables.odds_ratios,
                focused=True,
            ),
            Panel(
                "Coefficient paths",
                "The penalty weakens to the right. Selected features are coloured.",
                genes.paths,
                focused=True,
            ),
        ),
    ),
    Section(
        "Overlap",
        sparse_entries,
        (
            *_METHOD_VENNS,
            *_ALPHA_VENNS,
            Panel(
                "The features of each region",
                "Across methods, on clean data.",
                lambda result: region_table(gene_sets(result, across_methods(result), ["clean"])),
            ),
            Panel(
                "Correlation of the selected features",
                "Clustered. Methods can select different features that carry the same signal.",
                genes.correlations,
                focused=True,
            ),
        ),
    ),
    Section(
        "Suspects",
        lambda result: [] if result.study.published else sparse_entries(result),
        (
            Panel(
                "Labels that the model distrusts",
                "The least trusted first. A low value marks a sample to look at again; it does "
                "not prove the label wrong.",
                tables.suspect_samples,
                focused=True,
            ),
        ),
    ),
    Section(
        "Tuning",
        _with_rows("trials"),
        (
            Panel(
                "Convergence",
                "Scored on training data only. Bands span the folds.",
                tuning.convergence,
                half=True,
            ),
            Panel(
                "The ν–ρ surface",
                "Accuracy within the training data, over the folds.",
                tuning.surface,
                True,
                True,
            ),
            Panel(
                "Accuracy against ρ",
                "Each fold's chosen model, refitted at other radii. Choosing ρ from this curve "
                "would use the test data.",
                tuning.accuracy_against_rho,
            ),
            Panel("What each fold chose", "", tables.tuned, focused=True),
        ),
    ),
    Section(
        "Checks",
        _all,
        (
            Panel(
                "Batch against class",
                "Patients in each. A batch that holds one class can stand in for it.",
                checks.batches,
            ),
            Panel(
                "Against chance",
                "The whole pipeline, rerun with the patients' labels permuted.",
                tables.chance,
            ),
            Panel("Permuted labels", "", checks.permutations, focused=True),
            Panel(
                "How other evaluations flatter",
                "Shuffled rows put a patient on both sides of a split. The published protocol "
                "preprocesses all samples at once, and tunes on training error.",
                checks.flattery,
            ),
            Panel(
                "Certified accuracy",
                "Samples called right that provably stay so under any move of this length. It "
                "holds for the model's inputs, after preprocessing, scaling and PCA, not "
                "for raw values.",
                performance.certified_accuracy,
            ),
            Panel("Dropped samples", "", _dropped),
        ),
    ),
)
