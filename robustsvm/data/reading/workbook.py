"""Excel worksheets, as grids."""

import io
import re
import zipfile

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from robustsvm.cancel import checkpoint
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.limits import check_cells
from robustsvm.data.reading.numbers import decimal_mark
from robustsvm.errors import InputError

_XLSX, _XLS = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_XLSX, _XLS))


def read_workbook(content: bytes, decimal: str | None) -> dict[str, Grid]:
    """Every worksheet that is not empty, by name."""
    try:
        if content.startswith(_XLSX):
            _check_extent(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            "The workbook is damaged, truncated or protected by a password."
        ) from error
    grids = {sheet.name: _grid(sheet, decimal) for sheet in sheets if sheet.start is not None}
    if not grids:
        raise InputError("The workbook is empty.")
    return grids


def _check_extent(content: bytes) -> None:
    """One far-off cell makes calamine allocate the whole rectangle, so look before it does."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.filename.startswith("xl/worksheets/"):
                letters, rows = {b"A"}, {b"1"}
                for cell in _FILLED_CELL.finditer(archive.open(entry).read(entry.file_size)):
                    letters.add(cell[1])
                    rows.add(cell[2])
                check_cells(max(map(int, rows)), max(map(_column_number, letters)))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _grid(sheet: CalamineSheet, decimal: str | None) -> Grid:
    rows = []
    for row in sheet.to_python(skip_empty_area=False):
        checkpoint()
        rows.append([_as_text(cell) for cell in row])
    # Cells merged downwards, such as one patient beside her spectra, hold for each of their rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for merged in rows[top + 1 : bottom + 1]:
            merged[left : left + 1] = rows[top][left : left + 1]
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    return Grid.parse(cells, len(rows[0]), decimal or decimal_mark(cells, commas_separate=True))


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
