"""The Dataset, with a sentence for each decision."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robustsvm.arrays import Texts
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import roles
from robustsvm.data.reading.combine import Matrix
from robustsvm.data.reading.limits import MAX_TEXT_LENGTH
from robustsvm.data.reading.options import Options
from robustsvm.data.reading.part import Annotations, annotate
from robustsvm.data.reading.vocabulary import Names, Strings, strings
from robustsvm.data.reading.wording import counted, listed, quoted
from robustsvm.data.spectra import describe_range
from robustsvm.errors import InputError

_LAYOUTS = {
    "rows": "a sample in each row",
    "columns": "a sample in each column",
    "long": "a long table with a row for each sample and feature",
}
_KINDS = {
    "counts": "raw gene counts",
    "expression": "normalised gene expression",
    "table": "a table of measurements",
}
# Among fewer samples, one of thousands of genes may follow the label by chance.
_SAMPLES_TO_JUDGE_GENES = 12


@dataclass
class Samples:
    """What is known of the samples. `from_names` are the annotations taken from file names."""

    ids: Strings
    annotations: Annotations
    from_names: list[str]
    set_aside: list[str]
    orientations: list[str]


def assemble(
    matrix: Matrix, samples: Samples, options: Options, keep_unlabelled: bool, notes: list[str]
) -> Dataset:
    chosen = _choose_roles(samples, options, matrix.kind == "spectra")
    labels = _labels(samples, chosen["label"], notes)
    if labels is not None and matrix.axis is None:
        _set_aside_copies(matrix, samples, labels, options, notes)
    groups = _groups(samples, chosen["group"], notes)
    batches = _batches(samples, chosen["batch"], notes)
    ignored = _ignored(samples, list(chosen.values()), notes)
    data = Dataset(
        matrix.values,
        y=None if labels is None else _fixed(labels),
        groups=None if groups is None else _fixed(groups),
        batches=None if batches is None else _fixed(batches),
        sample_ids=_fixed(samples.ids),
        feature_names=_fixed(matrix.features),
        axis=matrix.axis,
        kind=matrix.kind,
        recorded=matrix.recorded,
        annotations={name: _fixed(texts) for name, texts in samples.annotations.items()},
        decisions={
            "orientation": samples.orientations[0] if len(samples.orientations) == 1 else "",
            "kind": matrix.kind,
            **chosen,
            "ignore": ", ".join(ignored),
        },
    )
    data = _without_unlabelled(data, keep_unlabelled, notes)
    return replace(data, notes=(_summary(data, samples), *notes, *_flaws(data)))


def _fixed(texts: Strings) -> Texts:
    longest = max(map(len, texts), default=1)
    return texts.astype(f"U{min(max(longest, 1), MAX_TEXT_LENGTH)}")


def _choose_roles(samples: Samples, options: Options, spectra: bool) -> dict[str, str]:
    columns = samples.annotations
    given = {
        option: roles.named_column(columns, wanted, option)
        for option in ("label", "group", "batch")
        if (wanted := getattr(options, option)) is not None
    }
    if "label" not in given:
        given["label"] = roles.evident_label(columns, samples.from_names, given.values())
    if "group" not in given:
        given["group"] = roles.evident_group(columns, samples.from_names, given["label"], spectra)
    if "batch" not in given:
        given["batch"] = roles.evident_batch(columns, given.values())
    return given


def _tidied(texts: Strings, what: str, notes: list[str]) -> Strings:
    tidy, replaced = roles.tidied(texts)
    if replaced:
        notes.append(f"{what} that differ only in case were taken as one: {listed(replaced)}.")
    return tidy


def _labels(samples: Samples, column: str, notes: list[str]) -> Strings | None:
    if not column:
        offer = (
            f" Set label to one of {listed(samples.annotations, 30)}."
            if samples.annotations
            else ""
        )
        notes.append(f"No label was chosen.{offer}")
        return None
    labels = _tidied(samples.annotations[column], "Labels", notes)
    if not (sizes := Counter(labels[labels != ""])):
        notes.append(f"The column {quoted(column)} is empty, so there are no labels.")
        return None
    classes = ", ".join(f"{size:,} {quoted(name)}" for name, size in sorted(sizes.items())[:10])
    notes.append(
        f"The label is {quoted(column)}: {classes}{' and more' if len(sizes) > 10 else ''}."
    )
    return labels


def _groups(samples: Samples, column: str, notes: list[str]) -> Strings | None:
    if not column:
        notes.append("No patient column was chosen, so each sample counts as its own patient.")
        return None
    groups = _tidied(samples.annotations[column], "Patients", notes)
    notes.append(
        f"The patient is {quoted(column)}: "
        f"{counted(len(set(groups) - {''}), 'patient')}, each kept within one fold."
    )
    if len(unknown := np.flatnonzero(groups == "")):
        groups[unknown] = [f"unknown ({samples.ids[row]})" for row in unknown]
        notes.append(
            f"With no patient given, each of {counted(len(unknown), 'sample')} counts as its own."
        )
    return groups


def _batches(samples: Samples, column: str, notes: list[str]) -> Strings | None:
    if not column:
        return None
    notes.append(f"The batch is {quoted(column)}.")
    return _tidied(samples.annotations[column], "Batches", notes)


def _ignored(samples: Samples, with_roles: list[str], notes: list[str]) -> list[str]:
    """The numeric columns that are neither features nor in a role."""
    ignored = [name for name in samples.set_aside if name not in with_roles]
    told = {*with_roles, *samples.from_names, *ignored}
    if unused := [name for name in samples.annotations if name not in told]:
        notes.append(f"Not used as features: {listed(unused, 30)}.")
    if ignored:
        notes.append(
            f"These hold numbers but were set aside, and are not features: {listed(ignored, 30)}."
        )
    return ignored


def _set_aside_copies(
    matrix: Matrix, samples: Samples, labels: Strings, options: Options, notes: list[str]
) -> None:
    if matrix.kind != "table" and len(labels) < _SAMPLES_TO_JUDGE_GENES:
        return
    copies = roles.copies_of_label(matrix.values, labels) & ~Names(matrix.features).among(
        options.keep
    )
    # Where many features follow the label, they are the signal and no stray column.
    if not 0 < copies.sum() <= len(set(labels)) or copies.all():
        if copies.any():
            notes.append(
                f"These features have one value in each class: {listed(matrix.features[copies])}."
            )
        return
    notes.append(
        f"{listed(matrix.features[copies])} only repeats the label as a number. "
        "Set keep to use it all the same."
    )
    for column in np.flatnonzero(copies):
        texts = strings(
            "" if np.isnan(value) else f"{value:.15g}" for value in matrix.values[:, column]
        )
        samples.set_aside.append(annotate(samples.annotations, matrix.features[column], texts))
    matrix.values, matrix.features = matrix.values[:, ~copies], matrix.features[~copies]


def _without_unlabelled(data: Dataset, keep: bool, notes: list[str]) -> Dataset:
    if data.y is None or not (unlabelled := data.y == "").any():
        return data
    count = counted(int(unlabelled.sum()), "sample")
    notes.append(
        f"{'Kept' if keep else 'Set aside'} {count} without a label: "
        f"{listed(data.sample_ids[unlabelled])}."
    )
    return data if keep else data.take(~unlabelled)


def _summary(data: Dataset, samples: Samples) -> str:
    size = data.X.shape[1]
    if data.axis is None:
        content = (
            f"{_KINDS[data.kind]} with {counted(size, 'feature')} "
            f"({listed(data.feature_names[:3])}{' …' if size > 3 else ''})"
        )
    else:
        content = f"spectra of {counted(size, 'point')} from {describe_range(data.axis)}"
    layout = " and ".join(_LAYOUTS[orientation] for orientation in samples.orientations)
    return f"Read {counted(len(data), 'sample')} as {content}, from {layout}."


def _flaws(data: Dataset) -> list[str]:
    notes = []
    missing = np.isnan(data.X)
    if missing.all():
        raise InputError("The samples have no values: every measurement is missing.")
    if missing.any():
        notes.append(
            f"{counted(int(missing.sum()), 'missing value')} in "
            f"{counted(int(missing.any(axis=1).sum()), 'sample')} "
            "will be filled in within each fold, from its training samples."
        )
    # Rows that differ in a few spread columns need no full comparison.
    sketch = pd.DataFrame(data.X[:, :: max(1, data.X.shape[1] // 3)])
    alike = np.flatnonzero(sketch.duplicated(keep=False))
    if duplicates := len(alike) - len({(data.X[row] + 0.0).tobytes() for row in alike}):
        notes.append(
            f"Found {counted(duplicates, 'duplicate row')}; identical rows stay in the same fold."
        )
    return notes
