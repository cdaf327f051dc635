"""Reading a file as the one before it was read, where the two differ only in their values.

Working out a layout costs several times more than parsing, and a folder holds thousands of files.
"""

from dataclasses import dataclass, replace

import numpy as np

from robustsvm.arrays import Ints
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.part import Part
from robustsvm.data.reading.table import Table


@dataclass
class Precedent:
    """The latest file of samples in columns, and what was made of it."""

    _known: tuple[Grid, Part, Ints] | None = None

    def keep(self, grid: Grid, table: Table, parts: list[Part]) -> None:
        # A row of ages, say, is a row of numbers that the part holds as text.
        if len(parts) == 1 and not parts[0].set_aside:
            self._known = grid, parts[0], _naming_cells(grid, table, parts[0])

    def follow(self, grid: Grid) -> Part | None:
        """The samples in `grid`, if it has the same names, and numbers in the same cells."""
        if self._known is None:
            return None
        known, part, names = self._known
        if part.places is None or not np.array_equal(grid.contents, known.contents):
            return None
        if not grid.cells.take(names).equals(known.cells.take(names)):
            return None
        return replace(part, values=grid.values.take(np.add.outer(*part.places)))


def _naming_cells(grid: Grid, table: Table, part: Part) -> Ints:
    """Titles are not among them, nor the numbers that were left out: both may differ."""
    rows = grid.row_starts[grid.row_starts >= table.body.row_starts[0]]
    heads = np.array([*table.header_starts, *table.captions.row_starts], np.intp)
    texts = table.body.filled & ~table.body.numbers
    naming = np.unique([0, part.named_by, *table.body.column_starts[texts.any(axis=0)]])
    return np.concatenate(
        [np.add.outer(heads, grid.column_starts).ravel(), np.add.outer(rows, naming).ravel()]
    )
