"""`read`: from sources to a Dataset."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from robustsvm.cancel import checkpoint
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import file_names
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.assemble import Samples, assemble
from robustsvm.data.reading.combine import Parts, combine_annotations, combine_values
from robustsvm.data.reading.layouts import read_parts, reading
from robustsvm.data.reading.limits import Budget
from robustsvm.data.reading.options import Options, column_list
from robustsvm.data.reading.part import Annotations, annotate
from robustsvm.data.reading.precedent import Precedent
from robustsvm.data.reading.sample_sheet import join_sheet, possible_ids, read_sheets
from robustsvm.data.reading.sources import File, Source, gather, source_name
from robustsvm.data.reading.vocabulary import Names, matching, strings, without_extension
from robustsvm.data.reading.wording import counted, listed, quoted
from robustsvm.errors import InputError

_SHEET_NAME = re.compile(
    r"(.*[ _.-])?(meta_?data|sample[ _-]?(sheet|info)|labels|coldata)", re.IGNORECASE
)
_MOST_FILE_NOTES = 20


def read(
    *sources: Source,
    label: str | None = None,
    group: str | None = None,
    batch: str | None = None,
    metadata: Source | None = None,
    kind: str | None = None,
    orientation: str | None = None,
    ignore: str | Sequence[str] | None = None,
    name_pattern: str | None = None,
    keep: str | Sequence[str] | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    metadata_id: str | None = None,
    keep_unlabelled: bool = False,
) -> Dataset:
    """Read files, folders, archives or named binary streams as one cohort.

    What is left as None is decided from the files and told in the Dataset's `notes`. Where they
    do not tell, `AmbiguousInputError` asks; any other problem is an `InputError`.

    label, group, batch: the columns of the class, the patient and the batch; "" for none.
    metadata: a sample sheet, joined by ID; `metadata_id` names its column of IDs.
    kind: "spectra", "counts", "expression" or "table".
    orientation: samples in "rows" or "columns", or a "long" table.
    ignore, keep: columns to leave out of the features, or to keep among them.
    name_pattern: fields in the names of files or samples, as in "{label}/{patient}_*".
    sheet: the worksheet of a workbook.
    decimal: the decimal mark, "." or ",".
    keep_unlabelled: keep the samples that have no label, with the label "".
    """
    if not sources:
        raise InputError("Give at least one file or folder to read.")
    options = Options(
        label,
        group,
        batch,
        kind,
        orientation,
        column_list(ignore),
        column_list(keep),
        sheet,
        decimal,
    )
    notes: list[str] = []
    files, sheets = _files_and_sheets(sources, metadata, options, notes)
    parts = _read_files(files, options, possible_ids(sheets), notes)
    matrix = combine_values(parts, kind, notes)
    samples, fields = _samples(parts, name_pattern, notes)
    if group is None and "group" in fields:
        options = replace(options, group="group")
    if sheets:
        keys = {"": samples.ids} | _identifying(samples, options, fields)
        _add(samples, join_sheet(sheets, metadata_id, samples.ids, keys, notes), notes)
    described = Names(strings(samples.annotations))
    options.mark_seen(described)
    if unknown := [
        name for name in (*options.ignore, *options.keep) if name.lower() not in options.seen
    ]:
        raise InputError(f"There is no column {listed(unknown)} to ignore or to keep.")
    if refused := list(described.texts[described.among(options.keep)]):
        raise InputError(
            f"{listed(refused)} cannot be kept as a feature. Only a named column of numbers in the "
            "data can, if it is not the label, the patient or the batch, and not beside spectra."
        )
    data = assemble(matrix, samples, options, keep_unlabelled, notes)
    name = without_extension(Path(source_name(sources[0])).absolute().name)
    return replace(data, name=name if len(sources) == 1 else counted(len(files), "file"))


def _files_and_sheets(
    sources: Sequence[Source], metadata: Source | None, options: Options, notes: list[str]
) -> tuple[list[File], list[Annotations]]:
    budget = Budget()
    files = gather(sources, budget, notes)
    sheet_files = (
        _evident_sheet(files, notes) if metadata is None else gather([metadata], budget, notes)
    )
    # The sheet may lie in the data's folder, or be a worksheet of the only file.
    others = [file for file in files if all(file.content != each.content for each in sheet_files)]
    sheets = []
    for file in sheet_files:
        with reading(file):
            sheets += read_sheets(file, also_data=not others, data_sheet=options.sheet)
    return _with_distinct_paths(others or files), sheets


def _evident_sheet(files: list[File], notes: list[str]) -> list[File]:
    named = [file for file in files if _SHEET_NAME.fullmatch(without_extension(file.path.name))]
    if len(named) != 1 or len(files) == 1:
        return []
    notes.append(f"{quoted(named[0].path.name)} was taken as the sample sheet.")
    return named


def _with_distinct_paths(files: list[File]) -> list[File]:
    """Uploads lose their folders, so two different files may come under one name."""
    by_path: dict[object, File] = {}
    for file in files:
        path, copy = file.path, 1
        while path in by_path:
            copy += 1
            path = file.path.with_stem(f"{file.path.stem} ({copy})")
        by_path[path] = replace(file, path=path)
    return list(by_path.values())


def _read_files(
    files: list[File], options: Options, sheet_ids: set[str], notes: list[str]
) -> Parts:
    parts: Parts = []
    file_notes: list[str] = []
    precedent = Precedent()
    for file in files:
        checkpoint()
        with reading(file):
            found = read_parts(file, options, sheet_ids, precedent, file_notes)
        parts += [(file, part) for part in found]
    distinct = list(dict.fromkeys(file_notes))
    notes += distinct[:_MOST_FILE_NOTES]
    if len(distinct) > _MOST_FILE_NOTES:
        notes.append(f"The other files gave {len(distinct) - _MOST_FILE_NOTES:,} more such notes.")
    return parts


def _samples(parts: Parts, name_pattern: str | None, notes: list[str]) -> tuple[Samples, list[str]]:
    """The samples as the files and their names describe them, and the name pattern's fields."""
    paths = file_names.sample_paths(parts)
    ids = file_names.sample_ids(parts, paths)
    orientations = list(dict.fromkeys(part.orientation for _, part in parts))
    set_aside = list(dict.fromkeys(name for _, part in parts for name in part.set_aside))
    samples = Samples(ids, combine_annotations(parts), [], set_aside, orientations)
    for name, texts in file_names.name_columns(paths, ids, orientations == ["columns"]).items():
        samples.from_names.append(annotate(samples.annotations, name, texts))
    fields = file_names.pattern_columns(name_pattern, paths, ids, notes) if name_pattern else {}
    _add(samples, fields, notes)
    return samples, list(fields)


