"""Flags that several commands share. Each has the name of its option in `read` or `Study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from robustsvm.study.methods import KERNEL_TITLES, METHODS

Decorator = Callable[[Callable[..., Any]], Any]
READ_FLAGS = {
    "label": "The column of the class.",
    "group": 'The column of the patient; "" for none.',
    "batch": "The column of the batch.",
    "metadata": "A sample sheet, joined by ID.",
    "metadata_id": "The sample sheet's column of IDs.",
    "kind": "spectra, counts, expression or table.",
    "orientation": "Samples in rows, in columns, or a long table.",
    "ignore": "A column to leave out of the features.",
    "keep": "A column to keep among the features.",
    "name_pattern": 'Fields in file names, as in "{label}/{patient}_*".',
    "sheet": "The worksheet of a workbook.",
    "decimal": 'The decimal mark, "." or ",".',
}


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def data_options(command: Callable[..., Any] | None = None, required: bool = True) -> Any:
    decorator = _together(
        click.argument("data", nargs=-1, required=required),
        *(
            click.option(
                f"--{name.replace('_', '-')}", multiple=name in ("ignore", "keep"), help=text
            )
            for name, text in READ_FLAGS.items()
        ),
    )
    return decorator(command) if command else decorator


def out_option(metavar: str, text: str) -> Decorator:
    folder = metavar == "DIR"
    kind = click.Path(path_type=Path, file_okay=not folder, dir_okay=folder, writable=True)
    return click.option("--out", type=kind, required=True, metavar=metavar, help=text)


task_options = _together(
    click.option(
        "--positive",
        multiple=True,
        metavar="L",
        help="A positive label. Default: all classes compete.",
    ),
    click.option(
        "--negative", multiple=True, metavar="L", help="A negative label. Default: all the others."
    ),
)
place_options = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
study_options = _together(
    task_options,
    click.option("--method", multiple=True, metavar="M", help=f"{', '.join(METHODS)}."),
    click.option(
        "--kernel", multiple=True, metavar="K", help=f"{', '.join(KERNEL_TITLES)}. Default: tuned."
    ),
    click.option(
        "--alpha", multiple=True, metavar="A", help="DPD's α, from 0 to 1, or tune. Default: 0.5."
    ),
    click.option("--cv", metavar="N|lopo|batch|predefined", help="The outer folds. Default: 5."),
    click.option("--repeats", type=int, help="Repeats of the folds. Default: 1."),
    click.option("--tuning", type=click.Choice(["grid", "bayes"])),
    click.option("--protocol", type=click.Choice(["held-out", "published"])),
    click.option("--class-weight", type=click.Choice(["none", "balanced"])),
    click.option(
        "--sensitivity", type=float, help="Move the threshold to reach this, such as 0.9."
    ),
    click.option("--specificity", type=float, help="Or to reach this."),
    click.option(
        "--contaminate", is_flag=True, default=None, help="Also train on contaminated data."
    ),
    click.option(
        "--stress",
        multiple=True,
        metavar="KIND",
        help="flips, leverage, noise, spikes, drift or shift.",
    ),
    click.option("--permutations", type=int, help="Test against this many permuted labellings."),
    click.option(
        "--flattery",
        is_flag=True,
        default=None,
        help="Also shuffle rows, and use the published protocol.",
    ),
    click.option(
        "--study",
        type=click.Path(exists=True, dir_okay=False),
        help="A study.toml. Flags override it.",
    ),
    click.option("--seed", type=int),
    click.option("--jobs", type=int, help="Cores to use. Default: all."),
)
