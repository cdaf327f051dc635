"""Text with separators, as a grid."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from robustsvm.arrays import Ints
from robustsvm.data.reading import limits
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.numbers import decimal_mark, number_pattern, pooled_array
from robustsvm.data.reading.threads import in_order
from robustsvm.errors import InputError

_SEPARATORS = ("\t", ";", "|", ",")
_SPACES = " "
_CHARACTERS_AT_ONCE = 1 << 19
_QUOTED_SEPARATOR = "\x01"
_NUMBER = re.compile(f"{number_pattern('.')}|{number_pattern(',')}", re.IGNORECASE)


def read_delimited(text: str, decimal: str | None) -> Grid:
    if not re.search(r"\S", text):
        raise InputError("The file is empty.")
    if "\r" in text:
        # Python's csv module ends its lines with \r\r\n on Windows.
        text = text.replace("\r\r\n" if "\r\r\n" in text[:100_000] else "\r\n", "\n")
        text = text.replace("\r", "\n")
    sample = _sample_lines(text)
    separator = _separator(sample)
    text = _unquoted(text, separator)
    if separator == _SPACES:
        text = _single_spaced(text)
    cells, lengths = _split(text if text.endswith("\n") else text + "\n", separator)
    if _QUOTED_SEPARATOR in text:
        cells = pc.replace_substring(cells, _QUOTED_SEPARATOR, separator)
    if sum(line.count(separator + " ") for line in sample) > 2 * len(sample):
        cells = pc.ascii_trim_whitespace(cells)  # padded numbers would take the slow parse
    mark = decimal or decimal_mark(cells, commas_separate=separator == ",")
    return Grid.parse(cells, int(lengths.max()), mark, lengths)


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
    if len(common) == 1:
        return common[0]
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


def _single_spaced(text: str) -> str:
    lines = text.replace("\t", " ").split("\n")
    return "\n".join(" ".join(filter(None, line.split(" "))) for line in lines)


def _split(text: str, separator: str) -> tuple[pa.Array, Ints]:
    """All cells, with short lines padded by empty ones, and the number that each line had.

    Arrow wants the cells end to end, with their offsets. Both arrays are sized for the worst case,
    which costs nothing until written to, and are filled in pieces that fit the processor's cache.
    """
    packed = pooled_array(len(text) * (1 if text.isascii() else 4), np.uint8)
    offsets = pooled_array(min(len(text), limits.MAX_CELLS) + 1, np.int32)
    offsets[0] = 0

    def cut(start: int) -> tuple[bytes, Ints, Ints]:
        """A piece without its separators, where its cells end, and which of them end a line."""
        piece = text[start : start + _CHARACTERS_AT_ONCE].encode()
        data = np.frombuffer(piece, np.uint8)
        ends = np.flatnonzero((data == ord(separator)) | (data == ord("\n")))
        lines = np.flatnonzero(data[ends] == ord("\n"))
        ends -= np.arange(len(ends))
        return piece.translate(None, f"{separator}\n".encode()), ends, lines

    line_ends, cells, size = [], 0, 0
    for kept, ends, lines in in_order(cut, range(0, len(text), _CHARACTERS_AT_ONCE)):
        limits.check_cells(1, cells + len(ends))
        limits.check_text(size + len(kept))
        line_ends.append(cells + 1 + lines)
        offsets[cells + 1 :][: len(ends)] = size + ends
        packed[size : size + len(kept)] = np.frombuffer(kept, np.uint8)
        cells, size = cells + len(ends), size + len(kept)
    lengths: Ints = np.diff(np.concatenate(line_ends), prepend=0).astype(np.intp)
    bounds = _padded(offsets[: cells + 1], lengths)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(packed[:size])]
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, buffers), lengths


def _padded(offsets: NDArray[np.int32], lengths: Ints) -> NDArray[np.int32]:
    limits.check_cells(len(lengths), int(lengths.max()))
    gaps = np.repeat(lengths.cumsum(), lengths.max() - lengths)
    return np.insert(offsets, gaps, offsets[gaps]) if len(gaps) else offsets
