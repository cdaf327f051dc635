"""Progress and tables in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
import pandas as pd
from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        yield lambda done: bar.update(task, completed=done)


def print_table(table: pd.DataFrame) -> None:
    click.echo(f"\n{table.to_string(index=False)}\n")
