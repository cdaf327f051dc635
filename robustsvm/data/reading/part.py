"""Samples read from one file, before any label or patient is chosen."""

from dataclasses import dataclass, field

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.data.reading.vocabulary import Strings

Annotations = dict[str, Strings]


@dataclass
class Part:
    """Samples in rows. Spectra have an `axis`, and anything else has `features`."""

    values: Floats
    orientation: str
    axis: Floats | None = None
    features: Strings = field(default_factory=lambda: np.array([], dtype=object))
    ids: Strings | None = None
    annotations: Annotations = field(default_factory=dict)
    set_aside: list[str] = field(default_factory=list)  # numeric columns that are not features
    genes: bool = False
    counts: bool = False  # said by the format, even if they are fractional estimates
    # In the file's grid: the starts of the samples and features, and of the features' names.
    places: tuple[Ints, Ints] | None = None
    named_by: int = 0

    def __len__(self) -> int:
        return len(self.values)


def annotate(annotations: Annotations, name: str, texts: Strings) -> str:
    """Add a column under a name that no other has, and return that name."""
    free, copy = name, 1
    while free in annotations:
        copy += 1
        free = f"{name} ({copy})"
    annotations[free] = texts
    return free


def are_counts(values: Floats) -> bool:
    """Whether every value that is present is a whole number, and none is negative."""
    return not any(
        ((block < 0) | (np.floor(block) < block)).any() for block in (values[:1], values)
    )
