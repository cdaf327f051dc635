"""What a dataset looks like, and what preprocessing does to it."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.data.dataset import Dataset
from robustsvm.figures.style import (
    ACCENT,
    ALERT,
    GREY,
    RAMAN_SHIFT,
    band,
    finish,
    nth_colour,
    plain,
    plain_all,
    translucent,
)
from robustsvm.preprocess.chain import Stage
from robustsvm.study.cleaning import mean_rows
from robustsvm.study.task import MAX_CLASSES, ordered_classes

INTENSITY = "Intensity (a.u.)"
_MOST_POINTS = 3000  # drawn in a scatter plot, so that the browser stays smooth
_MOST_SPECTRA = 40


def _classes(data: Dataset) -> Iterator[tuple[str, Bools, str]]:
    """Each class's safe name, members and colour; one nameless class if there are none to show."""
    if data.y is None or len(data.classes) > MAX_CLASSES:
        yield "All samples", np.ones(len(data), dtype=bool), nth_colour(0)
        return
    for number, label in enumerate(ordered_classes(data.classes)):
        yield plain(label), data.y == label, nth_colour(number)


def _thinned(count: int, most: int = _MOST_POINTS) -> slice:
    return slice(None, None, max(-(-count // most), 1))


def class_sizes(data: Dataset) -> go.Figure:
    figure = go.Figure()
    for name, members, colour in _classes(data):
        patients = len(np.unique(data.patients[members]))
        text = f"{members.sum():,}" + ("" if data.groups is None else f"<br>{patients:,} patients")
        figure.add_bar(
            x=[name], y=[members.sum()], text=[text], marker_color=colour, hoverinfo="skip"
        )
    figure.update_traces(textposition="outside", cliponaxis=False, width=0.6)
    figure.update_xaxes(type="category").update_layout(showlegend=False)
    return finish(figure, "Class", "Samples")


def class_means(data: Dataset) -> go.Figure:
    """Mean spectra, each with a band of one standard deviation."""
    assert data.axis is not None
    figure = go.Figure()
    for name, members, colour in _classes(data):
        spectra, together = data.X[members], np.zeros(members.sum(), dtype=np.intp)
        mean = mean_rows(spectra, together)[0]
        spread = np.sqrt(mean_rows((spectra - mean) ** 2, together)[0])
        figure.add_trace(band(data.axis, mean - spread, mean + spread, colour, legendgroup=name))
        line = {"color": colour, "width": 1.6}
        figure.add_scatter(x=data.axis, y=mean, name=name, line=line, legendgroup=name)
    return finish(figure, RAMAN_SHIFT, INTENSITY)


def patient_spectra(data: Dataset, rows: Bools) -> go.Figure:
    spectra, figure = data.X[rows], go.Figure()
    for number, spectrum in enumerate(spectra[_thinned(len(spectra), _MOST_SPECTRA)]):
        figure.add_scatter(
            x=data.axis,
            y=spectrum.astype(np.float32),
            name="Spectra",
            legendgroup="spectra",
            line={"color": translucent(GREY, 0.4), "width": 1},
            showlegend=number == 0,
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=data.axis, y=spectra.mean(axis=0), name="Mean", line={"color": ACCENT, "width": 2}
    )
    return finish(figure, RAMAN_SHIFT, INTENSITY)


def value_ranges(data: Dataset) -> go.Figure:
    """The middle half and the median of each sample's values: a sample that is off stands out."""
    part = data.take(np.arange(len(data))[_thinned(len(data), 300)])
    values = np.log2(np.maximum(part.X, 0) + 1) if data.kind == "counts" else part.X
    low, middle, high = np.nanpercentile(values, [25, 50, 75], axis=1)
    figure, start = go.Figure(), 1
    for name, members, colour in _classes(part):
        bars = {"array": (high - middle)[members], "arrayminus": (middle - low)[members]}
        figure.add_scatter(
            x=start + np.arange(members.sum()),
            y=middle[members],
            name=name,
            mode="markers",
            marker_color=colour,
            text=plain_all(part.sample_ids[members]),
            error_y=bars | {"width": 0, "thickness": 1, "color": translucent(colour, 0.6)},
        )
        start += members.sum()
    return finish(figure, "Sample", "log₂(count + 1)" if data.kind == "counts" else "Expression")


def pca_map(data: Dataset, scores: Floats, shares: Floats) -> go.Figure:
    scores, shares = np.pad(scores, ((0, 0), (0, 2))), np.pad(shares, (0, 2))
    figure, shown = go.Figure(), np.zeros(len(data), dtype=bool)
    shown[_thinned(len(data))] = True
    for name, members, colour in _classes(data):
        rows = members & shown
        figure.add_scatter(
            x=scores[rows, 0],
            y=scores[rows, 1],
            name=name,
            mode="markers",
            marker={"color": colour, "size": 7 if len(data) < 500 else 4, "opacity": 0.75},
            text=plain_all(data.sample_ids[rows]),
            hoverinfo="text+name",
        )
    x, y = (f"Component {n + 1} ({shares[n]:.0%} of variance)" for n in range(2))
    return finish(figure, x, y)


def explained_variance(shares: Floats, kept: int) -> go.Figure:
    numbers = np.arange(1, len(shares) + 1)
    colours = [ACCENT if number <= kept else GREY for number in numbers]
    figure = go.Figure(go.Bar(x=numbers, y=shares, marker_color=colours, name="Each (blue: kept)"))
    figure.add_scatter(x=numbers, y=np.cumsum(shares), name="Cumulative", line_color=ALERT)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02])
    return finish(figure, "Principal component", "Variance explained")


def before_and_after(stage: Stage) -> go.Figure:
    """One spectrum. A step that changes the scale gets two plots; replaced points are marked."""
    x_before, before, x_after, after = (
        stage.axis_before,
        stage.before,
        stage.axis_after,
        stage.after,
    )
    within = np.nanmin(before) <= np.median(after) <= np.nanmax(before)
    overlaid = within and np.ptp(after) > 0.02 * np.ptp(np.nan_to_num(before))
    figure = make_subplots(1 if overlaid else 2, 1, shared_xaxes=True, vertical_spacing=0.06)
    last = 1 if overlaid else 2
    figure.add_scatter(x=x_before, y=before, name="Before", line={"color": GREY, "width": 1})
    figure.add_scatter(
        x=x_after, y=after, name="After", line={"color": ACCENT, "width": 1.2}, row=last, col=1
    )
    if (changed := stage.changed) is not None:
        figure.add_scatter(
            x=x_before[changed],
            y=np.where(np.isnan(before), after, before)[changed],
            mode="markers",
            name=f"Replaced: {changed.sum()}",
            marker={"color": ALERT, "symbol": "x", "size": 8},
        )
    figure.update_xaxes(title_text=RAMAN_SHIFT, row=last).update_yaxes(title_text="Intensity")
    return finish(figure, height=330)


def library_sizes(data: Dataset, size_factors: Floats) -> go.Figure:
    figure, totals = go.Figure(), np.nansum(data.X, axis=1)
    for name, members, colour in _classes(data):
        figure.add_scatter(
            x=totals[members],
            y=size_factors[members],
            name=name,
            mode="markers",
            marker_color=colour,
            text=plain_all(data.sample_ids[members]),
        )
    figure.update_xaxes(type="log", dtick="D2", tickformat="~s")
    figure.update_yaxes(type="log", dtick="D2", tickformat="~g")
    return finish(figure, "Library size (total counts)", "Size factor")


def mean_against_variance(before: Floats, after: Floats) -> go.Figure:
    figure = make_subplots(
        1, 2, subplot_titles=["Raw counts", "Variance-stabilised"], horizontal_spacing=0.12
    )
    for column, values in enumerate((before, after), start=1):
        genes = values[:, _thinned(values.shape[1])]
        figure.add_scatter(
            x=np.nanmean(genes, axis=0),
            y=np.nanvar(genes, axis=0),
            mode="markers",
            showlegend=False,
            marker={"color": ACCENT, "size": 3, "opacity": 0.45},
            hoverinfo="skip",
            row=1,
            col=column,
        )
    figure.update_xaxes(type="log", dtick=1, col=1).update_yaxes(
        type="log", title_text="Variance of a gene"
    )
    figure.update_yaxes(dtick=1, col=2)
    return finish(figure, "Mean of a gene")


def screen(correlations: Floats, kept: Ints) -> go.Figure:
    chosen = np.isin(np.arange(len(correlations)), kept)
    edges = np.linspace(0, max(correlations.max(), 0.01), 61)
    figure = go.Figure()
    for name, members, colour in (("Screened out", ~chosen, GREY), ("Kept", chosen, ACCENT)):
        counts = np.histogram(correlations[members], edges)[0]
        figure.add_bar(
            x=(edges[1:] + edges[:-1]) / 2,
            y=counts,
            name=f"{name}: {members.sum():,}",
            marker_color=colour,
        )
    figure.update_layout(barmode="stack", bargap=0.05)
    return finish(figure, "Correlation with the class, |r|", "Features")
