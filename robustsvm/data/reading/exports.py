"""What particular programs add to a table of measurements."""

from dataclasses import dataclass, replace

import numpy as np

from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.part import Annotations, annotate
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names, matching, strings
from robustsvm.data.reading.wording import listed

STRANDS = ("unstranded", "forward", "reverse")


@dataclass(frozen=True)
class _Export:
    """A table with a `signature` column has one measurement, and others derived from it."""

    program: str
    signature: str
    measurement: str
    counts: bool


_EXPORTS = (
    _Export("B&W Tek", r"darksubtracted\d*", r"darksubtracted\d*", counts=False),
    _Export("B&W Tek", r"rawdata\d+", r"rawdata\d+", counts=False),
    _Export("STAR", "strandedfirst|reverse", "unstranded", counts=True),
    _Export("RSEM", "expectedcount", "expectedcount", counts=True),
    _Export("Salmon", "effectivelength", "numreads", counts=True),
    _Export("kallisto", "efflength", "estcounts", counts=True),
)
_ANY_MEASUREMENT = "|".join(export.measurement for export in _EXPORTS)


def measurements_only(table: Table, options: Options, notes: list[str]) -> tuple[Table, bool]:
    """Without summary rows and derived columns, and whether the program is a read counter."""
    summary = matching(table.first_column.cells, words.COUNTER_SUMMARY)
    counts = bool(
        summary.sum() > 1
        or any(name.startswith("__") for name in table.first_column.texts[summary])
    )
    counts = counts and len(set(table.first_column.texts[summary])) == summary.sum() < len(summary)
    if counts:
        names = table.first_column.texts[summary]
        notes.append(f"Left out the read counter's summary rows: {listed(names)}.")
        table = replace(table, body=table.body.rows(~summary))
        if not table.has_header and table.body.width == 4 and "N_unmapped" in names:
            table = replace(table, header=Names(strings(["gene", *STRANDS])), has_header=True)
    if not table.header.meaning(_ANY_MEASUREMENT).any():
        return table, counts
    for export in _EXPORTS:
        measured = table.header.meaning(export.measurement)
        if measured.any() and table.header.meaning(export.signature).any():
            naming = table.header.meaning(words.AXIS) | table.body.text_columns
            naming[0] = True
            if (chosen := table.header.among(options.keep)).any():
                measured = chosen
            notes.append(
                f"Of the {export.program} columns, {listed(table.header.texts[measured])} was "
                "read. "
                f"Set keep to read another: {listed(table.header.texts[~measured & ~naming])}."
            )
            options.mark_seen(table.header)
            return table.columns(naming | measured), export.counts
    return table, counts


def geo_characteristics(grid: Grid, table: Table) -> Annotations:
    """What the `!Sample_` lines of a GEO series matrix say about each column of `table`."""
    above = grid.rows(grid.row_starts < table.body.row_starts[0])
    keys = above.column_text(0)
    above = above.columns(table.body.column_starts)
    fields: Annotations = {}
    characteristics: Annotations = {}
    for row in np.flatnonzero(
        matching(keys, "!Sample_(title|source_name|description|characteristics).*")
    ):
        cells = above.row_text(row)
        name = keys[row].removeprefix("!Sample_").removesuffix("_ch1")
        if not name.startswith("characteristics") or not any(":" in cell for cell in cells):
            annotate(fields, name, cells)
            continue
        # A sample that lacks one characteristic has its others on different lines.
        for column, cell in enumerate(cells):
            key, colon, value = cell.partition(":")
            if colon:
                texts = characteristics.setdefault(key.strip(), strings([""] * len(cells)))
                texts[column] = value.strip()
    return fields | characteristics
