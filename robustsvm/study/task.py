"""Which classes a study compares, and which class each sample then belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Ints, Texts
from robustsvm.errors import InputError

MAX_CLASSES = 20
_CONTROL = re.compile(r"(healthy|normal|control|ctrl|benign|neg(ative)?|non?|false)(?![a-z])|.*-$")


@dataclass(frozen=True)
class Task:
    """For each class, the labels that it is made of. With two classes, the positive one is last."""

    members: tuple[tuple[str, ...], ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(" or ".join(labels) for labels in self.members)

    def codes(self, labels: Texts) -> Ints:
        """Each label's class number, or -1 if the task leaves it out."""
        # A label may also be a class's own name, as in the output of an earlier prediction.
        names = [(*members, name) for members, name in zip(self.members, self.classes, strict=True)]
        exact = {label: code for code, members in enumerate(names) for label in members}
        loose = {_plain(label): code for label, code in exact.items()}
        distinct, positions = np.unique(labels, return_inverse=True)
        found = [exact.get(label, loose.get(_plain(label), -1)) for label in distinct]
        return np.array(found, dtype=np.intp)[positions]


def task_of(labels: Sequence[str], positive: Sequence[str], negative: Sequence[str]) -> Task:
    """A side that is not given takes all the other labels; with neither, all classes compete."""
    if len(labels) < 2:
        raise InputError(f"A comparison needs two classes, but the labels are only {list(labels)}.")
    if not (positive or negative):
        if len(labels) > MAX_CLASSES:
            raise InputError(
                f"The label has {len(labels)} different values, and at most {MAX_CLASSES} classes "
                "can be compared. Is it an ID or a measurement? Choose another label column."
            )
        return Task(tuple((label,) for label in ordered_classes(labels)))
    positives, negatives = _matched(positive, labels), _matched(negative, labels)
    if both := set(positives) & set(negatives):
        raise InputError(f"{min(both)!r} cannot be both positive and negative.")
    rest = tuple(label for label in labels if label not in positives + negatives)
    if not rest and not (positives and negatives):
        raise InputError("Every class is on one side, so there is nothing to compare it with.")
    return Task((negatives or rest, positives or rest))


def ordered_classes(labels: Sequence[str]) -> list[str]:
    """Of two classes, one that is named like a control goes first, and so is the negative one."""
    return sorted(labels, key=_is_case) if len(labels) == 2 else list(labels)


def _matched(wanted: Sequence[str], labels: Sequence[str]) -> tuple[str, ...]:
    known = {_plain(label) for label in labels}
    for label in wanted:
        if _plain(label) not in known:
            shown = ", ".join(labels[:MAX_CLASSES])
            raise InputError(f"There is no class {label!r}. The classes are: {shown}.")
    return tuple(label for label in labels if _plain(label) in map(_plain, wanted))


def _plain(label: str) -> str:
    return label.strip().casefold()


def _is_case(label: str) -> bool:
    return not _CONTROL.match(_plain(label))
