"""A wide table as samples: which columns are features, and which describe the samples."""

from dataclasses import replace

import numpy as np

from robustsvm.arrays import Bools, Floats
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_axis, positions
from robustsvm.data.reading.grid import Grid
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.part import Annotations, Part, annotate, are_counts
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings
from robustsvm.data.reading.wording import counted, listed, quoted
from robustsvm.errors import InputError

_MOST_ANNOTATIONS = 1000
_DESCRIPTIVE = (words.ROLE, words.IDENTIFIER, words.UNNAMED, words.BOOKKEEPING)


def samples_in_rows(table: Table, options: Options, notes: list[str]) -> Part:
    header = table.header
    if not table.has_header:
        notes.append("There is no header, so the columns are named by their position.")
        header = Names(strings(f"column {number + 1}" for number in range(len(header))))
    if len(table.captions):
        skipped = [
            next(filter(None, table.captions.row_text(row)), "")
            for row in range(len(table.captions))
        ]
        notes.append(f"Skipped rows of text above the data, which start with {listed(skipped)}.")
    part = split_columns(header, table.body, options, notes)
    return replace(part, ids=_sample_ids(part.annotations))


def split_columns(
    names: Names, body: Grid, options: Options, notes: list[str], known: str | None = None
) -> Part:
    """Samples from the rows of `body`. The layout may have `known` them for spectra or genes."""
    options.mark_seen(names)
    kept = names.among(options.keep)
    asked = names.among(options.roles) | (names.among(options.ignore) & ~kept)
    descriptive = _descriptive(names, body)
    measured = (kept | ~(body.text_columns | descriptive)) & ~asked
    axis = _axis(names, body, measured, options, known)
    genes = known == "genes" or (axis is None and names.are_genes)
    if axis is not None:
        measured = ~np.isnan(axis) & ~asked
    else:
        measured &= kept | ~_covariates(names, body, measured, genes, notes)
    empty = measured & ~body.numeric_columns & ~body.text_columns & (len(body) > 2)
    if empty.any():
        notes.append(
            f"Left out {counted(int(empty.sum()), 'feature')} without any value: "
            f"{listed(names.texts[empty])}."
        )
    features = measured & ~empty
    if not features.any():
        raise InputError("No column of measurements is left: all hold text, IDs or labels.")
    cells = body.columns(features)
    part = Part(numbers_only(cells, names.texts[features]), "rows", genes=genes)
    part.places = cells.row_starts, cells.column_starts
    if axis is None:
        part.features = names.texts[features]
    else:
        part.axis = axis[features]
    _describe(part, names, body, ~measured)
    return part


def _descriptive(names: Names, body: Grid) -> Bools:
    """The columns that are named as labels, IDs or bookkeeping."""
    found = names.meaning(*_DESCRIPTIVE) | matching(names.cells, words.ENDS_IN_ID)
    for column in np.flatnonzero(names.meaning("y")):  # a label, or a measurement like any other
        few_values = 2 * (body.column_codes(column).max() + 1) <= len(body)
        found[column] = few_values and not names.meaning("x").any()
    return found


def numbers_only(cells: Grid, names: Strings) -> Floats:
    """The values of `cells`, or a message that names the first one that is text."""
    if cells.words.any():
        row, column = (
            int(index) for index in np.unravel_index(cells.words.argmax(), cells.words.shape)
        )
        line, place = cells.place(row, column)
        others = int(cells.words.sum()) - 1
        raise InputError(
            f"Row {line}, column {place} ({quoted(names[column])}) holds "
            f"{quoted(cells.row_text(row)[column])} where a number belongs. Correct or empty that "
            f"cell{f' and {others:,} more like it' if others else ''}, or ignore "
            f"{quoted(names[column])}."
        )
    return cells.values


def _axis(
    names: Names, body: Grid, measured: Bools, options: Options, known: str | None
) -> Floats | None:
    """Each column's wavenumber (NaN beside the spectrum), or None if these are not spectra."""
    kind = options.kind or known
    if kind not in (None, "spectra"):
        return None
    axis = positions(names)
    on_axis = measured & ~np.isnan(axis)
    if kind is None:
        found = is_axis(Names(names.texts[measured]), axis[on_axis], body.columns(on_axis).values)
        return axis if found else None
    if 2 * on_axis.sum() >= measured.sum():
        return axis
    if options.kind is None:
        return None
    return np.where(measured, measured.cumsum(), np.nan)  # no wavenumbers: the points are counted


def _covariates(names: Names, body: Grid, measured: Bools, genes: bool, notes: list[str]) -> Bools:
    """Numbers that describe a sample, which stand out beside genes or beside PC1, PC2 …"""
    aside = np.zeros(len(names), dtype=bool)
    for column in np.flatnonzero(measured)[:1]:
        aside[column] = _looks_like_serial_numbers(body.values[:, column], genes)
    covariates = names.meaning(words.COVARIATE) & measured
    if genes or len(names) > 100 or names.share(words.FEATURE_ID) * len(names) > measured.sum() / 2:
        return aside | covariates | names.meaning(words.POSITION)
    if covariates.any():
        notes.append(
            f"The features include {listed(names.texts[covariates])}. "
            "Set ignore to leave out any that is not a measurement."
        )
    return aside


def _looks_like_serial_numbers(values: Floats, genes: bool) -> bool:
    steps = np.diff(values)
    rising = len(values) >= 10 and not genes and (steps > 0).all() and are_counts(values)
    return bool(rising or (len(values) >= 5 and (steps == 1).all()))


def _describe(part: Part, names: Names, body: Grid, columns: Bools) -> None:
    if (text := columns & body.text_columns).sum() > _MOST_ANNOTATIONS:
        numbers_only(body.columns(text), names.texts[text])
    for column in np.flatnonzero(columns):
        name = names.texts[column] or f"unnamed {column + 1}"
        name = annotate(part.annotations, name, body.column_text(column))
        if body.numeric_columns[column]:
            part.set_aside.append(name)


def _sample_ids(annotations: Annotations) -> Strings | None:
    """The column that is named as an ID, or else the first that tells all samples apart."""
    names = Names(strings(annotations))
    for pattern in (words.SAMPLE, words.IDENTIFIER):
        for name in names.texts[names.meaning(pattern)]:
            return annotations[name]
    candidates = names.texts[
        names.meaning(words.PATIENT, words.UNNAMED)
        | ~names.meaning(words.ROLE, words.COVARIATE, words.POSITION, words.BOOKKEEPING)
    ]
    distinct = [
        annotations[name]
        for name in candidates
        if len(set(annotations[name])) == len(annotations[name])
    ]
    return min(distinct, key=lambda texts: texts[0].isdigit(), default=None)
