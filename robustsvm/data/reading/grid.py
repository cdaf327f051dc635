"""A rectangle of cells, each with its text, its value and its place in the file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.data.reading.numbers import Content, Contents, parse
from robustsvm.data.reading.vocabulary import Strings

Index = int | np.integer
_INVISIBLE = "\0 \t\r\n\u00a0\u202f\u200b\ufeff"


def per_row(cells: Bools) -> Ints:
    """How many are true in each row. Summing bytes is twice as fast as `count_nonzero`."""
    return cells.view(np.uint8).sum(axis=1, dtype=np.int32).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell (i, j) is `cells[row_starts[i] + column_starts[j]]`, so cutting copies no text."""

    cells: pa.Array
    file_width: int
    row_starts: Ints
    column_starts: Ints
    values: Floats
    contents: Contents

    @classmethod
    def parse(cls, cells: pa.Array, width: int, mark: str, lengths: Ints | None = None) -> "Grid":
        """From all cells, row after row. `lengths` counts each row's cells before padding."""
        values, contents = parse(cells, width, mark)
        if lengths is not None and lengths.min() < width:
            contents[np.arange(width) >= lengths[:, None]] = Content.PAST_THE_END
        return cls(cells, width, np.arange(len(values)) * width, np.arange(width), values, contents)

    def __len__(self) -> int:
        return len(self.row_starts)

    @property
    def width(self) -> int:
        return len(self.column_starts)

    @property
    def transposed(self) -> "Grid":
        return Grid(
            self.cells,
            self.file_width,
            self.column_starts,
            self.row_starts,
            self.values.T,
            self.contents.T,
        )

    @cached_property
    def filled(self) -> Bools:
        return self.contents > Content.BLANK.value

    @cached_property
    def words(self) -> Bools:
        return self.contents == Content.WORD.value

    @cached_property
    def numbers(self) -> Bools:
        return self.contents == Content.NUMBER.value

    @cached_property
    def past_the_end(self) -> Bools:
        return self.contents == Content.PAST_THE_END.value

    @cached_property
    def reached_columns(self) -> Bools:
        """The columns that at least half of the lines are long enough to have."""
        return 2 * per_row(self.past_the_end.T) <= len(self)

    @cached_property
    def text_columns(self) -> Bools:
        found = np.asarray(self.words.any(axis=0))
        found[found] = self.words[:, found].sum(axis=0) > self.numbers[:, found].sum(axis=0)
        return found

    @cached_property
    def numeric_columns(self) -> Bools:
        return self.numbers.any(axis=0) & ~self.text_columns

    def rows(self, selection: Bools | Ints) -> "Grid":
        picked = np.arange(len(self))[selection]
        is_run = len(picked) > 0 and (np.diff(picked) == 1).all()
        rows = slice(picked[0], picked[-1] + 1) if is_run else picked  # a slice copies nothing
        return replace(
            self,
            row_starts=self.row_starts[rows],
            values=self.values[rows],
            contents=self.contents[rows],
        )

    def columns(self, selection: Bools | Ints) -> "Grid":
        return self.transposed.rows(selection).transposed

    def row_text(self, row: Index) -> Strings:
        return self._trimmed(self.row_starts[row] + self.column_starts).to_numpy(
            zero_copy_only=False
        )

    def column_text(self, column: Index) -> Strings:
        return self.transposed.row_text(column)

    def column_codes(self, column: Index, any_case: bool = False) -> Ints:
        """The column's distinct texts, numbered in order of appearance."""
        cells = self._trimmed(self.row_starts + self.column_starts[column])
        return (
            (pc.utf8_lower(cells) if any_case else cells)
            .dictionary_encode()
            .indices.to_numpy()
            .astype(np.intp)
        )

    def place(self, row: int, column: int = 0) -> tuple[int, int]:
        """The cell's row and column in the file, counted from 1."""
        line, cell = divmod(int(self.row_starts[row] + self.column_starts[column]), self.file_width)
        return line + 1, cell + 1

    def _trimmed(self, positions: Ints) -> pa.Array:
        return pc.utf8_trim(self.cells.take(positions), _INVISIBLE)
