"""Which sets hold which genes: a Venn diagram up to five sets, an UpSet plot beyond."""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots
from scipy.ndimage import distance_transform_edt

from robustsvm.figures.style import ACCENT, GREY, finish, nth_colour, plain, plain_all, translucent

Sets = Mapping[str, Collection[str]]
Region = tuple[bool, ...]
Ellipse = tuple[complex, float, float, float]  # centre, two semi-axes, angle
_MOST_VENN_SETS = 5
_MOST_BARS = 30
_MOST_LISTED = 25


def regions(sets: Sets) -> dict[Region, list[str]]:
    """The genes in each combination of sets that has any, the fullest first."""
    found: dict[Region, list[str]] = {}
    for gene in sorted(set().union(*sets.values())):
        found.setdefault(tuple(gene in members for members in sets.values()), []).append(gene)
    return dict(sorted(found.items(), key=lambda item: (-len(item[1]), -sum(item[0]))))


def region_table(sets: Sets) -> pd.DataFrame:
    def owners(region: Region) -> str:
        names = [name for name, inside in zip(sets, region, strict=True) if inside]
        return "All" if all(region) and len(region) > 1 else "; ".join(names)

    rows = [
        (owners(region), len(genes), ", ".join(genes)) for region, genes in regions(sets).items()
    ]
    return pd.DataFrame(rows, columns=["Selected only by", "Count", "Features"])


def overlap(sets: Sets, colours: list[str] | None = None) -> go.Figure:
    if len(sets) > _MOST_VENN_SETS:
        return _upset(sets)
    return _venn(sets, colours or [nth_colour(number) for number in range(len(sets))])


def _venn(sets: Sets, colours: list[str]) -> go.Figure:
    figure, found, turn = go.Figure(), regions(sets), np.linspace(0, 2 * np.pi, 120)
    for name, (centre, long, short, angle), colour in zip(
        sets, ellipses(len(sets)), colours, strict=True
    ):
        outline = centre + (long * np.cos(turn) + 1j * short * np.sin(turn)) * np.exp(1j * angle)
        figure.add_scatter(
            x=outline.real,
            y=outline.imag,
            name=f"{plain(name)}: {len(sets[name])}",
            mode="lines",
            line={"color": colour, "width": 2},
            fill="toself",
            fillcolor=translucent(colour, 0.13),
            hoverinfo="skip",
            showlegend=True,
        )
    for region, (point, room) in label_points(len(sets)).items():
        genes = found.get(region, [])
        figure.add_scatter(
            x=[point.real],
            y=[point.imag],
            mode="text",
            text=[_label(genes, room)],
            showlegend=False,
            textfont={"size": 12} | ({} if genes else {"color": translucent(GREY, 0.6)}),
            hovertext=[_listing(genes, _MOST_LISTED) or "None"],
            hoverinfo="text",
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")
    return finish(figure, height=440 + 25 * len(sets))


def _label(genes: list[str], room: float) -> str:
    """The count, and as many names under it as the region has room for."""
    lines = int(room / 0.055) - 1
    fits = genes and lines > 1 and max(map(len, genes[:lines])) < 55 * room
    return f"<b>{len(genes)}</b>" + (f"<br>{_listing(genes, lines)}" if fits else "")


def _listing(genes: list[str], most: int) -> str:
    shown = genes if len(genes) <= most else [*genes[: most - 1], f"+{len(genes) - most + 1} more"]
    return "<br>".join(plain_all(shown))


def ellipses(count: int) -> list[Ellipse]:
    if count == 5:
        return [((0.2 + 0.1j) * np.exp(1j * a), 1, 0.55, a) for a in np.radians(72 * np.arange(5))]
    if count == 4:
        places = [(-0.42 - 0.2j, 140), (-0.14 + 0.08j, 140), (0.14 + 0.08j, 40), (0.42 - 0.2j, 40)]
        return [(centre, 1.0, 0.62, np.radians(angle)) for centre, angle in places]
    radius, offset = {1: (1.1, 0.0), 2: (1.0, 0.5), 3: (0.8, 0.46)}[count]
    angles = np.radians({1: [0], 2: [180, 0], 3: [150, 30, 270]}[count])
    return [(offset * np.exp(1j * angle), radius, radius, 0.0) for angle in angles]


@cache
def label_points(count: int) -> dict[Region, tuple[complex, float]]:
    """For each region, the point farthest from its edges, and that distance."""
    steps = np.linspace(-1.6, 1.6, 161)
    plane = steps + 1j * steps[:, None]
    inside = []
    for centre, long, short, angle in ellipses(count):
        local = (plane - centre) * np.exp(-1j * angle)
        inside.append((local.real / long) ** 2 + (local.imag / short) ** 2 < 1)
    codes = np.tensordot(2 ** np.arange(count), inside, axes=1)
    points = {}
    for code in np.unique(codes[codes > 0]):
        depth = distance_transform_edt(codes == code) * (steps[1] - steps[0])
        region = tuple(bool(code >> bit & 1) for bit in range(count))
        points[region] = (plane.flat[depth.argmax()], depth.max())
    return points


def _upset(sets: Sets) -> go.Figure:
    found = list(regions(sets).items())[:_MOST_BARS]
    names = [f"{plain(name)}: {len(members)}" for name, members in sets.items()]
    heights = [170, 24 * len(sets)]
    figure = make_subplots(2, 1, shared_xaxes=True, row_heights=heights, vertical_spacing=0.02)
    figure.add_bar(
        y=[len(genes) for _, genes in found],
        marker_color=ACCENT,
        texttemplate="%{y}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="text",
        hovertext=[_listing(genes, _MOST_LISTED) for _, genes in found],
    )
    x, y = np.indices((max(len(found), 1), len(sets))).reshape(2, -1)
    faint = {"color": translucent(GREY, 0.25), "size": 9}
    figure.add_scatter(x=x, y=y, mode="markers", marker=faint, hoverinfo="skip", row=2, col=1)
    for position, (region, _) in enumerate(found):
        members = np.flatnonzero(region)
        figure.add_scatter(
            x=np.full(len(members), position),
            y=members,
            mode="lines+markers",
            hoverinfo="skip",
            marker={"color": ACCENT, "size": 10},
            row=2,
            col=1,
        )
    figure.update_yaxes(
        tickvals=list(range(len(sets))),
        ticktext=names,
        range=[len(sets) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
        row=2,
    )
    figure.update_xaxes(visible=False).update_layout(showlegend=False)
    return finish(figure, y="Features", height=sum(heights) + 50)