def _identifying(samples: Samples, options: Options, fields: list[str]) -> Annotations:
    """The annotations that a sample sheet might be keyed on."""
    names = Names(strings(samples.annotations))
    wanted = names.meaning(words.IDENTIFIER, words.PATIENT, "title|path|(sub)?folder")
    wanted |= matching(names.cells, words.ENDS_IN_ID) | names.among([options.group or "", *fields])
    pieces = [name for name in samples.from_names if not samples.annotations[name][0].isdigit()]
    return {name: samples.annotations[name] for name in [*names.texts[wanted], *pieces]}


def _add(samples: Samples, columns: Annotations, notes: list[str]) -> None:
    """Add columns that the user supplied. Each takes its name from any column of the data."""
    existing = {name.lower(): name for name in samples.annotations}
    for name, texts in columns.items():
        if (old_name := existing.pop(name.lower(), None)) is not None:
            old = samples.annotations.pop(old_name)
            texts = np.where(texts == "", old, texts)
            if differing := sum(
                a.casefold() != b.casefold() for a, b in zip(old, texts, strict=True) if a
            ):
                kept_as = annotate(samples.annotations, f"{old_name} in the data", old)
                notes.append(
                    f"{quoted(name)} replaces the data's own column, now {quoted(kept_as)}, and "
                    f"differs from it for {counted(differing, 'sample')}."
                )
            samples.from_names = [each for each in samples.from_names if each != old_name]
        samples.annotations[name] = texts
