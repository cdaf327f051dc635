"""How well each method calls held-out samples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots
from sklearn.metrics import precision_recall_curve, roc_curve

from robustsvm.arrays import Bools, Floats
from robustsvm.figures.style import (
    GREY,
    METHOD_COLOURS,
    SCENARIO_TITLES,
    SEQUENTIAL,
    finish,
    guide,
    method_line,
    plain,
    plain_all,
)
from robustsvm.study.methods import Row, title_of
from robustsvm.study.metrics import auc_parts, codes_of, confusion_of, is_right, scores_of
from robustsvm.study.result import Result, rows_of
from robustsvm.study.scoring import one_versus_all

_GRID = np.linspace(0, 1, 201)


def accuracy(result: Result) -> go.Figure:
    """A dot and its 95% interval for each method, against always guessing the commonest class."""
    figure, metrics, entries = go.Figure(), result.metrics, result.entries
    paired = len(result.scenarios) > 1
    for number, scenario in enumerate(result.scenarios):
        symbol = "diamond-open" if number else "circle"
        for row in metrics[metrics["scenario"] == scenario].itertuples():
            colour = METHOD_COLOURS[row.method]
            figure.add_scatter(
                x=[row.accuracy],
                y=[entries.index((row.method, row.variant)) + paired * (0.36 * number - 0.18)],
                error_x={
                    "array": [row.accuracy_high - row.accuracy],
                    "arrayminus": [row.accuracy - row.accuracy_low],
                    "color": colour,
                    "width": 0,
                },
                mode="markers" if paired else "markers+text",
                text=[f"{row.accuracy:.1%}"],
                textposition="top center",
                marker={"color": colour, "size": 10, "symbol": symbol, "line_width": 2 * number},
                hovertemplate=f"%{{x:.1%}}<extra>{title_of(row.method, row.variant)}</extra>",
                showlegend=False,
            )
        if paired:
            name, marker = (
                f"{SCENARIO_TITLES[scenario]} training data",
                {"color": GREY, "symbol": symbol},
            )
            figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=name)
    floor = metrics["majority_rate"].iloc[0]
    figure.add_trace(guide([floor, floor], [-1, len(entries)]))
    figure.add_annotation(
        x=floor,
        y=1,
        yref="paper",
        yanchor="bottom",
        showarrow=False,
        text=f"Commonest class, {floor:.0%}",
    )
    lowest = min(floor, metrics["accuracy_low"].min())
    figure.update_xaxes(tickformat=".0%", range=[max(lowest - 0.08, 0), 1.02], showgrid=True)
    figure.update_yaxes(
        tickvals=list(range(len(entries))),
        ticktext=[title_of(*entry) for entry in entries],
        range=[len(entries) - 0.5, -0.7],
        showgrid=False,
        zeroline=False,
    )
    height = 110 + 30 * paired + (46 if len(entries) < 8 else 36) * len(entries)
    return finish(figure, "Accuracy, with its 95% interval", height=height)


def roc(result: Result, entries: Sequence[Row] | None = None) -> go.Figure:
    def curve(is_class: Bools, scores: Floats) -> Floats:
        false_rate, true_rate, _ = roc_curve(is_class, scores)
        return np.interp(_GRID, false_rate, true_rate)

    figure = _curves(result, entries or result.entries, curve, from_origin=True)
    for column in range(len(result.scenarios)):
        figure.add_trace(guide([0, 1], [0, 1]), row=1, col=column + 1)
    return finish(
        figure, "False positives (1 − specificity)", "Sensitivity", **_curve_layout(result)
    )


def precision_recall(result: Result) -> go.Figure:
    def curve(is_class: Bools, scores: Floats) -> Floats:
        precision, recall, _ = precision_recall_curve(is_class, scores)
        reaching = np.searchsorted(-recall[:-1], -_GRID, side="right") - 1
        return np.maximum.accumulate(precision[:-1])[reaching]

    return finish(
        _curves(result, result.entries, curve),
        "Sensitivity (recall)",
        "Precision",
        **_curve_layout(result),
    )


def _curve_layout(result: Result) -> dict[str, Any]:
    """Two plots side by side leave no room for a legend beside them."""
    if len(result.scenarios) == 1:
        return {"height": 420, "side": True}
    return {"height": 420 + 10 * len(result.entries)}


def _curves(
    result: Result,
    entries: Sequence[Row],
    curve: Callable[[Bools, Floats], Floats],
    from_origin: bool = False,
) -> go.Figure:
    """Curves averaged over folds, whose scores are on different scales, and over classes."""
    scenarios, classes = result.scenarios, result.about.classes
    titles = [SCENARIO_TITLES[name] for name in scenarios] if len(scenarios) > 1 else None
    figure = make_subplots(
        1, len(scenarios), shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.09
    )
    for entry in entries:
        areas = " / ".join(f"{a:.2f}" for a in rows_of(result.metrics, entry, None)["auc"])
        name = title_of(*entry) + (f", AUC {areas}" if from_origin else "")
        for column, scenario in enumerate(scenarios, start=1):
            rows = rows_of(result.predictions, entry, scenario)
            truth, scores = codes_of(rows["label"], classes), scores_of(rows, classes)
            parts = auc_parts(rows, truth)[0]
            pairs = [pair for part in parts for pair in one_versus_all(truth[part], scores[part])]
            x, y = _GRID, np.mean([curve(*pair) for pair in pairs], axis=0)
            if from_origin:
                x, y = np.append(0, x), np.append(0, y)
            trace = method_line(entry, entries, x, y, name=name, showlegend=column == 1)
            figure.add_trace(trace, row=1, col=column)
    figure.update_xaxes(tickformat=".0%", range=[-0.01, 1.01])
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.02])


def calibration(result: Result) -> go.Figure | None:
    """Stated probability against observed share, in equal bins; None without probabilities."""
    figure, classes = go.Figure(guide([0, 1], [0, 1])), result.about.classes
    for entry in result.entries:
        rows = rows_of(result.predictions, entry)
        stated = scores_of(rows, classes, "probability")
        if np.isnan(stated).any():
            continue
        happened = np.eye(len(classes))[codes_of(rows["label"], classes)][:, -stated.shape[1] :]
        count = int(np.clip(rows["patient"].nunique() // 12, 3, 10))
        bins = np.array_split(np.argsort(stated, axis=None), count)
        x, y = ([values.flat[members].mean() for members in bins] for values in (stated, happened))
        figure.add_trace(method_line(entry, result.entries, x, y, mode="lines+markers"))
    if len(figure.data) == 1:
        return None
    figure.update_xaxes(tickformat=".0%").update_yaxes(tickformat=".0%")
    return finish(figure, "Stated probability", "Observed share", 400, side=True)


def confusion_matrices(parts: dict[str, pd.DataFrame], classes: Sequence[str]) -> go.Figure:
    """One matrix for each titled table of predictions, shaded by the share of the true class."""
    figure = make_subplots(
        1, len(parts), shared_yaxes=True, subplot_titles=list(parts), horizontal_spacing=0.04
    )
    names = plain_all(classes)
    for column, rows in enumerate(parts.values(), start=1):
        counts = confusion_of(rows, classes)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        heatmap = go.Heatmap(
            z=shares,
            x=names,
            y=names,
            text=counts,
            zmin=0,
            zmax=1,
            xgap=3,
            ygap=3,
            colorscale=SEQUENTIAL,
            showscale=False,
            hoverinfo="skip",
        )
        figure.add_trace(heatmap, row=1, col=column)
        figure.add_trace(cell_labels(names, names, counts), row=1, col=column)
    figure.update_xaxes(type="category", showgrid=False)
    figure.update_yaxes(type="category", autorange="reversed", showgrid=False)
    return finish(figure, "Called", "True class", 150 + 55 * min(len(classes), 8))


def cell_labels(x: list[str], y: list[str], counts: Floats) -> go.Scatter:
    """Counts in the theme's own text colour, which a heatmap's labels would not follow."""
    return go.Scatter(
        x=x * len(y),
        y=np.repeat(y, len(x)),
        text=[f"{count:,.0f}" for count in counts.flat],
        mode="text",
        textfont_size=14,
        hoverinfo="skip",
        showlegend=False,
    )


def patient_accuracy(result: Result, entry: Row) -> go.Figure:
    rows = rows_of(result.predictions, entry)
    right = rows.assign(right=is_right(rows)).groupby(["label", "group"])["right"].mean()
    table = right.rename("right").reset_index().sort_values(["label", "right"], ignore_index=True)
    figure = go.Figure()
    for label, part in table.groupby("label"):
        figure.add_scatter(
            x=[[plain(label)] * len(part), plain_all(part["group"])],
            y=part["right"],
            mode="markers",
            marker={"color": METHOD_COLOURS[entry[0]], "size": 8},
            hovertemplate="%{x}: %{y:.0%}<extra></extra>",
            showlegend=False,
        )
    figure.update_xaxes(tickfont_size=10, showdividers=True, dividercolor=GREY)
    figure.update_yaxes(tickformat=".0%", range=[-0.05, 1.05])
    return finish(figure, "Patient", "Samples called right")


def certified_accuracy(result: Result) -> go.Figure | None:
    """The share of samples that are called right and provably stay so, against the radius."""
    if "radius" not in result.predictions:
        return None
    finite = result.predictions["radius"].where(np.isfinite)
    radii = np.linspace(0, finite.quantile(0.95) if finite.notna().any() else 1, 100)
    figure = go.Figure()
    for entry in result.entries:
        rows = rows_of(result.predictions, entry)
        if rows["radius"].notna().all():
            safe = np.sort(rows.loc[is_right(rows), "radius"])
            shares = (len(safe) - np.searchsorted(safe, radii)) / len(rows)
            figure.add_trace(method_line(entry, result.entries, radii, shares))
    unit = "scores as given" if result.study.published else "1 = the spread of the training samples"
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02])
    return finish(
        figure, f"Radius in the model's input space ({unit})", "Certified accuracy", side=True
    )
