"""A long table: one row for each sample and feature."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats, Ints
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
    numeric = np.flatnonzero(
        ~body.text_columns & ~header.meaning(words.ROLE) & body.numbers.any(axis=0)
    )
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
    layouts = []
    for allowed in (
        ids,
        described,
        described | header.meaning(words.POSITION, words.UNNAMED),
        ~about_features,
    ):
        if identity := [column for column in repeating if allowed[column]]:
            samples = _combined([codes[column] for column in identity])
            layouts.append(LongLayout(key, value, identity, samples, features))
            if _repeats(layouts[-1]).mean() < 0.2:
                return layouts[-1]
    return layouts[-1]


def _combined(codes: list[Ints]) -> Ints:
    """Number the distinct combinations, in order of appearance."""
    joint = codes[0]
    for further in codes[1:]:
        joint = pd.factorize(joint * (further.max() + 1) + further)[0]
    return joint


def _repeats(layout: LongLayout) -> np.ndarray:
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
    options.mark_seen(header)
    values = numbers_only(body.columns(np.array([layout.value])), header.texts[[layout.value]])[
        :, 0
    ]
    names = Names(body.rows(_first_rows(layout.features)).column_text(layout.key))
    options.mark_seen(names)
    key_name, value_name = (
        quoted(header.texts[c] or f"column {c + 1}") for c in (layout.key, layout.value)
    )
    notes.append(f"The features are named by {key_name}, and their values are in {value_name}.")
    annotations, ids = _describe(table, layout, notes)
    key = Names(header.texts[[layout.key]])
    genes = bool(key.meaning(words.GENE)[0]) or names.are_genes
    axis = positions(names)
    spectral = options.kind == "spectra" or (
        not options.kind
        and not genes
        and (
            key.meaning(words.AXIS)[0]
            or (not np.isnan(axis).any() and is_axis(names, axis, _pivot(layout, values)[0]))
        )
    )
    repeats = _repeats(layout)
    if repeats.any() and (repeats.mean() >= 0.2 or not (genes or spectral)):
        row = int(repeats.argmax())
        raise InputError(
            f"Row {body.place(row)[0]} gives a second value of {quoted(names.texts[layout.features[row]])} "
            f"for the sample {quoted(ids[layout.samples[row]])}. Add a column that tells the repeats apart."
        )
    wanted = ~names.among(options.ignore)
    if not spectral:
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
    if np.isnan(axis).any():
        numbers_only(body.columns(np.array([layout.key])), key.texts)
    order = np.argsort(layout.samples, kind="stable")
    spectra = (
        rows[wanted[layout.features[rows]]]
        for rows in np.split(order, np.bincount(layout.samples).cumsum()[:-1])
    )
    return [
        Part(
            values[None, rows],
            "long",
            axis[layout.features[rows]],
            ids=ids[[sample]],
            annotations={name: texts[[sample]] for name, texts in annotations.items()},
        )
        for sample, rows in enumerate(spectra)
    ]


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


def _describe(table: Table, layout: LongLayout, notes: list[str]) -> tuple[Annotations, Strings]:
    """The columns that hold one value for each sample, and the samples' IDs."""
    first = _first_rows(layout.samples)
    per_sample = table.body.rows(first)
    annotations: Annotations = {}
    varying = []
    for column, name in enumerate(table.header.texts):
        if column in (layout.key, layout.value):
            continue
        codes = table.body.column_codes(column)
        if np.array_equal(codes, codes[first][layout.samples]):
            annotate(
                annotations,
                name.lstrip("#") or f"column {column + 1}",
                per_sample.column_text(column),
            )
        else:
            varying.append(name)
    if varying:
        notes.append(f"Left out the columns that vary within a sample: {listed(varying)}.")
    identity = [per_sample.column_text(column) for column in layout.identity]
    distinct = (
        texts for texts in identity if len(set(texts)) == len(texts) and "." not in texts[0]
    )
    return annotations, next(distinct, strings(map(" ".join, zip(*identity, strict=True))))
