"""Reasons to doubt a result, and what damage does to it."""

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robustsvm.figures.performance import cell_labels
from robustsvm.figures.style import (
    GREY,
    METHOD_COLOURS,
    SEQUENTIAL,
    finish,
    mean_and_range,
    nth_colour,
    plain_all,
)
from robustsvm.study.methods import Row, title_of
from robustsvm.study.result import Result, rows_of
from robustsvm.study.stress import DAMAGE

_MOST_BATCHES = 30


def batches(result: Result) -> go.Figure | None:
    confounding = result.verdict.confounding
    if confounding is None:
        return None
    largest = confounding.table.sum(axis=1).nlargest(_MOST_BATCHES).index
    table = confounding.table[confounding.table.index.isin(largest)].T
    x, y, counts = plain_all(table.columns), plain_all(table.index), table.to_numpy()
    heatmap = go.Heatmap(
        z=counts, x=x, y=y, xgap=3, ygap=3, colorscale=SEQUENTIAL, showscale=False, hoverinfo="skip"
    )
    figure = go.Figure([heatmap, cell_labels(x, y, counts)])
    figure.update_xaxes(type="category", showgrid=False).update_yaxes(
        type="category", showgrid=False
    )
    gains = confounding.accuracy > confounding.majority_rate
    score = f"{confounding.accuracy:.0%}, against" if gains else "no more than the"
    title = f"Batch. Alone it scores {score} {confounding.majority_rate:.0%} of the commonest class"
    return finish(figure, title, "Class", 120 + 45 * len(y))


def permutations(result: Result, entry: Row) -> go.Figure | None:
    rows = rows_of(result.permutations, entry)
    if rows.empty:
        return None
    observed, *null = rows["balanced_accuracy"]
    figure = go.Figure(go.Histogram(x=null, marker_color=GREY, xbins_size=0.02))
    figure.add_vline(observed, line_color=METHOD_COLOURS[entry[0]], annotation_text="True labels")
    figure.update_xaxes(tickformat=".0%", range=[0, 1.05])
    return finish(figure, "Balanced accuracy", "Permutations", 280)


def flattery(result: Result) -> go.Figure | None:
    if result.flattery.empty:
        return None
    honest = result.metrics[result.metrics["scenario"] == "clean"]
    parts = [("this study", honest), *result.flattery.groupby("evaluation", sort=False)]
    figure = go.Figure()
    for number, (name, part) in enumerate(parts):
        figure.add_bar(
            x=[title_of(*entry) for entry in zip(part["method"], part["variant"], strict=True)],
            y=part["accuracy"],
            name=name.capitalize(),
            marker_color=nth_colour(number),
            texttemplate="%{y:.0%}",
        )
    figure.update_yaxes(tickformat=".0%", range=[0, 1])
    return finish(figure, y="Accuracy")


def stress_curves(result: Result) -> go.Figure | None:
    """Mean accuracy against each kind of damage; a band spans the repeats."""
    if result.stress.empty:
        return None
    kinds = result.stress["stress"].unique().tolist()
    columns = 2 if len(kinds) == 4 else min(len(kinds), 3)
    rows = -(-len(kinds) // columns)
    titles = [DAMAGE[kind].title for kind in kinds]
    figure = make_subplots(
        rows, columns, shared_yaxes="all", subplot_titles=titles, vertical_spacing=0.22
    )
    for number, kind in enumerate(kinds):
        place = {"row": number // columns + 1, "col": number % columns + 1}
        for entry in result.entries:
            part = rows_of(result.stress[result.stress["stress"] == kind], entry)
            levels, style = part.groupby("level")["accuracy"], {"mode": "lines+markers"}
            for trace in mean_and_range(
                entry, result.entries, levels, **style, showlegend=not number
            ):
                figure.add_trace(trace, **place)
        unit = DAMAGE[kind].unit
        shown_as = ".0%" if unit.startswith("share") else "~g"
        figure.update_xaxes(title_text=unit[0].upper() + unit[1:], tickformat=shown_as, **place)
    figure.update_yaxes(tickformat=".0%").update_yaxes(title_text="Accuracy", col=1)
    return finish(figure, height=100 + 290 * rows)
