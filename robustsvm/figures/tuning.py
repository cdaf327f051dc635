"""What tuning tried, and what drives the models that it chose."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robustsvm.figures.style import (
    GREY,
    METHOD_COLOURS,
    RAMAN_SHIFT,
    finish,
    mean_and_range,
    method_line,
    nth_colour,
    plain,
    plain_all,
    translucent,
)
from robustsvm.study.methods import Row
from robustsvm.study.result import Result, rows_of

_MOST_FEATURES = 20


def convergence(result: Result) -> go.Figure | None:
    """The best score so far against the number of candidates tried; a band spans the folds."""
    figure = go.Figure()
    for entry in result.entries:
        trials = rows_of(result.trials, entry)
        if trials.empty:
            continue
        best = trials.groupby(["repeat", "fold"])["score"].cummax()
        figure.add_traces(mean_and_range(entry, result.entries, best.groupby(trials["trial"])))
    if not figure.data:
        return None
    figure.update_yaxes(tickformat=".0%")
    return finish(figure, "Candidates tried", "Best tuning score so far")


def surface(result: Result, entry: Row) -> go.Figure | None:
    """Tuning accuracy over ν and ρ: a grid's cells, or the points that a Bayesian search tried."""
    trials = rows_of(result.trials, entry)
    if trials.empty or entry[0] != "robust-svm":
        return None
    colours = {"colorscale": "Viridis", "colorbar": {"tickformat": ".1%", "title": "Accuracy"}}
    if result.study.tuning == "bayes":
        marker = {"color": trials["accuracy"], "size": 9, **colours}
        figure = go.Figure(
            go.Scatter(x=trials["nu"], y=trials["rho"], mode="markers", marker=marker)
        )
        axis = {"type": "log", "dtick": 1, "tickformat": "~g"}
    else:
        best = trials.groupby(["rho", "nu", "repeat", "fold"])["accuracy"].max()
        table = best.groupby(["rho", "nu"]).mean().unstack()
        x, y = ([f"{value:.3g}" for value in values] for values in (table.columns, table.index))
        figure = go.Figure(
            go.Heatmap(z=table, x=x, y=y, texttemplate="%{z:.1%}", xgap=2, ygap=2, **colours)
        )
        axis = {"type": "category", "showgrid": False}
    figure.update_xaxes(**axis).update_yaxes(**axis)
    return finish(figure, "Cost of an error, ν", "Uncertainty, ρ")


def accuracy_against_rho(result: Result) -> go.Figure | None:
    figure = go.Figure()
    for entry in result.entries:
        rows = rows_of(result.rho_curve, entry)
        if not rows.empty:
            totals = rows.groupby("rho")[["right", "samples"]].sum()
            x, y = [f"{rho:g}" for rho in totals.index], totals["right"] / totals["samples"]
            figure.add_trace(method_line(entry, result.entries, x, y, mode="lines+markers"))
    if not figure.data:
        return None
    figure.update_xaxes(type="category").update_yaxes(tickformat=".0%")
    return finish(figure, "Uncertainty, ρ (0 is the deterministic SVM)", "Held-out accuracy")


def drivers(result: Result, entry: Row) -> go.Figure | None:
    """Influence by wavenumber, under the mean spectra; for other data, the strongest features."""
    rows, colour = rows_of(result.loadings, entry), METHOD_COLOURS[entry[0]]
    if rows.empty:
        return None
    if result.mean_spectra.empty:
        top = rows.nlargest(_MOST_FEATURES, "importance")[::-1]
        bars = go.Bar(
            x=top["importance"], y=plain_all(top["feature"]), orientation="h", marker_color=colour
        )
        figure = go.Figure(bars).update_yaxes(type="category")
        return finish(
            figure, "Influence (1 = the strongest in every fold)", height=90 + 22 * len(top)
        )
    figure = make_subplots(2, 1, shared_xaxes=True, row_heights=[0.58, 0.42], vertical_spacing=0.04)
    for number, (label, part) in enumerate(result.mean_spectra.groupby("label", sort=False)):
        line = {"color": nth_colour(number), "width": 1.6}
        figure.add_scatter(x=part["position"], y=part["intensity"], name=plain(label), line=line)
    rows = rows.sort_values("column")
    axis, importance = result.mean_spectra["position"].unique()[rows["column"]], rows["importance"]
    fill = {
        "fill": "tozeroy",
        "fillcolor": translucent(colour, 0.3),
        "line": {"color": colour, "width": 1},
    }
    figure.add_scatter(x=axis, y=importance, name="Influence", row=2, col=1, **fill)
    for peak in _peaks(axis, importance.to_numpy()):
        figure.add_vline(axis[peak], line={"color": GREY, "width": 1, "dash": "dot"}, row="all")
        figure.add_annotation(
            x=axis[peak],
            y=1,
            yref="paper",
            yanchor="bottom",
            text=f"{axis[peak]:.0f}",
            showarrow=False,
        )
    figure.update_xaxes(title_text=RAMAN_SHIFT, row=2).update_yaxes(title_text="Influence", row=2)
    return finish(figure, y="Mean intensity (a.u.)", height=500)


def _peaks(axis: np.ndarray, heights: np.ndarray, count: int = 6) -> list[int]:
    """The highest points that are far enough apart for their labels."""
    peaks: list[int] = []
    for point in np.argsort(-heights):
        if len(peaks) < count and all(
            abs(axis[point] - axis[p]) > np.ptp(axis) / 16 for p in peaks
        ):
            peaks.append(point)
    return peaks
