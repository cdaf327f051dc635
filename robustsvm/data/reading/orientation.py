"""Whether the samples of a wide table are its rows or its columns."""

from collections.abc import Iterator

import numpy as np

from robustsvm.arrays import Bools
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_evenly_stepped, is_monotonic, is_row_count, positions
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names, Strings
from robustsvm.data.reading.wording import listed
from robustsvm.errors import AmbiguousInputError


def with_feature_names_first(table: Table) -> Table:
    """Move a column of genes or wavenumbers to the front, if measurements stand before it."""
    naming = table.header.meaning(words.AXIS, words.GENE)
    if not naming.any() or naming[:2].any() or table.header.meaning(words.ROLE, words.SAMPLE).any():
        return table
    column = int(naming.argmax())
    if 2 * table.body.column_codes(column).max() < len(table.body):
        return table
    return table.columns(np.argsort(~naming, kind="stable"))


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
    top, side = table.header, table.first_column
    corner = Names(top.texts[:1])
    numeric = ~table.body.text_columns
    yield False, _names_features(corner, table)
    yield False, _has_role_in_a_row_of_text(table, options)
    roles = _roles(top, options)
    yield bool(roles[1:].any()), bool(roles[0] and _repeats(top.texts[1:]))
    yield bool(roles[0] and not numeric[0] and not _is_axis(side) and not side.are_genes), False
    yield (
        False,
        bool((top.meaning(words.AXIS) & numeric)[:3].any() or top.meaning(words.GENE)[:2].any()),
    )
    yield _is_axis(top), _has_axis_down_the_side(corner, table)
    yield top.are_genes, side.are_genes
    if sheet_ids:
        yield _mostly_in(side, sheet_ids), _mostly_in(top, sheet_ids)
    yield False, 1 <= _roles(side, options).sum() <= 3 and not _repeats(side.texts)
    yield bool(corner.meaning(words.SAMPLE)[0] or roles[0]), False
    yield side.share(words.SAMPLE_ID) > 0.5, top.share(words.SAMPLE_ID) >= 0.5
    yield top.share(words.FEATURE_ID) > 0.5, side.share(words.FEATURE_ID) > 0.5
    yield False, _is_one_series(table)
    yield _rows_cannot_be_features(corner, table), False


def _is_one_series(table: Table) -> bool:
    """Two columns: names or rising positions, and their values."""
    body = table.body
    if body.width != 2 or body.text_columns[1]:
        return False
    return bool(body.text_columns[0] or not table.has_header or is_monotonic(body.values[:, 0]))


def _rows_cannot_be_features(corner: Names, table: Table) -> bool:
    """Features have names, one each. Sample IDs may be absent, repeated or a mere count."""
    body, first = table.body, table.body.values[:, 0]
    names_or_positions = body.text_columns[0] or (len(body) > 4 and is_monotonic(first))
    measured = not names_or_positions and not corner.meaning(words.UNNAMED, words.IDENTIFIER)[0]
    if len(body) == 1 or is_row_count(first) or _repeats(table.first_column.texts):
        return True
    return bool(
        measured or (not table.has_header and not names_or_positions) or _has_classes(table)
    )


def _repeats(texts: Strings) -> bool:
    return 2 * len(set(texts)) <= len(texts)


def _names_features(corner: Names, table: Table) -> bool:
    """A corner such as `wavenumber` heads its column, unless the axis runs along the top."""
    if corner.meaning(words.AXIS)[0]:
        return not _is_axis(table.header) or _is_axis(table.first_column)
    return bool(corner.meaning(words.GENE, words.FEATURE)[0]) and not table.header.are_genes


def _has_role_in_a_row_of_text(table: Table, options: Options) -> bool:
    in_body = table.first_column.texts[~table.body.numbers.any(axis=1)]
    names = Names(np.concatenate([table.captions.column_text(0), in_body]))
    return bool(_roles(names, options).any())


def _roles(names: Names, options: Options) -> Bools:
    return names.meaning(words.ROLE) | names.among(options.roles)


def _is_axis(names: Names) -> bool:
    numbers = positions(names)
    numbers = numbers[~np.isnan(numbers)]
    return 2 * len(numbers) > len(names) and is_evenly_stepped(numbers)


def _has_axis_down_the_side(corner: Names, table: Table) -> bool:
    side = table.first_column
    # 101, 102, 103 under `id` are samples, and a few even steps under another name may be doses.
    if corner.meaning(words.IDENTIFIER, words.PATIENT)[0]:
        return side.share(r"\d+") < 1 and _is_axis(side)
    return (len(side) >= 30 or corner.meaning(words.UNNAMED, words.ROLE, "x")[0]) and _is_axis(side)


def _mostly_in(names: Names, ids: set[str]) -> bool:
    found = sum(words.without_extension(name) in ids for name in names.texts)
    return found > 0 and 2 * found >= len(names) - 1


def _has_classes(table: Table) -> bool:
    """A column of a few repeated words; beside thousands of rows it may be the genes' type."""
    columns = np.flatnonzero(table.body.text_columns)[:20]
    return len(table.body) < 1000 and any(_repeats(table.body.column_text(c)) for c in columns)
