"""A long table: one row for each sample and feature."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_axis, positions
from robustsvm.data.reading.limits import check_cells
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.part import Annotations, Part, annotate
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names, Strings, strings
from robustsvm.data.reading.wide import numbers_only
from robustsvm.data.reading.wording import listed, quoted
from robustsvm.errors import InputError

_MOST_COLUMNS = 40
# The share of rows that repeated gene symbols or stitched scans explain.
_USUAL_REPEATS = 0.2


@dataclass(frozen=True, eq=False)
class LongLayout:
    """Which columns do what, and for each row the number of its sample and of its feature."""

    key: int
    value: int
    identity: list[int]
    samples: Ints
    features: Ints


def find_long_layout(table: Table, options: Options) -> LongLayout | None:
    """The layout if the table is long: evidently, or because the options say so."""
    layout = _layout(table) if 3 <= table.body.width <= _MOST_COLUMNS else None
    if options.orientation != "long":
        return layout if layout and _is_evident(table, layout) else None
    if layout is None:
        raise InputError(
            "A long table needs a column of samples, one of wavenumbers or genes, and one of "
            "values, in that order or with names such as sample, gene and value."
        )
    return layout


def _layout(table: Table) -> LongLayout | None:
    header, body = table.header, table.body
    numeric = np.flatnonzero(body.numeric_columns & ~header.meaning(words.ROLE))
    if len(numeric) == 0:
        return None
    value = int(
        next(
            iter(np.intersect1d(numeric, np.flatnonzero(header.meaning(words.VALUE)))), numeric[-1]
        )
    )
    named = (
        c
        for kind in (*words.AXES, words.GENE, words.FEATURE)
        for c in np.flatnonzero(header.meaning(kind))
    )
    key = int(next(named, value - 1))
    if key in (value, -1):
        return None
    features = table.body.column_codes(key)
    about_features = header.meaning(words.AXIS, words.GENE, words.GENE_DETAIL, words.VALUE)
    codes = {
        column: table.body.column_codes(column)
        for column in range(body.width)
        if column not in (key, value) and not about_features[column]
    }
    repeating = [column for column in codes if 2 * (codes[column].max() + 1) <= len(body)]
    if not repeating:
        return None
    # The fewest columns that tell the samples apart: IDs, then all text, then all.
    ids = header.meaning(words.IDENTIFIER)
    described = ids | body.text_columns | header.meaning(words.ROLE, words.BOOKKEEPING)
    layouts: list[LongLayout] = []
    for allowed in (
        ids,
        described,
        described | header.meaning(words.POSITION, words.UNNAMED),
        ~about_features,
    ):
        if identity := [column for column in repeating if allowed[column]]:
            samples = _combined([codes[column] for column in identity])
            layouts.append(LongLayout(key, value, identity, samples, features))
            if not _repeats(layouts[-1]).any():
                break
    # A further column counts only if it removes most repeats, which a second value does not.
    repeats = [_repeats(layout).mean() for layout in layouts]
    return next(
        each for each, share in zip(layouts, repeats, strict=True) if share <= 2 * min(repeats)
    )


def _combined(codes: list[Ints]) -> Ints:
    """Number the distinct combinations, in order of appearance."""
    joint = codes[0]
    for further in codes[1:]:
        joint = pd.factorize(joint * (further.max() + 1) + further)[0]
    return joint


def _repeats(layout: LongLayout) -> Bools:
    """Which rows give a second value for their sample and feature."""
    return pd.Index(layout.samples * (layout.features.max() + 1) + layout.features).duplicated()


def _is_evident(table: Table, layout: LongLayout) -> bool:
    rows, samples, features = (
        len(layout.samples),
        layout.samples.max() + 1,
        layout.features.max() + 1,
    )
    key, value = (Names(table.header.texts[[column]]) for column in (layout.key, layout.value))
    identity = Names(table.header.texts[layout.identity])
    complete = rows >= 0.5 * samples * features and features > 1
    if key.meaning(words.AXIS, words.GENE, words.FEATURE)[0]:
        said = (
            value.meaning(words.VALUE)[0]
            and identity.meaning(words.IDENTIFIER, words.ROLE, words.POSITION).any()
        )
        return bool(
            (said and 2 * samples <= rows) or (complete and rows >= 1.5 * features and samples > 1)
        )
    enough = 2 if value.meaning(words.VALUE)[0] else 8
    return bool(
        samples > 1
        and features >= enough
        and rows >= 0.9 * samples * features
        and not _repeats(layout).any()
        and not key.meaning(words.ROLE, words.BOOKKEEPING)[0]
    )


def samples_in_long_table(
    table: Table, layout: LongLayout, options: Options, notes: list[str]
) -> list[Part]:
    header, body = table.header, table.body
    keys, cells = (body.columns(np.array([column])) for column in (layout.key, layout.value))
    key_name, value_name = (
        header.texts[c] or f"column {c + 1}" for c in (layout.key, layout.value)
    )
    notes.append(
        f"The features are named by {quoted(key_name)}, with values in {quoted(value_name)}."
    )
    values = numbers_only(cells, strings([value_name]))[:, 0]
    names = Names(keys.rows(_first_rows(layout.features)).column_text(0))
    options.mark_seen(header)
    options.mark_seen(names)
    key = Names(strings([key_name]))
    genes = bool(key.meaning(words.GENE)[0]) or names.are_genes
    axis = positions(names)
    spectral = options.kind == "spectra"
    if not options.kind and not genes:
        spectral = key.meaning(words.AXIS)[0] or (
            not np.isnan(axis).any() and is_axis(names, axis, _pivot(layout, values)[0])
        )
    ids, annotations = _sample_ids(table, layout), _describe(table, layout, options, notes)
    _refuse_repeats(table, layout, ids, some_are_usual=genes or spectral)
    if (unplaced := np.isnan(axis) if spectral else names.texts == "").any():
        row = int(unplaced[layout.features].argmax())
        raise InputError(
            f"Row {keys.place(row)[0]}, column {keys.place(row)[1]} holds "
            f"{quoted(keys.row_text(row)[0])} where the {quoted(key_name)} belongs."
        )
    wanted = ~names.among(options.ignore)
    if spectral:
        return _spectra(layout, axis, values, wanted, ids, annotations)
    matrix, features = _pivot(layout, values)
    kept = wanted[features]
    return [
        Part(
            matrix[:, kept],
            "long",
            None,
            names.texts[features[kept]],
            ids,
            annotations,
            genes=genes,
        )
    ]


def _refuse_repeats(table: Table, layout: LongLayout, ids: Strings, some_are_usual: bool) -> None:
    repeats = _repeats(layout)
    if repeats.mean() > (_USUAL_REPEATS if some_are_usual else 0):
        row = int(repeats.argmax())
        raise InputError(
            f"Row {table.body.place(row)[0]} gives a second value of "
            f"{quoted(table.body.row_text(row)[layout.key])} for the sample "
            f"{quoted(ids[layout.samples[row]])}. Add a column that tells the repeats apart."
        )


def _spectra(
    layout: LongLayout,
    axis: Floats,
    values: Floats,
    wanted: Bools,
    ids: Strings,
    annotations: Annotations,
) -> list[Part]:
    """A part for each sample, since each may have its own axis."""
    order = np.argsort(layout.samples, kind="stable")
    parts = []
    for sample, rows in enumerate(np.split(order, np.bincount(layout.samples).cumsum()[:-1])):
        rows = rows[wanted[layout.features[rows]]]
        own = {name: texts[[sample]] for name, texts in annotations.items()}
        part = Part(values[None, rows], "long", axis[layout.features[rows]])
        parts.append(replace(part, ids=ids[[sample]], annotations=own))
    return parts


def _first_rows(codes: Ints) -> Ints:
    return np.flatnonzero(~pd.Index(codes).duplicated())


def _pivot(layout: LongLayout, values: Floats) -> tuple[Floats, Ints]:
    """Samples in rows, and each column's feature. A repeated gene gets a column for each repeat."""
    columns = layout.features
    if _repeats(layout).any():
        occurrence = pd.Series(columns).groupby([layout.samples, columns]).cumcount().to_numpy()
        columns = _combined([columns, occurrence])
    shape = int(layout.samples.max()) + 1, int(columns.max()) + 1
    check_cells(*shape)
    matrix = np.full(shape, np.nan)
    matrix[layout.samples, columns] = values
    return matrix, layout.features[_first_rows(columns)]


