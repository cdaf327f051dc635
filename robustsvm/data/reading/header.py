"""Which row is the header, and which column each of its cells names."""

import numpy as np

from robustsvm.arrays import Bools, Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_evenly_stepped, is_monotonic
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings

_KNOWN_NAMES = (words.ROLE, words.IDENTIFIER, words.AXIS, words.GENE, words.FEATURE)


def header_row(
    grid: Grid, above: list[int], start: int, numeric: Bools, comments: Bools
) -> int | None:
    """Of the rows `above` the numbers, the one that best names the `numeric` columns.

    Where none does, the first row of numbers, `start`, may be the header.
    """
    candidates = [row for row in above if not comments[row]] or [
        row for row in above[-1:] if _is_commented_header(grid, row, start)
    ]
    candidates = [row for row in candidates if not is_units(grid, row)] or candidates

    def distinct_names(row: int) -> int:
        return len(set(grid.row_text(row)[numeric]) - {""})

    def merit(row: int) -> tuple[int, bool, bool, int]:
        corner = Names(grid.row_text(row)[:1])
        known = bool(corner.meaning(*_KNOWN_NAMES, words.UNNAMED)[0])
        heads_features = bool(corner.meaning(words.AXIS, words.GENE, words.FEATURE)[0])
        return distinct_names(row), heads_features, known, -row if known else row

    best = candidates[0] if len(candidates) == 1 else max(candidates, key=merit, default=None)
    if best is not None and 2 * distinct_names(best) > numeric.sum():
        return best
    return start if _is_header_of_numbers(grid, start, numeric, alone=best is None) else best


def is_units(grid: Grid, row: int) -> bool:
    cells = grid.row_text(row)[:50]
    return any(cells) and bool(matching(cells[cells != ""], words.UNIT).mean() > 0.6)


def _columns_in_use(grid: Grid, start: int) -> Ints:
    return np.flatnonzero(grid.filled[start : start + 50].any(axis=0))


def _is_commented_header(grid: Grid, row: int, start: int) -> bool:
    cells = [cell for cell in grid.row_text(row) if cell.strip("# ")]
    is_setting = bool(cells) and ("=" in cells[0] or ":" in cells[0])
    return not is_setting and len(cells) == len(_columns_in_use(grid, start))


def _is_header_of_numbers(grid: Grid, row: int, numeric: Bools, alone: bool) -> bool:
    """Whether the first row of numbers is an axis or a row of IDs, and no sample."""
    numbers = grid.values[row, grid.numbers[row]]
    # Three or four values fall into even steps by chance, unless the steps are small.
    if is_evenly_stepped(numbers) and (
        len(numbers) >= 5 or (alone and 10 * np.ptp(numbers) < numbers.min())
    ):
        return True
    names = Names(grid.row_text(row)[grid.words[row]])
    if not alone:
        return bool(names.meaning(words.AXIS, words.GENE, words.SAMPLE).any())
    used = _columns_in_use(grid, row)
    return bool(
        names.meaning(*_KNOWN_NAMES).any()
        or not grid.filled[row, used[0]]
        or grid.past_the_end[row, used[-1]]
        or (grid.words[row] & numeric).any()
        or (len(numbers) >= 8 and is_monotonic(numbers))
    )


def aligned_header(grid: Grid, row: int, body: Grid) -> Strings:
    """The header's cells, each above the column that it names."""
    cells = grid.row_text(row)
    cells[0] = cells[0].lstrip("#% ") or (cells[0] if body.filled[:, 0].any() else "")
    named = np.flatnonzero(cells != "")
    used = np.flatnonzero(body.filled.any(axis=0) & body.reached_columns)
    if len(named) == 0 or len(used) == 0:
        return cells
    if cells[0] in ("#", "%") and len(named) == len(used) + 1:  # "# x y", split at its spaces
        named = named[1:]
    aligned = strings([""] * len(cells))
    if len(named) == len(used) and not body.reached_columns[named[-1]]:  # Renishaw doubles its tabs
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
    line_is_short = grid.past_the_end[row, used[-1]]
    if line_is_short and grid.numbers[row, named].all():
        return True
    first, second = (body.column_codes(column).max() + 1 == len(body) for column in used[:2])
    if used[-1] - named[-1] > 1 or not first:
        return False
    corner = Names(grid.row_text(row)[named[:1]])
    if line_is_short:
        return bool(
            second or not body.text_columns[used[0]] or not corner.meaning(words.IDENTIFIER)[0]
        )
    # A spreadsheet pads the line, so the names must tell.
    names_itself = corner.meaning(words.IDENTIFIER, words.GENE, words.PATIENT)[0]
    return bool(body.text_columns[used[0]] and not names_itself)
