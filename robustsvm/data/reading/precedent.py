"""Reading a file as the one before it was read, where the two differ only in their values.

Working out a layout costs several times more than parsing, and a folder holds thousands of files.
"""

from dataclasses import dataclass, replace

import numpy as np

from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.part import Part
from robustsvm.data.reading.table import Table


@dataclass
class Precedent:
    """The latest file of samples in columns, and what was made of it."""

    _known: tuple[Grid, Table, Part] | None = None

    def keep(self, grid: Grid, table: Table, parts: list[Part]) -> None:
        # A row of ages, say, is a row of numbers that the part holds as text.
        if len(parts) == 1 and not parts[0].set_aside:
            self._known = grid, table, parts[0]

    def follow(self, grid: Grid) -> Part | None:
        """The samples in `grid`, if it has the same names, and numbers in the same cells."""
        if self._known is None:
            return None
        known, table, part = self._known
        if part.places is None or not np.array_equal(grid.contents, known.contents):
            return None
        # Titles may differ, and so may the numbers that were left out.
        top = table.body.row_starts[0]
        rows = known.row_starts[known.row_starts >= top]
        heads = np.array([*table.header_starts, *table.captions.row_starts], np.intp)
        texts = table.body.filled & ~table.body.numbers
        text_columns = table.body.column_starts[texts.any(axis=0)]
        naming = np.unique([0, part.named_by, *text_columns])
        cells = np.concatenate(
            [np.add.outer(heads, known.column_starts).ravel(), np.add.outer(rows, naming).ravel()]
        )
        if not grid.cells.take(cells).equals(known.cells.take(cells)):
            return None
        return replace(part, values=grid.values.take(np.add.outer(*part.places)))
