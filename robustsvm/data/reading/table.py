"""Finding the table in a grid: its header and its rows, among titles, comments and units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robustsvm.arrays import Bools, Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_evenly_stepped, is_monotonic
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.numbers import Content
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings
from robustsvm.data.reading.wording import counted, listed
from robustsvm.errors import InputError

COMMENT = "(#|!|//|%).*"
_KNOWN_NAMES = (words.ROLE, words.IDENTIFIER, words.AXIS, words.GENE, words.FEATURE)


@dataclass(frozen=True, eq=False)
class Table:
    """`captions` are the other full rows above the numbers, such as each column's class."""

    header: Names
    body: Grid
    captions: Grid
    has_header: bool

    @cached_property
    def first_column(self) -> Names:
        return Names(self.body.column_text(0))

    def columns(self, selection: Bools | Ints) -> "Table":
        header = Names(self.header.texts[selection])
        return Table(
            header, self.body.columns(selection), self.captions.columns(selection), self.has_header
        )


def find_table(grid: Grid, notes: list[str]) -> Table:
    grid = grid.rows(grid.filled.any(axis=1))
    if not grid.numbers.any():
        raise InputError(
            "There are no numbers in the file: it is empty, or has only a header or text. "
            "If it is a sample sheet, give it as the metadata."
        )
    first_cells = grid.column_text(0)
    comments = _comments(grid, first_cells)
    filled = np.count_nonzero(grid.filled, axis=1)
    full = 2 * filled > _usual(filled[~comments])
    numeric = _numeric_columns(grid, full & ~comments)
    numbers, texts = (
        np.count_nonzero(cells & numeric, axis=1) for cells in (grid.numbers, grid.words)
    )
    start = _first_data_row(grid, (numbers > texts) & ~comments, full, first_cells)
    above = _full_rows_above(full, start)
    header = _header_row(grid, above, start, numeric, comments)
    # Below the start, a line with nothing where the numbers go is a footnote or a subtitle.
    is_body = (np.arange(len(grid)) >= start) & ~comments & (full | (numbers > 0))
    if header is not None:
        is_body[_copies(grid, header, first_cells)] = False
    if not is_body.any():
        raise InputError("The file has a header but no rows of data.")
    captions = [
        row for row in above if row != header and not comments[row] and not _is_units(grid, row)
    ]
    _note_skipped(first_cells, is_body, [*captions, header], notes)
    body = grid.rows(is_body)
    names = strings([""] * grid.width) if header is None else aligned_header(grid, header, body)
    table = Table(
        Names(names), body, grid.rows(np.array(captions, dtype=np.intp)), header is not None
    )
    _check_header_reach(names, body)
    table = table.columns(body.filled.any(axis=0) | ((names != "") & _reached(body)))
    _check_lengths(table)
    return _without_summary_rows(table, notes)


def _comments(grid: Grid, first_cells: Strings) -> Bools:
    marked = matching(first_cells, COMMENT) & grid.words[:, 0]
    # Where no other row has numbers, the marks belong to IDs such as #1.
    return marked & (grid.numbers.any(axis=1) & ~marked)[1:].any()


def _usual(filled: Ints) -> int:
    """The length of the row that holds the middle cell, so that short lines count for little."""
    ordered = np.sort(filled)
    return int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2, side="right")])


