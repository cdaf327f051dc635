"""Which annotation is the label, which the patient and which the batch."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from robustsvm.arrays import Bools, Floats
from robustsvm.data.reading import vocabulary as words
from robustsvm.data.reading.part import Annotations
from robustsvm.data.reading.vocabulary import Names, Strings, matching, strings
from robustsvm.data.reading.wording import listed, quoted
from robustsvm.errors import AmbiguousInputError, InputError

_MOST_CLASSES = 20


def named_column(annotations: Annotations, wanted: str, option: str) -> str:
    """The column that the user means; "" for none."""
    if not wanted or wanted in annotations:
        return wanted
    names = Names(strings(annotations))
    for name in names.texts[names.among([wanted])]:
        return name
    if not annotations:
        raise InputError(
            f"There is no column {quoted(wanted)}, only measurements. "
            "Give a sample sheet as the metadata."
        )
    raise AmbiguousInputError(
        f"There is no column {quoted(wanted)}. Set {option} to one of {listed(annotations, 30)}.",
        option,
        list(annotations),
    )


def evident_label(annotations: Annotations, from_names: Iterable[str], taken: Iterable[str]) -> str:
    names = Names(strings(name for name in annotations if name not in taken))
    # Beside an x, a y is a position.
    for rank, pattern in enumerate(
        words.LABELS if names.meaning("x").any() else (*words.LABELS, "y")
    ):
        most = _MOST_CLASSES if rank else np.inf
        found = [
            name
            for name in names.texts[names.meaning(pattern)]
            if 0 < _levels(annotations[name]) <= most
        ]
        if found:
            return _only(annotations, found, "label", "the class")
    for name in from_names:
        texts = annotations[name]
        if (
            name not in taken
            and 1 < _levels(texts) <= _MOST_CLASSES
            and matching(texts, words.CONTROL).any()
        ):
            return name
    return ""


def evident_group(
    annotations: Annotations, from_names: Iterable[str], label: str, spectra: bool
) -> str:
    names = Names(strings(name for name in annotations if name != label and any(annotations[name])))
    if len(found := names.texts[names.meaning(words.PATIENT)]):
        return _only(annotations, list(found), "group", "the patient")
    candidates = [
        name for name in from_names if matching(annotations[name], words.PATIENT_ID).all()
    ]
    if label:
        # An ID that repeats within one class, or a file of several spectra, is one specimen.
        units = names.texts[names.meaning(words.IDENTIFIER, "group")]
        candidates += [
            name
            for name in units
            if (spectra or name != "file") and _nests(annotations[name], annotations[label])
        ]
    repeating = (
        name
        for name in candidates
        if name != label and _levels(annotations[name]) < np.count_nonzero(annotations[name])
    )
    return next(repeating, "")


def evident_batch(annotations: Annotations, taken: Iterable[str]) -> str:
    names = Names(
        strings(name for name in annotations if name not in taken and any(annotations[name]))
    )
    return next(iter(names.texts[names.meaning(words.BATCH)]), "")


def _only(annotations: Annotations, found: list[str], option: str, meaning: str) -> str:
    """The one column among `found`, where those that divide the samples alike count as one."""
    divisions = (
        {pd.factorize(tidied(annotations[name])[0])[0].tobytes() for name in found}
        if len(found) > 1
        else ()
    )
    if len(divisions) > 1:
        raise AmbiguousInputError(
            f"Which column is {meaning}? Set {option} to one of {listed(found)}.", option, found
        )
    return min(found, key=lambda name: annotations[name][0].isdigit())


def _levels(texts: Strings) -> int:
    return len({_folded(text) for text in set(texts)} - {""})


def _nests(units: Strings, labels: Strings) -> bool:
    """Whether the units repeat, each within one class, and outnumber the classes."""
    if len(set(units)) == len(units):
        return False
    pairs = {
        (_folded(unit), _folded(label))
        for unit, label in set(zip(units, labels, strict=True))
        if unit and label
    }
    return len(pairs) == len({unit for unit, _ in pairs}) > _levels(labels)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def tidied(texts: Strings) -> tuple[Strings, list[str]]:
    """One spelling for texts that differ only in case, "" for NA; and the spellings replaced."""
    counts = Counter(texts)
    spellings = strings(sorted(counts, key=lambda text: (-counts[text], text)))
    usual = dict.fromkeys(map(_folded, spellings[matching(spellings, words.ABSENT_VALUE)]), "")
    chosen = {text: usual.setdefault(_folded(text), text) for text in spellings}
    replaced = [text for text in spellings if chosen[text] not in (text, "")]
    return strings(map(chosen.__getitem__, texts)), replaced


def copies_of_label(values: Floats, labels: Strings) -> Bools:
    """The features that have one value in each class, and so give the label away."""
    rows = np.flatnonzero(labels != "")
    _, first, classes = np.unique(labels[rows], return_index=True, return_inverse=True)
    typical = values[rows[first]]
    suspects = np.flatnonzero(np.fmax.reduce(typical) > np.fmin.reduce(typical))
    for some in (slice(-8, None), slice(None)):  # a few rows clear almost every feature
        seen = values[np.ix_(rows[some], suspects)]
        agrees = (seen == typical[np.ix_(classes[some], suspects)]) | np.isnan(seen)
        suspects = suspects[agrees.all(axis=0)]
    present = np.count_nonzero(~np.isnan(values[np.ix_(rows, suspects)]), axis=0)
    return np.isin(
        np.arange(values.shape[1]), suspects[present >= max(len(rows) / 2, 2 * len(first))]
    )
