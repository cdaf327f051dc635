"""A separate table about the samples, joined by ID as text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustsvm.arrays import Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.layouts import read_grids
from robustsvm.data.reading.part import Annotations, annotate
from robustsvm.data.reading.sources import File
from robustsvm.data.reading.table import COMMENT, aligned_header
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings, without_extension
from robustsvm.data.reading.wording import counted, listed, quoted
from robustsvm.errors import AmbiguousInputError, InputError

_MOST_COLUMNS = 500


@dataclass(frozen=True, eq=False)
class _Join:
    """One way to join: `rows` holds the sheet's row for each sample, or -1."""

    sheet: Annotations
    column: str
    keys: Strings
    sample_keys: Strings
    rows: Ints
    merit: tuple[int, int, bool, bool]


def read_sheets(file: File) -> list[Annotations]:
    """The columns of each table in the file, as text."""
    sheets = [sheet for grid in read_grids(file, ".").values() if (sheet := _columns(grid))]
    if not sheets:
        raise InputError(
            "A sample sheet needs a header, a row for each sample, and from 2 to "
            f"{_MOST_COLUMNS} columns, one of them the samples' IDs."
        )
    return sheets


def _columns(grid: Grid) -> Annotations:
    filled = grid.filled.sum(axis=1)
    comments = matching(grid.column_text(0), COMMENT)
    rows = np.flatnonzero(filled > 0)
    if len(rows) < 2 or not 2 <= filled.max() <= _MOST_COLUMNS:
        return {}
    # The header may lack its corner, as R's does; a title has one cell, and a comment a mark.
    usual = int(np.median(filled[filled > 1]))
    one_named = (
        usual == 2
        and filled[rows[0]] == 1
        and Names(grid.row_text(rows[0])).meaning(words.ROLE).any()
    )
    full = rows[filled[rows] >= (1 if one_named else max(2, usual - 1))]
    plain = full[~comments[full]]
    header = plain[0] if len(plain) else full[0]
    for row in full[full < header][-1:]:
        if (
            filled[row] == filled[header]
            and not Names(grid.row_text(header)).meaning(words.ROLE, words.IDENTIFIER).any()
        ):
            header = row
    body = grid.rows(rows[(rows > header) & ~(comments[rows] & (filled[rows] < usual))])
    sheet: Annotations = {}
    for column, name in enumerate(aligned_header(grid, header, body) if len(body) else []):
        if body.filled[:, column].any():
            annotate(sheet, name or f"unnamed {column + 1}", body.column_text(column))
    return sheet


def possible_ids(sheets: list[Annotations]) -> set[str]:
    """The texts of the columns that could be IDs, which show where the data has its samples."""
    columns = (texts for sheet in sheets for texts in sheet.values())
    return {
        without_extension(text)
        for texts in columns
        if 2 * len(set(texts)) > len(texts)
        for text in texts
    }


def join_sheet(
    sheets: list[Annotations],
    id_column: str | None,
    ids: Strings,
    keys: Annotations,
    notes: list[str],
) -> Annotations:
    """The sheet's columns in the samples' order. `keys` are the texts that may identify them."""
    join = _best_join(sheets, id_column, keys)
    _refuse_conflicts(join)
    found = join.rows >= 0
    notes.append(f"The sample sheet was joined on its column {quoted(join.column)}.")
    if not found.all():
        notes.append(
            f"Not in the sample sheet ({counted(int((~found).sum()), 'sample')}): {listed(ids[~found], 50)}."
        )
    used = {*join.sample_keys, ""}
    if unused := [
        text
        for text, key in zip(join.sheet[join.column], join.keys, strict=True)
        if key not in used
    ]:
        notes.append(
            f"In the sample sheet but not in the data ({counted(len(unused), 'ID')}): {listed(unused, 50)}."
        )
    return {name: np.where(found, texts[join.rows], "") for name, texts in join.sheet.items()}


def _best_join(sheets: list[Annotations], id_column: str | None, keys: Annotations) -> _Join:
    if id_column and not any(Names(strings(sheet)).among([id_column]).any() for sheet in sheets):
        raise InputError(
            f"The sample sheet has no column {quoted(id_column)}. It has {listed(sheets[0], 30)}."
        )
    joins = [join for sheet in sheets for join in _joins(sheet, id_column, keys)]
    if not joins:
        raise InputError(
            f"No ID in the sample sheet matches the data. The data has {listed(next(iter(keys.values())), 3)}; "
            f"the sheet starts with {listed(next(iter(sheets[0].values())), 3)}. IDs are compared as text, so 001 is not 1."
        )
    best = max(joins, key=lambda join: join.merit)
    rivals = {
        join.column
        for join in joins
        if join.merit == best.merit
        and join.sheet is best.sheet
        and not np.array_equal(join.rows, best.rows)
    }
    if len(choices := sorted({best.column, *rivals})) > 1:
        raise AmbiguousInputError(
            f"Which column of the sample sheet holds the IDs? Set metadata_id to one of {listed(choices)}.",
            "metadata_id",
            choices,
        )
    return best


def _joins(sheet: Annotations, id_column: str | None, keys: Annotations) -> Iterator[_Join]:
    names = Names(strings(sheet))
    identifying = names.meaning(words.IDENTIFIER, words.PATIENT) | matching(
        names.cells, words.ENDS_IN_ID
    )
    # Small numbers, as in an age or a row count, match numeric IDs by chance.
    by_chance = names.meaning(words.COVARIATE, words.BOOKKEEPING, words.LABEL)
    by_chance |= (
        names.meaning(words.UNNAMED)
        & identifying.any()
        & [texts[0].isdigit() for texts in sheet.values()]
    )
    spellings = {name: _spellings(texts) for name, texts in keys.items()}
    for place, (column, texts) in enumerate(sheet.items()):
        numeric = all(text.isdigit() for text in texts if text)
        unlikely = numeric and (by_chance[place] or not (identifying[place] or place == 0))
        if column.lower() != id_column.lower() if id_column else unlikely:
            continue
        for spelling, sheet_keys in enumerate(_spellings(texts)):
            row_of = {key: row for row, key in enumerate(sheet_keys) if key}
            for name in keys:
                sample_keys = spellings[name][spelling]
                rows = np.array([row_of.get(key, -1) for key in sample_keys])
                if matched := len(set(rows.tolist()) - {-1}):
                    merit = (
                        matched,
                        -spelling,
                        name.lower() == column.lower(),
                        bool(identifying[place]),
                    )
                    yield _Join(sheet, column, sheet_keys, sample_keys, rows, merit)


def _spellings(texts: Strings) -> tuple[Strings, Strings]:
    return texts, strings(map(without_extension, texts))


def _refuse_conflicts(join: _Join) -> None:
    rows = pd.DataFrame(join.sheet).set_axis(pd.Index(join.keys))
    rows = rows[rows.index.isin(set(join.sample_keys) - {""})].drop_duplicates()
    if rows.index.has_duplicates:
        repeated = rows.index[rows.index.duplicated()].unique()
        raise InputError(
            f"The sample sheet has rows that differ for the same {quoted(join.column)}: {listed(repeated)}. Keep one row for each."
        )
