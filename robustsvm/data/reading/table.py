"""Finding the table in a grid, among titles, comments, units and totals."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robustsvm.arrays import Bools, Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.grid import Grid, per_row
from robustsvm.data.reading.header import aligned_header, header_row, is_units
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings
from robustsvm.data.reading.wording import counted, listed
from robustsvm.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """`captions` are the other full rows of text above the numbers, such as each column's class."""

    header: Names
    body: Grid
    captions: Grid
    has_header: bool
    header_starts: Ints  # of the header's row in the grid; empty if the file has none

    @cached_property
    def first_column(self) -> Names:
        return Names(self.body.column_text(0))

    def columns(self, selection: Bools | Ints) -> "Table":
        body, captions = self.body.columns(selection), self.captions.columns(selection)
        header = Names(self.header.texts[selection])
        return replace(self, header=header, body=body, captions=captions)


class _Rows:
    """What each row of a grid looks like. `numbers` and `texts` count in the `numeric` columns."""

    def __init__(self, grid: Grid) -> None:
        self.first_cells = grid.column_text(0)
        marked = matching(self.first_cells, words.COMMENT) & grid.words[:, 0]
        has_numbers = grid.numbers.any(axis=1)
        # Where no other row has numbers, the marks belong to the IDs.
        self.comments = marked & (has_numbers & ~marked)[1:].any()
        filled = per_row(grid.filled)
        self.full = 2 * filled > _usual(filled[~self.comments])
        candidates = np.flatnonzero(self.full & ~self.comments & has_numbers)
        self.numeric = grid.rows(candidates[len(candidates) // 2 :][-200:]).numeric_columns
        self.numbers = per_row(grid.numbers & self.numeric)
        self.texts = per_row(grid.words & self.numeric)
        self.data = (self.numbers > self.texts) & ~self.comments


def _usual(filled: Ints) -> int:
    """The length of the row that holds the middle cell, so that short lines count for little."""
    ordered = np.sort(filled)
    return int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2, side="right")])


def find_table(grid: Grid, notes: list[str]) -> Table:
    grid = grid.rows(np.flatnonzero(grid.filled.any(axis=1)))
    if not grid.numbers.any():
        raise InputError(
            "There are no numbers in the file: it is empty, or has only a header or text. "
            "If it is a sample sheet, give it as the metadata."
        )
    rows = _Rows(grid)
    start = _first_row_of_numbers(grid, rows)
    above = _full_rows_above(rows, start)
    header = header_row(grid, above, start, rows.numeric, rows.comments)
    is_body = _body_rows(grid, rows, header, start)
    start = int(is_body.argmax())
    captions = [
        row
        for row in range(min([*above, start if header is None else header]), start)
        if row != header and rows.full[row] and not rows.comments[row] and not is_units(grid, row)
    ]
    _note_skipped(rows.first_cells, is_body, [*captions, header], notes)
    body = grid.rows(is_body)
    names = strings([""] * grid.width) if header is None else aligned_header(grid, header, body)
    _check_lengths(body, names)
    if header is not None:
        _check_header_length(body, names, grid.past_the_end[header])
    starts = grid.row_starts[[] if header is None else [header]]
    table = Table(
        Names(names), body, grid.rows(np.array(captions, np.intp)), header is not None, starts
    )
    table = table.columns(body.filled.any(axis=0) | ((names != "") & body.reached_columns))
    return _without_summary_rows(table, notes)


def _first_row_of_numbers(grid: Grid, rows: _Rows) -> int:
    if not (rows.data & rows.full).any():
        raise InputError("No table of numbers was found: every row is mostly text.")
    start = int(np.argmax(rows.data & rows.full))
    # In a narrow table, a setting such as "Laser, 785" above the header looks like data.
    if grid.width <= 3:
        texts = np.flatnonzero(rows.full & ~grid.numbers.any(axis=1))[:200]
        corners = Names(rows.first_cells[texts])
        for row in texts[corners.meaning(words.AXIS, words.GENE, words.IDENTIFIER)][:1]:
            start = max(start, int(np.argmax(rows.data & (np.arange(len(grid)) > row))))
    return start


