"""Whether the samples of a wide table are its rows or its columns."""

from collections.abc import Iterator

import numpy as np

from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_evenly_stepped, is_monotonic, is_row_count, positions
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names
from robustsvm.data.reading.wording import listed
from robustsvm.errors import AmbiguousInputError


def find_orientation(table: Table, options: Options, sheet_ids: set[str]) -> str:
    for in_rows, in_columns in _evidence(table, options, sheet_ids):
        if in_rows != in_columns:
            return "rows" if in_rows else "columns"
    raise AmbiguousInputError(
        f"Are the samples the rows ({listed(table.first_column.texts, 3)}) or the columns "
        f"({listed(table.header.texts[1:], 3)})? Set orientation to 'rows' or 'columns'.",
        "orientation",
        ("rows", "columns"),
    )


def _evidence(table: Table, options: Options, sheet_ids: set[str]) -> Iterator[tuple[bool, bool]]:
    """Pairs of (speaks for rows, speaks for columns), the most telling first."""
    top, side, body = table.header, table.first_column, table.body
    corner = Names(top.texts[:1])
    numeric = ~body.text_columns
    yield False, _names_features(corner, table)
    # A row of classes makes a row of words; a column of them does not.
    captions = Names(np.concatenate([table.captions.column_text(0), side.texts[_text_rows(table)]]))
    yield False, bool(_roles(captions, options).any())
    roles = _roles(top, options) & ~top.meaning("y")
    yield bool(roles[1:].any() or (roles[0] and not numeric[0] and not _is_axis(side))), False
    yield (
        False,
        bool((top.meaning(words.AXIS) & numeric)[:3].any() or top.meaning(words.GENE)[:2].any()),
    )
    yield _is_axis(top), _is_axis(side) and not _counts_samples(corner, side)
    yield top.are_genes, side.are_genes
    if sheet_ids:
        yield _mostly_in(side, sheet_ids), _mostly_in(top, sheet_ids)
    yield False, bool(_roles(side, options).sum() in (1, 2, 3) and len(side) > 5)
    yield bool(corner.meaning(words.SAMPLE, words.ROLE)[0]), False
    yield side.share(words.SAMPLE_ID) > 0.5, top.share(words.SAMPLE_ID) >= 0.5
    yield top.share(words.FEATURE_ID) > 0.5, side.share(words.FEATURE_ID) > 0.5
    yield (
        False,
        body.width == 2
        and bool(numeric[1])
        and (not numeric[0] or is_monotonic(body.values[:, 0])),
    )
    # Features have names, one each. Sample IDs may be absent, repeated or a mere count.
    unnamed_rows = numeric[0] and not corner.meaning(words.UNNAMED, words.IDENTIFIER)[0]
    counted_rows = is_row_count(body.values[:, 0])
    yield (
        bool(
            (unnamed_rows and table.has_header)
            or counted_rows
            or 2 * len(set(side.texts)) <= len(side)
        ),
        False,
    )
    yield _has_classes(table) or len(body) == 1, False
    yield not table.has_header and bool(numeric[0]) and not is_monotonic(body.values[:, 0]), False


def _names_features(corner: Names, table: Table) -> bool:
    """A corner such as `wavenumber` heads its column, unless the axis runs along the top."""
    if corner.meaning(words.AXIS)[0]:
        return not np.isnan(positions(table.first_column)).all() and (
            _is_axis(table.first_column) or not _is_axis(table.header)
        )
    return bool(corner.meaning(words.GENE, words.FEATURE)[0]) and not table.header.are_genes


def _text_rows(table: Table) -> np.ndarray:
    return table.body.transposed.text_columns & ~table.body.numbers.any(axis=1)


def _roles(names: Names, options: Options) -> np.ndarray:
    return names.meaning(words.ROLE) | names.among(options.roles)


def _is_axis(names: Names) -> bool:
    numbers = positions(names)
    numbers = numbers[~np.isnan(numbers)]
    return 2 * len(numbers) > len(names) and is_evenly_stepped(numbers)


def _counts_samples(corner: Names, side: Names) -> bool:
    """101, 102, 103 under `id` or `patient` are samples, however even their steps."""
    return bool(corner.meaning(words.IDENTIFIER, words.PATIENT)[0]) and side.share(r"\d+") == 1


def _mostly_in(names: Names, ids: set[str]) -> bool:
    found = sum(words.without_extension(name) in ids for name in names.texts)
    return found > 0 and 2 * found >= len(names) - 1


def _has_classes(table: Table) -> bool:
    columns = np.flatnonzero(table.body.text_columns)[:20]
    return len(table.body) < 1000 and any(
        2 * len(set(table.body.column_text(column))) <= len(table.body) for column in columns
    )