def _describe(table: Table, layout: LongLayout, options: Options, notes: list[str]) -> Annotations:
    """The columns that hold one value for each sample, be it on all of its rows or only some."""
    header, body = table.header, table.body
    is_role = header.meaning(words.ROLE) | header.among(options.roles)
    annotations: Annotations = {}
    varying = []
    for column in np.setdiff1d(np.arange(body.width), [layout.key, layout.value]):
        name = header.texts[column].lstrip("#") or f"column {column + 1}"
        filled = np.flatnonzero(body.filled[:, column])
        source = _first_rows(layout.samples)
        source[layout.samples[filled[::-1]]] = filled[::-1]
        codes = body.column_codes(column, any_case=True)
        differing = filled[codes[filled] != codes[source][layout.samples[filled]]]
        if len(differing) == 0:
            annotate(annotations, name, body.rows(source).column_text(column))
        elif is_role[column]:
            raise InputError(
                f"Row {body.place(differing[0])[0]} gives its sample another {quoted(name)} than "
                f"row {body.place(source[layout.samples[differing[0]]])[0]} does."
            )
        else:
            varying.append(name)
    if varying:
        notes.append(f"Left out the columns that vary within a sample: {listed(varying)}.")
    return annotations


def _sample_ids(table: Table, layout: LongLayout) -> Strings:
    """One column that tells the samples apart, or else all the identifying ones together."""
    per_sample = table.body.rows(_first_rows(layout.samples))
    identity = [per_sample.column_text(column) for column in layout.identity]
    distinct = (
        texts for texts in identity if len(set(texts)) == len(texts) and "." not in texts[0]
    )
    return next(distinct, strings(map(" ".join, zip(*identity, strict=True))))
