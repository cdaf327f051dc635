"""One file of any format and layout, as parts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from robustsvm.cancel import CancelledError
from robustsvm.data.reading.delimited import read_delimited
from robustsvm.data.reading.exports import geo_characteristics, measurements_only
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.instruments import read_instrument_file
from robustsvm.data.reading.long import find_long_layout, samples_in_long_table
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.orientation import find_orientation, with_feature_names_first
from robustsvm.data.reading.part import Part
from robustsvm.data.reading.precedent import Precedent
from robustsvm.data.reading.sources import File
from robustsvm.data.reading.table import find_table
from robustsvm.data.reading.transposed import samples_in_columns
from robustsvm.data.reading.wide import samples_in_rows
from robustsvm.data.reading.wording import listed, quoted
from robustsvm.data.reading.workbook import is_workbook, read_workbook
from robustsvm.errors import AmbiguousInputError, InputError


@contextmanager
def reading(file: File) -> Iterator[None]:
    """Name the file in any message about it, and let no other error out."""
    try:
        if not file.content:
            raise InputError("The file is empty.")
        yield
    except InputError as error:
        error.args = (f"{file.path.name}: {error}",)
        raise
    except CancelledError:
        raise
    except Exception as error:
        raise InputError(
            f"{file.path.name}: The file is damaged, or its layout is not one that can be read."
        ) from error


def read_grids(file: File, decimal: str | None) -> dict[str, Grid]:
    """A workbook's worksheets by name, or a text file's one grid."""
    if is_workbook(file.content):
        return read_workbook(file.content, decimal)
    return {"": read_delimited(file.text(), decimal)}


def read_parts(
    file: File, options: Options, sheet_ids: set[str], precedent: Precedent, notes: list[str]
) -> list[Part]:
    if (spectra := read_instrument_file(file)) is not None:
        return spectra
    grids = read_grids(file, options.decimal)
    grid = grids[name := measurement_sheet(grids, options.sheet)]
    if len(grids) > 1:
        notes.append(f"Read the worksheet {quoted(name)}, of {listed(grids)}.")
    if (part := precedent.follow(grid)) is not None:
        return [part]
    table, counts = measurements_only(find_table(grid, notes), options, notes)
    if table.body.width == 1 and not table.has_header:
        raise InputError(
            "The file has one column only. Values need wavenumbers or names beside them."
        )
    described = geo_characteristics(grid, table)
    genes = counts or bool(described)
    orientation = options.orientation or ("columns" if genes else None)
    if orientation in (None, "long") and (layout := find_long_layout(table, options)):
        return samples_in_long_table(table, layout, options, notes)
    if orientation != "rows" and not described:
        table = with_feature_names_first(table)
    if (orientation or find_orientation(table, options, sheet_ids)) == "rows":
        return [samples_in_rows(table, options, notes)]
    parts = samples_in_columns(table, described, genes, options, notes)
    for part in parts:
        part.counts = counts
    if not described:
        precedent.keep(grid, table, parts)
    return parts


def measurement_sheet(grids: dict[str, Grid], wanted: str | None) -> str:
    """The name of the worksheet to read."""
    if "" in grids:
        return ""
    if wanted:
        names = [name for name in grids if name.lower() == wanted.lower()]
    else:
        names = [name for name, grid in grids.items() if _holds_measurements(grid)] or list(grids)
    if len(names) != 1:
        choices = names or list(grids)
        raise AmbiguousInputError(
            f"Which worksheet holds the measurements? Set sheet to one of {listed(choices)}.",
            "sheet",
            choices,
        )
    return names[0]


def _holds_measurements(grid: Grid) -> bool:
    with suppress(InputError):
        body = find_table(grid, []).body
        return bool(body.numbers.sum() > max(3, body.words.sum() / 2))
    return False
