"""A table with a sample in each column, and a gene or a wavenumber in each row."""

from dataclasses import replace

import numpy as np

from robustsvm.arrays import Bools
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.axis import is_row_count
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.part import Annotations, Part, annotate
from robustsvm.data.reading.table import Table
from robustsvm.data.reading.vocabulary import Names, matching, strings, without_extension
from robustsvm.data.reading.wide import numbers_only, split_columns
from robustsvm.data.reading.wording import counted, listed
from robustsvm.errors import InputError

_NOT_SAMPLES = (words.AXIS, words.GENE, words.FEATURE, words.GENE_DETAIL, words.SUMMARY)


def samples_in_columns(
    table: Table, described: Annotations, genes: bool, options: Options, notes: list[str]
) -> list[Part]:
    """`described` holds texts about each column. Each repeat of the axis column starts a part."""
    options.mark_seen(table.header)
    key = _naming_column(table, options)
    starts = [0]
    if Names(table.header.texts[[key]]).meaning(words.AXIS)[0]:
        starts += np.flatnonzero(table.header.texts == table.header.texts[key])[1:].tolist()
    if len(starts) == 1:
        return [_part(table, key, described, genes, options, notes)]
    return [
        _part(
            table.columns(np.arange(start, end)),
            key if start == 0 else 0,
            {},
            genes,
            options,
            notes,
        )
        for start, end in zip(starts, [*starts[1:], table.body.width], strict=True)
    ]


def _naming_column(table: Table, options: Options) -> int:
    header, body = table.header, table.body
    allowed = ~header.among(options.ignore) & body.filled.any(axis=0)
    preferred = [*map(header.meaning, words.AXES), header.meaning(words.GENE, words.FEATURE)]
    if is_row_count(body.values[:, 0]):
        preferred.append(body.text_columns)
    elif body.text_columns[0] and header.texts[0] == "" and allowed[0]:
        return 0
    return int(
        next((kind & allowed for kind in preferred if (kind & allowed).any()), allowed).argmax()
    )


def _sample_columns(table: Table, key: int, options: Options, notes: list[str]) -> Bools:
    header, body = table.header, table.body
    others = (
        header.meaning(*_NOT_SAMPLES) | header.among(options.ignore) | ~body.numbers.any(axis=0)
    )
    others |= body.text_columns | (np.arange(body.width) < key)
    samples = ~others | header.among(options.keep)
    samples[key] = others[key] = False
    if not samples.any():
        raise InputError("No column of measurements was found beside the names of the features.")
    if (others := others & ~samples).any():
        notes.append(
            f"These columns are not samples and were left out: {listed(header.texts[others])}."
        )
    return samples


def _part(
    table: Table, key: int, described: Annotations, genes: bool, options: Options, notes: list[str]
) -> Part:
    samples = _sample_columns(table, key, options, notes)
    names = table.first_column if key == 0 else Names(table.body.column_text(key))
    body = table.body.columns(samples)
    if (nameless := matching(names.cells, f"{words.ABSENT_VALUE}|-+")).any():
        notes.append(f"Left out {counted(int(nameless.sum()), 'row')} with no wavenumber or name.")
        names, body = Names(names.texts[~nameless]), body.rows(~nameless)
    corner = Names(table.header.texts[[key]])
    known = None
    if genes or corner.meaning(words.GENE)[0]:
        known = "genes"
    elif corner.meaning(words.AXIS)[0]:
        known = "spectra"
    part = split_columns(names, body.transposed, options, notes, known)
    _refuse_stray_positions(part, table, key)
    annotations: Annotations = {}
    headers = table.header.texts[samples]
    if table.has_header and not (len(headers) == 1 and Names(headers).meaning(words.VALUE)[0]):
        is_role = corner.meaning(words.ROLE)[0] or corner.among(options.roles)[0]
        annotations[corner.texts[0] if is_role else "sample"] = headers
        if len(headers) > 1 and not is_role and all(headers):
            short = strings(map(without_extension, headers))
            part.ids = short if len(set(short)) == len(set(headers)) else headers
    for row in range(len(table.captions)):
        cells = table.captions.row_text(row)
        annotate(annotations, cells[key] or f"header row {row + 2}", cells[samples])
    for name, texts in described.items():
        annotate(annotations, name, texts[samples])
    for name, texts in part.annotations.items():
        annotate(annotations, name, texts)
    named_by = int(table.body.column_starts[key])
    return replace(part, orientation="columns", annotations=annotations, named_by=named_by)


def _refuse_stray_positions(part: Part, table: Table, key: int) -> None:
    """A mistyped wavenumber in the midst of the axis must not pass for a row of metadata."""
    if part.axis is None or not part.set_aside:
        return
    is_number = table.body.numbers[:, key]
    inside = np.maximum.accumulate(is_number) & np.maximum.accumulate(is_number[::-1])[::-1]
    numbers_only(table.body.rows(inside).columns(np.array([key])), table.header.texts[[key]])
