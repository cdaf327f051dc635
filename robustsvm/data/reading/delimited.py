"""Text with separators, as a grid."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from robustsvm.data.reading import limits
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.numbers import decimal_mark, number_pattern
from robustsvm.errors import InputError

_SEPARATORS = ("\t", ";", "|", ",")
_SPACES = " "
_QUOTED_SEPARATOR = "\x1f"
_NUMBER = re.compile(f"{number_pattern('.')}|{number_pattern(',')}", re.IGNORECASE)


def read_delimited(text: str, decimal: str | None) -> Grid:
    if "\r" in text:
        text = (
            re.sub("\r+\n", "\n", text)
            if "\r\r\n" in text[:100_000]
            else text.replace("\r\n", "\n")
        )
        text = text.replace("\r", "\n")
    if not re.search(r"\S", text):
        raise InputError("The file is empty.")
    sample = _sample_lines(text)
    separator = _separator(sample)
    text = _unquoted(text, separator)
    if len(text) > limits.MAX_CELLS:  # only then can the split itself be too large
        limits.check_cells(1, text.count("\n") + (separator != _SPACES) * text.count(separator))
    rows = _split(text, separator)
    cells = rows.values
    if _QUOTED_SEPARATOR in text:
        cells = pc.replace_substring(cells, _QUOTED_SEPARATOR, separator)
    if sum(line.count(separator + " ") for line in sample) > 2 * len(sample):
        cells = pc.ascii_trim_whitespace(cells)  # padded numbers would take the slow parse
    bounds = rows.offsets.to_numpy().astype(np.intp)
    lengths = np.diff(bounds)
    width = int(lengths.max())
    limits.check_cells(len(rows), width)
    mark = decimal or decimal_mark(cells, commas_separate=separator == ",")
    if lengths.min() < width:
        past_the_end = (np.arange(width) >= lengths[:, None]).ravel()
        positions = (bounds[:-1, None] + np.arange(width)).ravel()
        cells = cells.take(pa.array(positions, mask=past_the_end)).fill_null("")
    return Grid.parse(cells, width, mark, lengths)


def _sample_lines(text: str) -> list[str]:
    """The starts of the last lines, where titles are not, with quoted text masked."""
    lines: list[str] = []
    end = len(text)
    for _ in range(2000):
        start = text.rfind("\n", 0, end) + 1
        if line := text[start : min(end, start + 600)].strip(" "):
            lines.append(re.sub('"[^"]*("|$)', "q", line))
        end = start - 1
        if start == 0 or len(lines) == 25:
            break
    return [line for line in lines if not line.startswith(("#", "!"))] or lines


def _separator(lines: list[str]) -> str:
    """The usual separator that leaves the most numbers whole; runs of spaces if there is none."""
    # Titles and footnotes are not asked, if any line has numbers.
    voters = [line for line in lines if re.search(r"\d\s*[^\w\s]*\s*$|\d[\t;|,]", line)] or lines
    size = sum(map(len, voters))
    common = [s for s in _SEPARATORS if 2 * sum(len(line) for line in voters if s in line) > size]
    if not common or (common == [","] and all(map(_has_spaced_decimal_commas, voters))):
        return _SPACES
    return max(common, key=lambda s: (_digits_kept(lines, s), _regular_lines(lines, s)))


def _has_spaced_decimal_commas(line: str) -> bool:
    cells = line.split()
    return (
        len(cells) > 1
        and all(_NUMBER.fullmatch(cell) for cell in cells if "," in cell)
        and ", " not in line
    )


def _digits_kept(lines: list[str], separator: str) -> int:
    cells = (cell.strip() for line in lines for cell in line.split(separator))
    return sum(len(cell) for cell in cells if _NUMBER.fullmatch(cell))


def _regular_lines(lines: list[str], separator: str) -> int:
    return max(Counter(line.count(separator) for line in lines if separator in line).values())


def _unquoted(text: str, separator: str) -> str:
    """Without the quotes around cells, and with the separators inside them disguised."""
    if '"' not in text:
        return text
    edge = re.escape(separator) + r"\n"
    pieces = re.split(rf'"(?<![^{edge}\t ]")((?:[^"]++|"")*+)"(?= *(?:[{edge}\t]|\Z))', text)
    if len(pieces) > 1:
        inside = "\0".join(piece.replace("\0", "") for piece in pieces[1::2])
        inside = inside.replace('""', '"').replace("\n", " ").replace(separator, _QUOTED_SEPARATOR)
        # Between spaces, an empty cell must leave a trace.
        empty = _QUOTED_SEPARATOR if separator == _SPACES else ""
        pieces[1::2] = [piece or empty for piece in inside.split("\0")]
    return "".join(pieces)


def _split(text: str, separator: str) -> pa.Array:
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
    if text.endswith("\n"):
        lines = lines[:-1]
    if separator == _SPACES:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    return pc.split_pattern(lines, separator)
