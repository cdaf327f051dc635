"""The one in-memory form of a cohort."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints, Texts
from robustsvm.errors import InputError

Kind = Literal["spectra", "counts", "expression", "table"]
_PER_SAMPLE_TEXT = ("y", "groups", "batches", "folds", "sample_ids")


def _no_text() -> Texts:
    return np.array([], dtype=str)


@dataclass(frozen=True, eq=False)
class SpectraBlock:
    """Spectra as recorded on one ascending axis. `rows` are their positions in the dataset."""

    rows: Ints
    axis: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples in rows, features in columns, NaN where a value is missing.

    `groups` names each sample's patient and `folds` its predefined fold. `annotations` holds
    every non-feature column as text, and `decisions` what the reader chose, by option name.
    Where spectra were recorded on several axes, `X` is their resampling on `axis` and `recorded`
    keeps the originals, because spikes and saturation must be found before any interpolation.
    """

    X: Floats
    y: Texts | None = None
    groups: Texts | None = None
    batches: Texts | None = None
    sample_ids: Texts = field(default_factory=_no_text)
    feature_names: Texts = field(default_factory=_no_text)
    axis: Floats | None = None
    kind: Kind = "table"
    notes: tuple[str, ...] = ()
    name: str = "data"
    credit: str = ""
    caveat: str = ""
    simulated: bool = False
    true_features: tuple[str, ...] = ()
    folds: Texts | None = None
    annotations: Mapping[str, Texts] = field(default_factory=dict)
    decisions: Mapping[str, str] = field(default_factory=dict)
    recorded: tuple[SpectraBlock, ...] = ()

    def __post_init__(self) -> None:
        self._set("X", np.ascontiguousarray(self.X, dtype=float))
        if self.X.ndim != 2:
            raise InputError("X must have one row per sample and one column per feature.")
        if self.kind not in get_args(Kind):
            raise InputError(f"kind must be one of {', '.join(get_args(Kind))}.")
        n_samples, n_features = self.X.shape
        if self.axis is not None:
            self._set_vector("axis", float, n_features)
        if self.kind == "spectra" and (self.axis is None or np.any(np.diff(self.axis) <= 0)):
            raise InputError("Spectra need an ascending axis, with one value per column.")
        if len(self.sample_ids) == 0:
            self._set("sample_ids", np.arange(1, n_samples + 1))
        if len(self.feature_names) == 0:
            self._set("feature_names", self._default_feature_names())
        self._set_vector("feature_names", str, n_features)
        for name in _PER_SAMPLE_TEXT:
            if getattr(self, name) is not None:
                self._set_vector(name, str, n_samples)

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    def _set_vector(self, name: str, dtype: type, length: int) -> None:
        vector: np.ndarray = np.asarray(getattr(self, name), dtype=dtype)
        if vector.shape != (length,):
            raise InputError(f"{name} has {vector.size} values, but X needs {length}.")
        self._set(name, vector)

    def _default_feature_names(self) -> list[str]:
        if self.axis is not None:
            return [f"{position:.10g}" for position in self.axis]
        return [f"x{column + 1}" for column in range(self.X.shape[1])]

    def __len__(self) -> int:
        return len(self.X)

    @property
    def classes(self) -> list[str]:
        return [] if self.y is None else np.unique(self.y).tolist()

    @property
    def patients(self) -> Texts:
        """Each sample's patient; without groups, every row is its own."""
        return self.groups if self.groups is not None else np.arange(len(self)).astype(str)

    @property
    def blocks(self) -> tuple[SpectraBlock, ...]:
        """The spectra as recorded, one block per distinct axis."""
        if self.axis is None:
            return ()
        return self.recorded or (SpectraBlock(np.arange(len(self)), self.axis, self.X),)

    @property
    def digest(self) -> str:
        """SHA-256 of every value that can change a result. Not cached: arrays can be edited."""
        arrays = [self.X, self.axis, self.feature_names, np.array([self.kind])]
        arrays += [getattr(self, name) for name in _PER_SAMPLE_TEXT]
        for block in self.recorded:
            arrays += [block.rows, block.axis, block.values]
        digest = hashlib.sha256()
        for array in arrays:
            if array is None or array.dtype.kind == "U":
                digest.update(repr(None if array is None else array.tolist()).encode())
            else:
                digest.update(repr(array.shape).encode())
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def take(self, selection: ArrayLike) -> "Dataset":
        """The samples picked by a mask or by distinct row numbers, in that order."""
        rows = np.arange(len(self))[np.asarray(selection)]
        new_position = np.full(len(self), -1)
        new_position[rows] = np.arange(len(rows))
        recorded = tuple(
            SpectraBlock(new_position[block.rows[kept]], block.axis, block.values[kept])
            for block in self.recorded
            if (kept := new_position[block.rows] >= 0).any()
        )
        columns = {
            name: values[rows]
            for name in _PER_SAMPLE_TEXT
            if (values := getattr(self, name)) is not None
        }
        annotations = {name: values[rows] for name, values in self.annotations.items()}
        return replace(self, X=self.X[rows], recorded=recorded, annotations=annotations, **columns)
