"""The two halves of the Papers page."""

from collections.abc import Sequence

import streamlit as st

from robustsvm.data.catalog import CATALOG
from robustsvm.figures import paper_tables
from robustsvm.papers import genes, raman
from robustsvm.study.execution import Progress
from robustsvm.ui import show
from robustsvm.ui.controls import choice, switcher
from robustsvm.ui.datasets import data_and_task, source_of
from robustsvm.ui.running import start_button, watch
from robustsvm.ui.session import workspace
from robustsvm.ui.workspace import Source, newest


def raman_paper() -> None:
    confounded, definitions = paper_tables.RAMAN_NOTES
    st.warning(confounded, icon=":material/warning:")
    left, right = st.columns([2.2, 1])
    with left:
        titles = {number: f"Table {number}: {title}" for number, title in raman.TABLES.items()}
        number = choice(st.selectbox, "Table", titles, key="raman table")
    with right:
        parts = {"a": "(a) Every spectrum", "b": "(b) Patient averages"}
        name = number + choice(st.selectbox, "Data", parts, key="raman part")
    space = workspace()
    if source := source_of(raman.COHORT):
        cells = {str(cell): cell for cell in raman.cells_of(name)}
        left, right = st.columns([2.2, 1], vertical_alignment="bottom")
        with left:
            cell = cells[choice(st.selectbox, "Cell", list(cells), key="raman cell")]
        with right.container(horizontal=True):
            if start_button("Run cell", "raman", type="primary"):
                _start_raman([cell], source)
            if start_button("Run table", "raman"):
                _start_raman(list(cells.values()), source)
        watch("raman")
    show.heading(
        f"Table {name[0]}({name[1]}), published protocol",
        f"{paper_tables.LEGEND} A dot is not run yet, and a dash is blank in the paper.",
    )
    show.table(paper_tables.raman_table(name, space.raman), f"Table {name}", most_rows=40)
    st.caption(f"{definitions} Piazza et al. (2025), arXiv:2501.17904.")


def _start_raman(cells: Sequence[raman.Cell], source: Source) -> None:
    space = workspace()

    def work(progress: Progress) -> None:
        for cell, figures in raman.compute(
            [c for c in cells if c not in space.raman], source.data, progress
        ):
            space.raman[cell] = figures

    space.start("raman", "Recomputing", work)


def gene_paper() -> None:
    space = workspace()
    st.info(" ".join(paper_tables.GENE_NOTES))
    source, sides = data_and_task(
        genes.COHORT if CATALOG[genes.COHORT].is_available() else "bcell-all"
    )
    tasks = {task.title: task for task in genes.tasks_for(source.data, *sides)}
    title = (
        choice(st.selectbox, "Task of the paper", list(tasks), key="gene task")
        if len(tasks) > 1
        else next(iter(tasks))
    )
    task, key = tasks[title], (source.digest, tasks[title])

    def work(progress: Progress) -> None:
        contents = paper_tables.gene_contents(genes.reproduce(task, source.data, progress))
        space.genes = newest(space.genes, key, contents, most=2)

    if start_button("Run the 13 methods", "genes", type="primary") and key not in space.genes:
        space.start("genes", "Recomputing", work)
    watch("genes")
    if key not in space.genes:
        show.heading(
            f"Table {task.tables[0]}, as published",
            "On airway-covid: one fit, scored on its own training samples.",
        )
        show.table(
            paper_tables.gene_accuracy(genes.published_accuracy(task), "all data"),
            "Published",
            most_rows=26,
        )
        return
    if source.data.simulated or source.data.caveat:
        st.caption(source.data.caveat or "The data is simulated.")
    groups = space.genes[key]
    group = switcher("Part", list(groups), "gene part")
    for name, content in groups[group].items():
        if content is not None:
            show.heading(
                name,
                paper_tables.LEGEND
                if source.data.name == genes.COHORT and name.startswith("Table")
                else "",
            )
            show.content(content, name)