def _numeric_columns(grid: Grid, candidates: Bools) -> Bools:
    rows = np.flatnonzero(candidates & grid.numbers.any(axis=1))
    lower = grid.rows(rows[len(rows) // 2 :][-200:])
    return lower.numbers.any(axis=0) & ~lower.text_columns


def _first_data_row(grid: Grid, is_data: Bools, full: Bools, first_cells: Strings) -> int:
    if not (is_data & full).any():
        raise InputError("No table of numbers was found: every row is mostly text.")
    start = int(np.argmax(is_data & full))
    # In a narrow table, a setting such as "Laser, 785" above the header looks like data.
    if grid.width <= 3:
        opening = Names(first_cells[:200]).meaning(words.AXIS, words.GENE, words.IDENTIFIER)
        for row in np.flatnonzero(opening & (full & ~grid.numbers.any(axis=1))[:200])[:1]:
            start = max(start, int(np.argmax(is_data & (np.arange(len(grid)) > row))))
    # A first sample with most of its values missing is short, but still a sample.
    while (
        start > 1
        and not full[start - 1]
        and full[: start - 1].any()
        and _is_sparse_row(grid, start - 1, is_data)
    ):
        start -= 1
    return start


def _is_sparse_row(grid: Grid, row: int, is_data: Bools) -> bool:
    return bool(is_data[row] and grid.contents[row, -1] != Content.PAST_THE_END)


def _full_rows_above(full: Bools, start: int) -> list[int]:
    """The last run of full rows before the data."""
    rows = np.flatnonzero(full[:start])[-100:]
    breaks = np.flatnonzero(np.diff(rows) > 1)
    return rows[breaks[-1] + 1 if len(breaks) else 0 :].tolist()


def _header_row(
    grid: Grid, above: list[int], start: int, numeric: Bools, comments: Bools
) -> int | None:
    """Of the rows above the data, the one that best names the columns; or a row of numbers."""
    candidates = [row for row in above if not comments[row]] or [
        row for row in above[-1:] if _is_commented_header(grid, row, start)
    ]
    candidates = [row for row in candidates if not _is_units(grid, row)] or candidates

    def merit(row: int) -> tuple[int, bool, int]:
        cells = grid.row_text(row)
        return len(set(cells[numeric]) - {""}), not Names(cells[:1]).meaning(words.ROLE)[0], row

    best = max(candidates, key=merit, default=None) if len(candidates) != 1 else candidates[0]
    if best is not None and 2 * len(set(grid.row_text(best)[numeric]) - {""}) > numeric.sum():
        return best
    return start if _is_header_of_numbers(grid, start, numeric, alone=best is None) else best


def _is_commented_header(grid: Grid, row: int, start: int) -> bool:
    cells = [cell for cell in grid.row_text(row) if cell.strip("# ")]
    is_setting = bool(cells) and ("=" in cells[0] or ":" in cells[0])
    return not is_setting and len(cells) == grid.filled[start:][:50].any(axis=0).sum()


def _is_units(grid: Grid, row: int) -> bool:
    cells = grid.row_text(row)[:50]
    return bool(matching(cells[cells != ""], words.UNIT).mean() > 0.6) if any(cells) else False


def _is_header_of_numbers(grid: Grid, row: int, numeric: Bools, alone: bool) -> bool:
    """Whether the first row of numbers is an axis or a row of IDs, and no sample."""
    numbers = grid.values[row, grid.numbers[row]]
    if is_evenly_stepped(numbers) and len(numbers) >= 5:
        return True
    known = Names(grid.row_text(row)[grid.words[row]])
    if not alone:
        return bool(known.meaning(words.AXIS, words.GENE, words.SAMPLE).any())
    used = np.flatnonzero(grid.filled[row:][:50].any(axis=0))
    return bool(
        known.meaning(*_KNOWN_NAMES).any()
        or not grid.filled[row, used[0]]
        or grid.contents[row, used[-1]] == Content.PAST_THE_END
        or (grid.words[row] & numeric).any()
        or (len(numbers) >= 8 and is_monotonic(numbers))
    )


def _copies(grid: Grid, header: int, first_cells: Strings) -> list[int]:
    """The header's row, and its repeats where files were pasted one under another."""
    cells = grid.row_text(header)
    alike = np.flatnonzero(first_cells == first_cells[header])
    alike = alike[(grid.contents[alike] == grid.contents[header]).all(axis=1)]
    return [
        row for row in alike[:1000] if row == header or np.array_equal(grid.row_text(row), cells)
    ]


def _note_skipped(
    first_cells: Strings, is_body: Bools, used: list[int | None], notes: list[str]
) -> None:
    skipped = [row for row in np.flatnonzero(~is_body) if row not in used]
    start = np.argmax(is_body)
    if before := sum(row < start for row in skipped):
        notes.append(
            f"Skipped {counted(before, 'line')} of titles, comments or units above the data."
        )
    if after := [first_cells[row] for row in skipped if row > start]:
        notes.append(
            f"Skipped {counted(len(after), 'line')} of comments or without values: {listed(after)}."
        )


def aligned_header(grid: Grid, row: int, body: Grid) -> Strings:
    """The header's cells, each above the column that it names."""
    cells = grid.row_text(row)
    cells[0] = cells[0].lstrip("#% ") or (cells[0] if body.filled[:, 0].any() else "")
    named, used = (
        np.flatnonzero(cells != ""),
        np.flatnonzero(body.filled.any(axis=0) & _reached(body)),
    )
    aligned = strings([""] * len(cells))
    if len(named) == 0 or len(used) == 0:
        return cells
    if cells[0] in ("#", "%") and len(named) == len(used) + 1:  # "# x y", split at its spaces
        named = named[1:]
    if len(named) == len(used) and not _reached(body)[named[-1]]:  # Renishaw doubles its tabs
        aligned[used] = cells[named]
    elif (
        named[0] == used[0] and named[-1] < used[-1] and _lacks_corner(grid, row, body, named, used)
    ):
        aligned[named + used[-1] - named[-1]] = cells[named]
    else:
        return cells
    return aligned


def _lacks_corner(grid: Grid, row: int, body: Grid, named: Ints, used: Ints) -> bool:
    """Whether a short header leaves out the first columns, as R's does for its row names."""
    if grid.contents[row, used[-1]] == Content.PAST_THE_END and grid.numbers[row, named].all():
        return True
    row_names = body.column_text(used[0])
    if used[-1] - named[-1] > 1 or len(set(row_names)) < len(row_names):
        return False
    if grid.contents[row, used[-1]] == Content.PAST_THE_END:
        return True
    # A spreadsheet pads the line, so the names must tell.
    corner = Names(grid.row_text(row)[named[:1]])
    return (
        bool(body.text_columns[used[0]])
        and not corner.meaning(words.IDENTIFIER, words.GENE, words.PATIENT)[0]
    )


def _reached(body: Grid) -> Bools:
    """The columns that at least half of the lines are long enough to have."""
    return 2 * np.count_nonzero(body.contents, axis=0) >= len(body)


def _check_header_reach(names: Strings, body: Grid) -> None:
    if len(body) == 1 and (names[~_reached(body)] != "").any():
        raise InputError("The only row has fewer cells than the header. The file may be truncated.")


def _check_lengths(table: Table) -> None:
    body = table.body
    reached = _reached(body)
    expected = reached & ((table.header.texts != "") | (2 * body.filled.sum(axis=0) > len(body)))
    too_long = body.filled[:, ~reached].any(axis=1)
    too_short = ((body.contents == Content.PAST_THE_END.value) & expected).any(axis=1)
    if too_long.any():
        raise InputError(
            f"Row {body.place(int(too_long.argmax()))[0]} has more cells than the others. "
            "Look there for a separator inside a name, or for a decimal comma."
        )
    if too_short.any():
        raise InputError(
            f"Row {body.place(int(too_short.argmax()))[0]} has fewer cells than the others. "
            "The file may be truncated, or a separator is missing."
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
