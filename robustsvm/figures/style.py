"""One visual language. Every colour reads on a light and on a dark background."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from robustsvm.arrays import Floats
from robustsvm.study.methods import Row, title_of

# After the colour-blind-safe sets of Okabe–Ito and Tol. Ordinary methods are cool, robust warm.
METHOD_COLOURS = {
    "svm": "#1F7FC4",
    "robust-svm": "#D55E00",
    "svc": "#009E73",
    "lasso": "#56B4E9",
    "ad-lasso": "#6F63D2",
    "aw-lasso": "#44AA99",
    "dpd-lasso": "#CC6677",
    "ad-dpd-lasso": "#E69F00",
    "aw-dpd-lasso": "#AA4499",
    "lda": "#999933",
    "pls-da": "#CC79A7",
    "majority": "#888888",
}
PALETTE = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377", "#EE7733", "#009988")
GREY = "#8A8F98"
ACCENT = "#1F7FC4"
ALERT = "#D55E00"
SEQUENTIAL = [[0, "rgba(31,127,196,0.04)"], [1, "rgba(31,127,196,0.4)"]]
DIVERGING = [[0, "#2166AC"], [0.5, "#F2F2F2"], [1, "#B2182B"]]
RAMAN_SHIFT = "Raman shift (cm⁻¹)"
SCENARIO_TITLES = {"clean": "Clean", "contaminated": "Contaminated"}
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "2px,6px")


def plain(text: object) -> str:
    """Users' text, safe from Plotly's own reading of markup."""
    return escape(str(text), quote=False)


def plain_all(texts: Iterable[object]) -> list[str]:
    return [plain(text) for text in texts]


def nth_colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def line_of(entry: Row, entries: Sequence[Row]) -> dict[str, Any]:
    """A method keeps its colour, and its variants differ by dash."""
    siblings = [other for other in entries if other[0] == entry[0]]
    dash = _DASHES[siblings.index(entry) % len(_DASHES)]
    return {"color": METHOD_COLOURS[entry[0]], "dash": dash, "width": 2}


def method_line(entry: Row, entries: Sequence[Row], x: Any, y: Any, **more: Any) -> go.Scatter:
    options = {"name": title_of(*entry), "mode": "lines", "legendgroup": title_of(*entry)} | more
    return go.Scatter(x=x, y=y, line=line_of(entry, entries), **options)


def band(x: Floats, low: Floats, high: Floats, colour: str, **more: Any) -> go.Scatter:
    return go.Scatter(
        x=np.concatenate([x, x[::-1]]),
        y=np.concatenate([high, low[::-1]]),
        mode="none",
        fill="toself",
        fillcolor=translucent(colour, 0.16),
        hoverinfo="skip",
        showlegend=False,
        **more,
    )


def mean_and_range(
    entry: Row, entries: Sequence[Row], grouped: Any, **more: Any
) -> list[go.Scatter]:
    """A method's line through the means of a pandas grouping, over a band from least to most."""
    curve = grouped.agg(["min", "mean", "max"])
    x, (low, mean, high) = curve.index.to_numpy(), curve.to_numpy().T
    shade = band(x, low, high, METHOD_COLOURS[entry[0]], legendgroup=title_of(*entry))
    return [shade, method_line(entry, entries, x, mean, **more)]


def guide(x: Sequence[float], y: Sequence[float]) -> go.Scatter:
    line = {"color": GREY, "dash": "dot", "width": 1}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)


def finish(
    figure: go.Figure,
    x: str | None = None,
    y: str | None = None,
    height: int = 360,
    side: bool = False,
) -> go.Figure:
    """Axis titles and the shared layout. With `side`, the legend is a column on the right."""
    below = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0}
    has_titles = any(note.yref == "paper" for note in figure.layout.annotations)
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 16, "t": 34 if has_titles else 16, "b": 8},
        legend={"tracegroupgap": 0} | ({} if side else below),
        hoverlabel={"namelength": -1},
    )
    figure.update_annotations(font_size=13)
    figure.update_xaxes(automargin=True, **({"title_text": x} if x else {}))
    figure.update_yaxes(automargin=True)
    if y:
        figure.update_layout(yaxis_title_text=y)
    return figure