def _full_rows_above(rows: _Rows, start: int) -> list[int]:
    """The last run of full rows before the data."""
    full = np.flatnonzero(rows.full[:start])[-100:]
    breaks = np.flatnonzero(np.diff(full) > 1)
    return full[breaks[-1] + 1 if len(breaks) else 0 :].tolist()


def _body_rows(grid: Grid, rows: _Rows, header: int | None, start: int) -> Bools:
    # A short line with no numbers is a footnote or a subtitle.
    is_body = ~rows.comments & (rows.full | (rows.numbers > 0))
    is_body[: start if header is None else header] = False
    if header is not None:
        is_body[_copies(grid, header, rows.first_cells)] = False
    # Under the header, rows of text still describe the columns. One with nothing but NA is data.
    for row in np.flatnonzero(is_body):
        if rows.numbers[row] or not (rows.texts[row] or is_units(grid, int(row))):
            return is_body
        is_body[row] = False
    raise InputError("The file has a header but no rows of data.")


def _copies(grid: Grid, header: int, first_cells: Strings) -> list[int]:
    """The header's row, and its repeats where files were pasted one under another."""
    if not grid.words[header].any():  # a row of numbers alone may be repeated by chance
        return [header]
    cells = grid.row_text(header)
    alike = np.flatnonzero(first_cells == first_cells[header])
    alike = alike[(grid.contents[alike] == grid.contents[header]).all(axis=1)]
    return [row for row in alike if np.array_equal(grid.row_text(row), cells)]


def _note_skipped(
    first_cells: Strings, is_body: Bools, used: list[int | None], notes: list[str]
) -> None:
    skipped = [row for row in np.flatnonzero(~is_body) if row not in used]
    start = np.argmax(is_body)
    if before := len([row for row in skipped if row < start]):
        lines = counted(before, "line")
        notes.append(f"Skipped {lines} of titles, comments or units above the data.")
    if after := [first_cells[row] for row in skipped if row > start]:
        lines = counted(len(after), "line")
        notes.append(f"Skipped {lines} of comments or without values: {listed(after)}.")


def _check_lengths(body: Grid, names: Strings) -> None:
    if not body.past_the_end.any():
        return
    if (too_long := np.flatnonzero(body.filled[:, ~body.reached_columns].any(axis=1))).size:
        raise _too_long(body, too_long, "the others")
    expected = (names != "") & (body.reached_columns | (len(body) == 1))
    expected |= 2 * per_row(body.filled.T) > len(body)
    if (too_short := (body.past_the_end & expected).any(axis=1)).any():
        raise InputError(
            f"Row {body.place(int(too_short.argmax()))[0]} has fewer cells than the others. "
            "The file may be truncated, or a separator is missing."
        )


def _check_header_length(body: Grid, names: Strings, past_its_end: Bools) -> None:
    beyond = past_its_end & ~np.logical_or.accumulate(names[::-1] != "")[::-1]
    if (too_long := np.flatnonzero(body.filled[:, beyond].any(axis=1))).size:
        raise _too_long(body, too_long, "the header")


def _too_long(body: Grid, rows: Ints, compared_with: str) -> InputError:
    return InputError(
        f"Row {body.place(rows[0])[0]} has more cells than {compared_with}. "
        "Look there for a separator inside a name, or for a decimal comma."
    )


def _without_summary_rows(table: Table, notes: list[str]) -> Table:
    names = table.first_column.texts
    totals = np.zeros(len(names), dtype=bool)
    totals[-3:] = Names(names[-3:]).meaning(words.SUMMARY)
    totals[-3:] &= [np.count_nonzero(names == name) == 1 for name in names[-3:]]
    if not totals.any() or totals.all():
        return table
    notes.append(f"Left out the summary rows {listed(names[totals])}.")
    return replace(table, body=table.body.rows(~totals))
