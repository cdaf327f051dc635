"""What `reproduce raman` and `reproduce genes` do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from robustsvm.cli.inputs import Flags, dataset_from
from robustsvm.cli.terminal import print_table, progress_bar
from robustsvm.data.catalog import load
from robustsvm.errors import InputError
from robustsvm.figures.paper_tables import (
    GENE_NOTES,
    LEGEND,
    RAMAN_NOTES,
    gene_accuracy,
    gene_contents,
    raman_table,
)
from robustsvm.papers import genes, raman
from robustsvm.report.html import Item, page
from robustsvm.study.archive import require_writable, write_atomically
from robustsvm.study.export import to_csv


def reproduce_raman(
    out: Path, table: Sequence[str], task: Sequence[str], kernel: Sequence[str], **where: Any
) -> None:
    every = [number + part for number in raman.TABLES for part in raman.PARTS]
    names = [name for name in every if not table or name in table or name[0] in table]
    cells = dict.fromkeys(
        cell
        for name in names
        for cell in raman.cells_of(name)
        if (not task or cell.task in task) and (not kernel or cell.kernel in kernel)
    )
    if not cells:
        tasks = ", ".join(f'"{name}"' for name in raman.published("2a")["task"].unique())
        raise InputError(
            f"No cell matches. The tables are {', '.join(every)}, and the tasks {tasks}."
        )
    data, computed = load(raman.COHORT), {}
    require_writable(out)
    with progress_bar(f"{len(cells)} runs") as progress:
        for cell, figures in raman.compute(cells, data, progress, **where):
            computed[cell] = figures
            for name in names:  # after every run, so that an interruption loses little
                if cell in raman.cells_of(name):
                    write_atomically(
                        out / f"table-{name}.csv", to_csv(raman.side_by_side(name, computed))
                    )
    items = [
        Item(
            f"Table {name[0]}({name[1]}): {raman.TABLES[name[0]]}",
            raman_table(name, computed),
            LEGEND,
        )
        for name in names
    ]
    html = page("The Raman paper, under its published protocol", RAMAN_NOTES, {"Tables": items})
    write_atomically(out / "report.html", html.encode())
    for item in items:
        click.echo(f"{item.title}. {LEGEND}")
        print_table(item.content)
    click.echo("\n".join(RAMAN_NOTES))


def reproduce_genes(flags: Flags, out: Path) -> None:
    data = dataset_from(flags | {"data": flags["data"] or (genes.COHORT,)})
    require_writable(out)
    sections = {}
    for task in genes.tasks_for(data, flags["positive"], flags["negative"]):
        with progress_bar("13 methods") as progress:
            done = genes.reproduce(
                task, data, progress, jobs=flags["jobs"], scheduler=flags["scheduler"]
            )
        tables = done.accuracy_table(), done.coefficient_table(True), done.coefficient_table(False)
        for number, table in zip(task.tables, tables, strict=True):
            write_atomically(out / f"table-{number}.csv", to_csv(table))
        sections[task.title] = [
            Item(title, content, LEGEND if done.comparable and title.startswith("Table") else "")
            for group in gene_contents(done).values()
            for title, content in group.items()
            if content is not None
        ]
        click.echo(f"{task.title}, held out:")
        print_table(gene_accuracy(tables[0], "held out"))
    notes = [
        *GENE_NOTES,
        *(["The data is simulated."] if data.simulated else []),
        data.caveat,
        data.credit,
    ]
    html = page(f"The gene paper's analysis of {data.name}", list(filter(None, notes)), sections)
    write_atomically(out / "report.html", html.encode())
    click.echo(f"The report is {out / 'report.html'}")
