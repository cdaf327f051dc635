"""Which rows of a result a figure shows, and the gene sets of those rows."""

from collections.abc import Sequence

import plotly.graph_objects as go

from robustsvm.figures.overlap import Sets, overlap
from robustsvm.figures.style import METHOD_COLOURS
from robustsvm.study.methods import METHODS, ON_SUBSAMPLES, Row, bare, title_of
from robustsvm.study.result import Result
from robustsvm.study.selection import selected


def robust_first(entries: Sequence[Row]) -> Row:
    """The row to show first: a robust one, and of several the default α and penalty."""

    def merit(entry: Row) -> tuple[bool, ...]:
        method = METHODS[entry[0]]
        return method.ordinary is not None, "alpha=0.5" in entry[1], method.penalty == "adaptive"

    return max(entries, key=merit)


def sparse_entries(result: Result) -> list[Row]:
    """The sparse rows that have a fit to all data."""
    rows = [entry for entry in result.entries if METHODS[entry[0]].family == "sparse"]
    return [entry for entry in rows if not entry[1].endswith(ON_SUBSAMPLES)]


def gene_sets(result: Result, entries: Sequence[Row], scenarios: Sequence[str]) -> Sets:
    suffix = {s: f", {s}" if len(scenarios) > 1 else "" for s in scenarios}
    return {
        title_of(entry[0], bare(entry[1])) + suffix[scenario]: set(
            selected(result, entry, scenario)["feature"]
        )
        for scenario in scenarios
        for entry in entries
    }


def across_methods(result: Result) -> list[Row]:
    rows = sparse_entries(result)
    methods = dict.fromkeys(method for method, _ in rows)
    return [robust_first([row for row in rows if row[0] == method]) for method in methods]


def venn(result: Result, entries: Sequence[Row], scenarios: Sequence[str]) -> go.Figure:
    colours = [METHOD_COLOURS[method] for method, _ in entries]
    distinct = len(set(colours)) == len(entries) * len(scenarios)
    return overlap(gene_sets(result, entries, scenarios), colours if distinct else None)


def across_alphas(result: Result, entry: Row) -> list[Row]:
    return [row for row in sparse_entries(result) if row[0] == entry[0]]
