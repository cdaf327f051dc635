"""The features that sparse models select."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots
from scipy.cluster.hierarchy import leaves_list, linkage

from robustsvm.figures.style import (
    DIVERGING,
    GREY,
    METHOD_COLOURS,
    SCENARIO_TITLES,
    finish,
    nth_colour,
    plain,
    plain_all,
    translucent,
)
from robustsvm.study.methods import Row
from robustsvm.study.result import Result, rows_of
from robustsvm.study.selection import feature_values, selected, selection_frequency

_MOST_GENES = 15
_MOST_IN_HEATMAP = 40
_MOST_PATHS = 60
UNITS = {
    "counts": "variance-stabilised expression (about log₂)",
    "expression": "expression as given",
    "spectra": "preprocessed intensity",
    "table": "value as given",
}


def coefficients(result: Result, entry: Row) -> go.Figure | None:
    table = selected(result, entry).head(_MOST_GENES).sort_values("coefficient")
    if table.empty:
        return None
    names = table["feature"]
    if len(result.about.classes) > 2:
        names = names + " (" + table["label"] + ")"
    figure = _bars(table["coefficient"], names, entry)
    figure.update_traces(
        customdata=table["odds_ratio"],
        hovertemplate="%{y}: odds ratio %{customdata:.3g}<extra></extra>",
    )
    return finish(figure, "Coefficient (log odds ratio per unit)", height=400)


def stability(result: Result, entry: Row) -> go.Figure | None:
    if result.coefficients.empty or (table := selection_frequency(result, entry)).empty:
        return None
    table = table.head(_MOST_GENES)[::-1]
    figure = _bars(table["frequency"], table["feature"], entry)
    figure.update_xaxes(tickformat=".0%", range=[0, 1])
    return finish(figure, "Folds that select it", height=400)


def _bars(values: pd.Series, names: pd.Series, entry: Row) -> go.Figure:
    bars = go.Bar(
        x=values, y=plain_all(names), orientation="h", marker_color=METHOD_COLOURS[entry[0]]
    )
    return go.Figure(bars).update_yaxes(
        type="category", dtick=1, range=[len(names) - _MOST_GENES - 0.5, len(names) - 0.5]
    )


def paths(result: Result, entry: Row) -> go.Figure | None:
    """Coefficients along λ above the criterion that chose it, a column for each class."""
    criteria, points = rows_of(result.criteria, entry), rows_of(result.paths, entry)
    if criteria.empty:
        return None
    labels = criteria["label"].unique()[:4]
    titles = plain_all(labels) if len(labels) > 1 else None
    figure = make_subplots(
        2,
        len(labels),
        shared_xaxes=True,
        row_heights=[0.65, 0.35],
        vertical_spacing=0.04,
        column_titles=titles,
    )
    final, colour = selected(result, entry), METHOD_COLOURS[entry[0]]
    for column, label in enumerate(labels, start=1):
        curve, own = criteria[criteria["label"] == label], points[points["label"] == label]
        wide = own.pivot_table("coefficient", "lam", "feature").reindex(curve["lam"]).fillna(0)
        chosen = set(final.loc[final["label"] == label, "feature"])
        for name in sorted(wide, key=lambda n: (n in chosen, wide[n].abs().max()))[-_MOST_PATHS:]:
            line = {"color": colour if name in chosen else translucent(GREY, 0.5), "width": 1.3}
            figure.add_scatter(
                x=wide.index,
                y=wide[name],
                name=plain(name),
                mode="lines",
                line=line,
                row=1,
                col=column,
            )
        figure.add_scatter(
            x=curve["lam"],
            y=curve["criterion"],
            name="Criterion",
            line_color=colour,
            row=2,
            col=column,
        )
        figure.add_vline(curve["chosen"].iloc[0], line={"color": GREY, "dash": "dash"}, col=column)
    criterion = "Inner-fold loss" if result.study.lam == "cv" else "HGIC"
    figure.update_xaxes(type="log", autorange="reversed", tickformat=".1~g", dtick="D2")
    figure.update_xaxes(title_text="Penalty, λ (dashed: the chosen one)", row=2)
    figure.update_yaxes(title_text=criterion, row=2, col=1).update_layout(showlegend=False)
    return finish(figure, y="Coefficient", height=480)


def correlations(result: Result, entry: Row) -> go.Figure | None:
    """Features selected on clean against on contaminated data, or against themselves; clustered."""
    sides = [selected(result, entry, s).drop_duplicates("column") for s in result.scenarios]
    sides = [
        side.head(_MOST_IN_HEATMAP).set_index("column")["feature"] for side in (sides[0], sides[-1])
    ]
    if any(side.empty for side in sides):
        return None
    rows, columns = (feature_values(result, side.index.tolist()) for side in sides)
    if rows.empty or columns.empty:
        return None
    matrix = _unit_columns(rows).T @ _unit_columns(columns)
    down, across = _clustered(matrix), _clustered(matrix.T)
    heatmap = go.Heatmap(
        z=matrix[np.ix_(down, across)],
        y=plain_all(sides[0][rows.columns[down]]),
        x=plain_all(sides[1][columns.columns[across]]),
        zmin=-1,
        zmax=1,
        colorscale=DIVERGING,
        colorbar_title="Pearson r",
        xgap=1,
        ygap=1,
        hovertemplate="%{y} and %{x}: %{z:.2f}<extra></extra>",
    )
    figure = go.Figure(heatmap)
    figure.update_xaxes(type="category", dtick=1).update_yaxes(
        type="category", dtick=1, showgrid=False
    )
    y, x = (f"Selected on {SCENARIO_TITLES[result.scenarios[n]].lower()} data" for n in (0, -1))
    return finish(figure, x, y, 220 + 17 * max(len(down), 6))


def _unit_columns(values: pd.DataFrame) -> np.ndarray:
    centred = values.to_numpy() - values.to_numpy().mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)


def _clustered(matrix: np.ndarray) -> np.ndarray:
    if len(matrix) < 3:
        return np.arange(len(matrix))
    return leaves_list(linkage(matrix, "average", optimal_ordering=True))


def expression(result: Result, column: int, name: str) -> go.Figure | None:
    values = feature_values(result, [column])
    if values.empty:
        return None
    figure = go.Figure()
    for number, label in enumerate(result.about.classes):
        members = (result.samples["label"] == label).to_numpy()
        figure.add_box(
            y=values[column].to_numpy()[members],
            name=plain(label),
            marker_color=nth_colour(number),
            text=plain_all(result.samples["sample"][members]),
            boxpoints="all",
            pointpos=0,
            jitter=0.5,
            marker_size=4,
            showlegend=False,
        )
    figure.update_xaxes(type="category")
    return finish(figure, y=f"{plain(name)}<br><sub>{UNITS[result.about.kind]}</sub>")
