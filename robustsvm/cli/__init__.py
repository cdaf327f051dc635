"""The command line. Each command imports its work when it runs, so that --help is instant."""

from pathlib import Path
from typing import Any

import click

from robustsvm import __version__
from robustsvm.cli.options import (
    data_options,
    out_option,
    place_options,
    study_options,
    task_options,
)
from robustsvm.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            filename = getattr(error, "filename", None)
            message = (
                f"{filename}: {error.strerror}."
                if isinstance(error, OSError) and filename
                else error
            )
            click.echo(f"Error: {message}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Does a robust classifier beat an ordinary one on your spectra or gene expression?

    DATA is files, a folder, or a catalog name: saliva-raman, tracheal-covid, airway-covid,
    bcell-all, breast-cancer, simulated-raman or simulated-counts.
    """


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--team", metavar="HOST", help="Serve a team at this host name, behind a sign-in.")
def app(port: int, team: str | None) -> None:
    """Serve the dashboard on 127.0.0.1."""
    from robustsvm.ui.server import serve

    serve(port, team)


@main.command()
@data_options
def inspect(**flags: Any) -> None:
    """Say how DATA is read."""
    from robustsvm.cli.actions import inspect

    inspect(flags)


@main.command()
@data_options
@study_options
@place_options
@out_option("DIR", "The folder for the tables, the report and the saved result.")
def compare(out: Path, **flags: Any) -> None:
    """Compare methods on held-out patients."""
    from robustsvm.cli.actions import compare

    compare(flags, out)


@main.command()
@data_options
@study_options
@out_option("MODEL", "The model file to write.")
def train(out: Path, **flags: Any) -> None:
    """Train one method on all of DATA, and save the whole pipeline."""
    from robustsvm.cli.actions import train

    train(flags, out)


@main.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_options
@out_option("FILE.csv", "The calls by sample. Those by patient, and any metrics, go beside it.")
def predict(model: Path, out: Path, **flags: Any) -> None:
    """Apply a saved MODEL to raw new DATA; with labels, validate it."""
    from robustsvm.cli.actions import predict

    predict(model, flags, out)


@main.group()
def reproduce() -> None:
    """Recompute a paper's tables beside the published figures."""


@reproduce.command()
@click.option(
    "--table", multiple=True, metavar="T", help="2 to 6, or a part such as 2a. Default: all."
)
@click.option("--task", multiple=True, help='Only this row, such as "COV+ vs COV-".')
@click.option("--kernel", multiple=True, metavar="K", help="Only this kernel.")
@click.option("--jobs", type=int, help="Cores to use. Default: all.")
@place_options
@out_option("DIR", "The folder for the tables and the report.")
def raman(out: Path, **flags: Any) -> None:
    """Tables 2 to 6 of Piazza et al. (2025), on saliva-raman."""
    from robustsvm.cli.papers import reproduce_raman

    reproduce_raman(out, **flags)


@reproduce.command()
@data_options(required=False)
@task_options
@click.option("--jobs", type=int, help="Cores to use. Default: all.")
@place_options
@out_option("DIR", "The folder for the tables and the report.")
def genes(out: Path, **flags: Any) -> None:
    """The tables and figures of Ghosh et al. (2022), on airway-covid or on DATA."""
    from robustsvm.cli.papers import reproduce_genes

    reproduce_genes(flags, out)


@main.command("compile")
def compile_command() -> None:
    """Compile the solvers now, so that the first run does not wait for it."""
    from robustsvm.study.warm_up import compile_solvers

    compile_solvers()
