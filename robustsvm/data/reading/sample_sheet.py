"""A separate table about the samples, joined by ID as text."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustsvm.arrays import Bools, Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.header import aligned_header
from robustsvm.data.reading.layouts import measurement_sheet, read_grids
from robustsvm.data.reading.part import Annotations, annotate
from robustsvm.data.reading.sources import File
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
    merit: tuple[int, ...]


def read_sheets(file: File, also_data: bool, data_sheet: str | None) -> list[Annotations]:
    """The columns of each table in the file, as text, but for that of the measurements."""
    grids = read_grids(file, ".")
    if also_data:
        del grids[measurement_sheet(grids, data_sheet)]
    sheets = [sheet for grid in grids.values() if (sheet := _columns(grid))]
    if not sheets:
        raise InputError(
            "A sample sheet needs a header, a row for each sample, and from 2 to "
            f"{_MOST_COLUMNS} columns, one of them the samples' IDs."
        )
    return sheets


def _columns(grid: Grid) -> Annotations:
    filled = grid.filled.sum(axis=1)
    comments = matching(grid.column_text(0), words.COMMENT)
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
    if join.column in join.sample_keys[~found]:
        raise InputError(
            f"The sample sheet starts with the sample {quoted(join.column)}. "
            "Add a first row that names its columns, such as sample and label."
        )
    notes.append(f"The sample sheet was joined on its column {quoted(join.column)}.")
    if not found.all():
        notes.append(
            f"Not in the sample sheet ({counted(int((~found).sum()), 'sample')}): "
            f"{listed(ids[~found], 50)}."
        )
    used = {*join.sample_keys, ""}
    if unused := [
        text
        for text, key in zip(join.sheet[join.column], join.keys, strict=True)
        if key not in used
    ]:
        notes.append(
            f"In the sample sheet but not in the data ({counted(len(unused), 'ID')}): "
            f"{listed(unused, 50)}."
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
            "No ID in the sample sheet matches the data. "
            f"The data has {listed(next(iter(keys.values())), 3)}; "
            f"the sheet starts with {listed(next(iter(sheets[0].values())), 3)}. "
            "IDs are compared as text, so 001 is not 1."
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
            "Which column of the sample sheet holds the IDs? Set metadata_id to one of "
            f"{listed(choices)}.",
            "metadata_id",
            choices,
        )
    return best


def _joins(sheet: Annotations, id_column: str | None, keys: Annotations) -> Iterator[_Join]:
    names = Names(strings(sheet))
    identifying = names.meaning(words.IDENTIFIER, words.PATIENT) | matching(
        names.cells, words.ENDS_IN_ID
    )
    tried = names.among([id_column]) if id_column else ~_match_by_chance(sheet, names, identifying)
    spellings = {name: _spellings(texts) for name, texts in keys.items()}
    for column, is_named_id in zip(names.texts[tried], identifying[tried], strict=True):
        for spelling, sheet_keys in enumerate(_spellings(sheet[column])):
            row_of = {key: row for row, key in enumerate(sheet_keys) if key}
            for name in keys:
                sample_keys = spellings[name][spelling]
                rows = np.array([row_of.get(key, -1) for key in sample_keys])
                if matched := len(set(rows.tolist()) - {-1}):
                    same_name, distinct = (
                        name.lower() == column.lower(),
                        len(row_of) == len(sheet_keys),
                    )
                    merit = matched, -spelling, same_name, int(is_named_id), distinct
                    yield _Join(sheet, column, sheet_keys, sample_keys, rows, merit)


def _match_by_chance(sheet: Annotations, names: Names, identifying: Bools) -> Bools:
    """Columns of whole numbers, such as ages or a row count, that would match numeric IDs."""
    whole = np.array([all(text.isdigit() for text in texts if text) for texts in sheet.values()])
    others = names.meaning(words.COVARIATE, words.BOOKKEEPING, words.LABEL)
    others[0] |= names.meaning(words.UNNAMED)[0] and identifying.any()
    others[1:] |= ~identifying[1:]
    return whole & others


def _spellings(texts: Strings) -> tuple[Strings, Strings]:
    """As written; and without an extension, with accents composed, as file names may lack them."""
    return texts, strings(unicodedata.normalize("NFC", without_extension(text)) for text in texts)


def _refuse_conflicts(join: _Join) -> None:
    rows = pd.DataFrame(join.sheet).set_axis(pd.Index(join.keys))
    rows = rows[rows.index.isin(set(join.sample_keys) - {""})].drop_duplicates()
    if rows.index.has_duplicates:
        repeated = rows.index[rows.index.duplicated()].unique()
        raise InputError(
            f"The sample sheet has rows that differ for the same {quoted(join.column)}: "
            f"{listed(repeated)}. Keep one row for each."
        )
