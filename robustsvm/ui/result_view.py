"""A result on a page: its conclusion, then its figures and tables by section."""

import shlex
from collections.abc import Sequence
from functools import partial

import streamlit as st

from robustsvm.figures import focus, genes, panels, tables
from robustsvm.figures.overlap import overlap, region_table
from robustsvm.report.html import report
from robustsvm.report.methods_text import methods_paragraph
from robustsvm.study.export import to_csv
from robustsvm.study.methods import Row, title_of
from robustsvm.study.result import Result
from robustsvm.study.selection import selected
from robustsvm.ui import show
from robustsvm.ui.controls import choice, several, switcher
from robustsvm.ui.workspace import Run

_EXPORT = "Export"


def verdict(result: Result) -> None:
    judged = result.verdict
    if judged.warning:
        st.warning(show.as_text(judged.warning), icon=":material/warning:")
    with st.container(border=True, gap="xsmall"):
        for finding in judged.findings:
            st.markdown(f"##### {show.as_text(finding)}", anchors=False)
        st.caption(
            show.as_text(
                f"{tables.data_title(result.about)}; {tables.task_title(result)}. "
                f"{' '.join(judged.notes)}"
            )
        )


def result_view(run: Run, slot: str) -> None:
    verdict(run.result)
    _sections(run, slot)


@st.fragment
def _sections(run: Run, slot: str) -> None:
    result = run.result
    sections = run.drawn.once(
        "sections", lambda: {s.title: s for s in panels.SECTIONS if s.entries(result)}
    )
    title = switcher("Section", [*sections, _EXPORT], f"{slot} section")
    if title == _EXPORT:
        _export(run, slot)
        return
    section = sections[title]
    entries = section.entries(result)
    entry = focus.robust_first(entries)
    if len(entries) > 1 and any(panel.focused for panel in section.panels):
        names = {title_of(*row): row for row in entries}
        entry = names[
            choice(
                st.selectbox,
                "Method in focus",
                list(names),
                key=f"{slot} focus",
                default=title_of(*entry),
                width=380,
            )
        ]
    if not _panels(section.panels, run, entry, slot):
        st.info("Nothing to show for this run. Permutations and other checks are under Advanced.")
    if title == "Coefficients":
        _expression(result, entry, slot)
    elif title == "Overlap":
        _own_overlap(result, slot)


def _panels(wanted: Sequence[panels.Panel], run: Run, entry: Row, slot: str) -> bool:
    """Draw the panels that have content, half-width ones in pairs. False if none has."""
    contents = [
        run.drawn.once((panel, panel.focused and entry), partial(panel.content, run.result, entry))
        for panel in wanted
    ]
    built = [pair for pair in zip(wanted, contents, strict=True) if pair[1] is not None]
    places: list = []
    for position, (panel, shown) in enumerate(built):
        paired = panel.half and position + 1 < len(built) and built[position + 1][0].half
        places = places or (list(st.columns(2, gap="medium")) if paired else [st.container()])
        with places.pop(0):
            show.heading(panel.title, panel.caption)
            show.content(shown, panel.title, slot)
    return bool(built)


def _expression(result: Result, entry: Row, slot: str) -> None:
    chosen = selected(result, entry)
    names = dict(zip(chosen["column"].tolist(), chosen["feature"], strict=True))
    if names:
        show.heading("One feature by class")
        column = choice(st.selectbox, "Feature", names, key=f"{slot} feature", width=380)
        if figure := genes.expression(result, column, names[column]):
            show.chart(figure, "Feature by class", slot)


def _own_overlap(result: Result, slot: str) -> None:
    show.heading("Compare any sets", "A Venn diagram for up to five, and an UpSet plot for more.")
    sets = focus.gene_sets(result, focus.sparse_entries(result), result.scenarios)
    names = several("Sets", list(sets), key=f"{slot} sets", default=list(sets)[:13])
    if chosen := {name: sets[name] for name in names}:
        show.chart(overlap(chosen), "Chosen sets", slot)
        show.table(region_table(chosen), "Chosen regions", slot)


def _export(run: Run, slot: str) -> None:
    result = run.result
    show.heading(
        "Keep and share",
        "The report opens in any browser, offline. The result file reopens on the Results page.",
    )
    with st.container(horizontal=True):
        show.download("Report", lambda: report(result), "report.html", slot, type="primary")
        show.download("Result file", result.to_bytes, "result.rsresult", slot)
        show.download("study.toml", result.study.to_toml, "study.toml", slot)
    with st.container(horizontal=True):
        for name, table in result.exports.items():
            show.download(f"{name}.csv", partial(to_csv, table), f"{name}.csv", f"{slot} export")
    show.heading("Repeat this run", "Save study.toml beside your files, then:")
    data = shlex.join(run.arguments) or "DATA"
    st.code(
        f"robustsvm compare {data} --study study.toml --out results",
        language="bash",
        wrap_lines=True,
    )
    show.heading("Methods paragraph")
    st.text(methods_paragraph(result), width="stretch")
