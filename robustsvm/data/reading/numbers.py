"""Which cells are numbers, and their values. Arrow does the parsing, all cells at once."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.data.reading.options import DECIMAL_MARKS
from robustsvm.data.reading.threads import in_order
from robustsvm.data.reading.vocabulary import ABSENT_VALUE, matching
from robustsvm.data.reading.wording import quoted
from robustsvm.errors import AmbiguousInputError

Contents = NDArray[np.int8]


class Content(IntEnum):
    PAST_THE_END = 0  # of a short line
    BLANK = 1
    MISSING = 2
    WORD = 3
    NUMBER = 4


_MISSING = rf"{ABSENT_VALUE}|none|missing|n\.?[ad]\.?|-nan|[-–—]+|[.?]|#(div/0|value|num|ref)!"
_SPACERS = " '’\u00a0\u202f\u2009"
_CELLS_AT_ONCE = 1 << 17
_MOST_ROWS_OF_NAMES = 200


def pooled_array(size: int, dtype: type) -> np.ndarray:
    """Like `np.empty`, from Arrow's pool, which reuses memory where numpy asks the system anew."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


def number_pattern(mark: str) -> str:
    """A number with this decimal mark, perhaps with its thousands set apart."""
    other = "," if mark == "." else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other}{_SPACERS}]\d{{3}})+)"
    return rf"[-+−]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+−]?\d+)?"


def decimal_mark(cells: pa.Array, commas_separate: bool) -> str:
    """The mark that a sample of the cells shows, or a question if 1,234 could be read both ways."""
    picks = np.random.default_rng(0).integers(len(cells), size=5000)
    sample = pc.utf8_trim_whitespace(cells if len(cells) <= len(picks) else cells.take(picks))
    with_point, with_comma = (matching(sample, number_pattern(mark)) for mark in DECIMAL_MARKS)
    points, commas = (with_point & ~with_comma).sum(), (with_comma & ~with_point).sum()
    if points or commas:
        return "." if points >= commas else ","
    either = sample.filter(with_point & matching(sample, ".*[.,].*"))
    if len(either) == 0:
        return "."
    example = either[0].as_py()
    mark = "," if "," in example else "."
    # 1.234 beside a bare 987 is how whole numbers look with their thousands set apart.
    if mark == "," if commas_separate else matching(sample, r"[1-9]\d\d").any():
        raise AmbiguousInputError(
            f"Is the mark in {quoted(example)} a decimal mark, or does it set thousands apart? "
            "Set decimal to this file's decimal mark, '.' or ','.",
            "decimal",
            DECIMAL_MARKS,
        )
    return mark


def parse(cells: pa.Array, width: int, mark: str) -> tuple[Floats, Contents]:
    """The value (or NaN) and the content of each cell, for rows of `width` cells."""
    values = pooled_array(len(cells), np.float64).reshape(-1, width)
    if mark == ",":
        cells = _with_marks_swapped(cells)
    # The middle row and column show where the names are, which would fail the quick parse.
    name_columns = ~_are_numbers(cells.slice(len(values) // 2 * width, width))
    name_rows = np.zeros(len(values), dtype=bool)
    if not name_columns.all():
        column = np.flatnonzero(~name_columns)[(~name_columns).sum() // 2]
        top = np.arange(min(len(values), _MOST_ROWS_OF_NAMES))
        name_rows[top] = ~_are_numbers(cells.take(top * width + column))
    step = max(1, _CELLS_AT_ONCE // width)

    def parse_rows(start: int) -> Ints:
        rows = slice(start, start + step)
        names = (name_rows[rows, None] | name_columns).ravel()
        block = cells.slice(start * width, len(names))
        return start * width + np.flatnonzero(_parse_block(block, names, values[rows].reshape(-1)))

    rest = np.concatenate(list(in_order(parse_rows, range(0, len(values), step))))
    contents = np.full(values.shape, Content.NUMBER, dtype=np.int8)
    for some in np.array_split(rest, 1 + len(rest) // _CELLS_AT_ONCE):
        checkpoint()
        values.flat[some], contents.flat[some] = _parse_with_care(cells.take(some))
    return values, contents


def _with_marks_swapped(cells: pa.Array) -> pa.Array:
    _, offsets, data = cells.buffers()
    characters = np.frombuffer(data, np.uint8)
    swapped = pooled_array(len(characters), np.uint8)
    for start in range(0, len(swapped), _CELLS_AT_ONCE):  # in pieces that fit the cache
        piece = characters[start : start + _CELLS_AT_ONCE]
        is_mark = ((piece | 2) == ord(".")).view(np.uint8)  # "," and "." differ in this one bit
        np.bitwise_xor(piece, is_mark + is_mark, out=swapped[start : start + _CELLS_AT_ONCE])
    return pa.Array.from_buffers(cells.type, len(cells), [None, offsets, pa.py_buffer(swapped)])


def _are_numbers(cells: pa.Array) -> Bools:
    return matching(cells, number_pattern("."))


def _parse_block(cells: pa.Array, names: Bools, values: Floats) -> Bools:
    """Fill in the plain numbers, and tell which cells are left."""
    plain = _end_in_digit(cells) & ~names
    try:
        values[:] = _cast(cells, plain)
    except pa.ArrowInvalid:
        return np.ones(len(cells), dtype=bool)
    return ~plain | np.isinf(values)


def _end_in_digit(cells: pa.Array) -> Bools:
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    if data.size == 0:
        return np.zeros(len(cells), dtype=bool)
    last = np.frombuffer(data, np.uint8).take(bounds[1:] - 1, mode="clip")
    return (last >= ord("0")) & (last <= ord("9")) & (bounds[1:] > bounds[:-1])


def _cast(cells: pa.Array, wanted: Bools) -> Floats:
    """The values of the wanted cells; the others hold anything. No text is copied."""
    _, offsets, data = cells.buffers()
    valid = pa.py_buffer(np.packbits(wanted, bitorder="little"))
    masked = pa.Array.from_buffers(
        cells.type, len(cells), [valid, offsets[4 * cells.offset :], data]
    )
    return np.frombuffer(masked.cast(pa.float64()).buffers()[1], np.float64, len(cells))


def _parse_with_care(cells: pa.Array) -> tuple[Floats, Contents]:
    cells = pc.utf8_trim_whitespace(cells)
    numbers = _are_numbers(cells)
    digits = pc.replace_substring(cells.filter(numbers), "−", "-")
    values = np.full(len(cells), np.nan)
    values[numbers] = pc.replace_substring_regex(digits, f"[,+{_SPACERS}]", "").cast(pa.float64())
    numbers &= ~np.isinf(values)
    values[~numbers] = np.nan
    contents = np.select(
        [numbers, pc.binary_length(cells).to_numpy() == 0, matching(cells, _MISSING)],
        [Content.NUMBER, Content.BLANK, Content.MISSING],
        Content.WORD,
    )
    return values, contents
