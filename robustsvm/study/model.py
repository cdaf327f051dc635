"""A whole pipeline trained on all data, to save and to apply to raw new files."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats, Texts
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import read
from robustsvm.errors import AmbiguousInputError, InputError
from robustsvm.study.archive import Source, pack, unpack, write_atomically
from robustsvm.study.assembly import describe
from robustsvm.study.classifier import Classifier, Normaliser
from robustsvm.study.cleaning import cells_of, clean, mean_rows
from robustsvm.study.cohort import prepare
from robustsvm.study.encoding import decode, encode
from robustsvm.study.execution import serial_blas
from robustsvm.study.learning import learn
from robustsvm.study.methods import title_of
from robustsvm.study.novelty import Novelty
from robustsvm.study.prediction import Prediction, summarise
from robustsvm.study.records import call_columns
from robustsvm.study.result import About
from robustsvm.study.spec import Study
from robustsvm.study.task import Task

_PARTS = ("feature_names", "axis", "normaliser", "classifier", "novelty")


@dataclass(frozen=True, eq=False)
class Model:
    """`settings` is what tuning chose. Spectra are matched by `axis`, other data by name."""

    study: Study
    about: About
    task: Task
    settings: dict[str, Any]
    feature_names: Texts
    axis: Floats | None
    normaliser: Normaliser
    classifier: Classifier
    novelty: Novelty

    @property
    def title(self) -> str:
        entry = self.study.entries[0]
        return title_of(entry.method, entry.variant)

    def read(self, *sources: Any, **options: Any) -> Dataset:
        """`read` for new samples: rows need no label, and the model answers what it can."""
        try:
            return read(*sources, keep_unlabelled=True, **options)
        except AmbiguousInputError as question:
            answers = {"kind": (self.about.kind,), "orientation": question.choices}
            for answer in (
                answers.get(question.option, ()) if question.option not in options else ()
            ):
                with suppress(InputError):
                    data = self.read(*sources, **options, **{question.option: answer})
                    self._aligned(data)
                    return data
            raise

    def predict(self, data: Dataset) -> Prediction:
        """Call every sample. With labels in `data`, also validate against them."""
        cleaned = clean(self._aligned(data), self.study.preprocessing.spectra, self.axis)
        calls = pd.DataFrame({"predicted": pd.Series(dtype=str), "unusual": pd.Series(dtype=bool)})
        if len(cleaned.kept):
            with serial_blas:
                calls = self._call(cleaned.data).set_index(cleaned.kept)
        seen = data.digest == self.about.digest
        return summarise(data, calls, cleaned.dropped, self.task, seen)

    def _call(self, data: Dataset) -> pd.DataFrame:
        X = data.X
        if self.study.preprocessing.average:  # each sample gets the call of its patient's mean
            cells = cells_of(data)
            X = mean_rows(X, cells)[cells]
        X = self.normaliser.apply(X)
        calls = call_columns(self.classifier.call(X), self.task.classes)
        # The last digits depend on how many rows BLAS is given at once.
        return pd.DataFrame(calls | {"unusual": self.novelty.flags(X)}).round(8)

    def _aligned(self, data: Dataset) -> Dataset:
        if {self.about.kind, data.kind} == {"counts", "expression"}:
            raise InputError(
                f"The model was trained on {_KINDS[self.about.kind]}, but this file holds "
                f"{_KINDS[data.kind]}. If that is a misreading, set its kind (--kind)."
            )
        if self.axis is not None:
            if data.kind != "spectra":
                raise InputError("The model was trained on spectra, but this file holds none.")
            return data
        needed = self.normaliser.columns
        X = np.zeros((len(data), len(self.feature_names)))
        X[:, needed] = data.X[:, _positions(self.feature_names[needed], data.feature_names)]
        if np.isinf(X).any():
            raise InputError("The new samples hold an infinite value.")
        X[np.isnan(X[:, needed]).all(axis=1)] = np.nan
        return replace(
            data, X=X, feature_names=self.feature_names, axis=None, kind="table", recorded=()
        )

    def to_bytes(self) -> bytes:
        members = {"study.toml": self.study.to_toml().encode()}
        manifest = {
            "about": asdict(self.about),
            "members": self.task.members,
            "settings": self.settings,
            "parts": {name: encode(getattr(self, name), name, members) for name in _PARTS},
        }
        return pack("model", manifest, members)

    def save(self, path: str | Path) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def open(cls, source: Source) -> "Model":
        with unpack(source, "model") as (manifest, archive):
            return cls(
                Study.from_toml(archive.read("study.toml").decode()),
                About.from_json(manifest["about"]),
                Task(tuple(map(tuple, manifest["members"]))),
                manifest["settings"],
                **{name: decode(manifest["parts"][name], archive) for name in _PARTS},
            )


_KINDS = {"counts": "raw counts", "expression": "normalised expression"}


def train(study: Study, data: Dataset) -> Model:
    """Tune the study's one method by its inner folds, and fit it to all of `data`."""
    if not study.method or len(study.entries) != 1:
        raise InputError("A model is one method, with at most one kernel or α. Name exactly one.")
    with serial_blas:
        cohort = prepare(study, data)
        names, counts = np.unique(cohort.data.feature_names, return_counts=True)
        if counts.max() > 1:
            raise InputError(f"Two features are named {names[counts.argmax()]}; rename one.")
        training, normaliser = cohort.training(np.arange(len(cohort.data)), study.seed)
        (fitted,) = learn(training, cohort.study.entries)
        novelty = Novelty.fit(training.X, training.units, standardise=data.kind != "spectra")
    return Model(
        cohort.study,
        describe(data, cohort.task.classes, cohort.data.X.shape[1]),
        cohort.task,
        fitted.settings,
        cohort.data.feature_names,
        cohort.data.axis if data.kind == "spectra" else None,
        normaliser,
        fitted.classifier,
        novelty,
    )


def _positions(wanted: Texts, present: Texts) -> list[int]:
    """Where each wanted feature is: by its exact name or, failing that, in any letter case."""
    exact = {name: position for position, name in enumerate(present.tolist())}
    loose = {name.casefold(): position for name, position in exact.items()}
    taken = set(wanted.tolist())
    loose = {name: position for name, position in loose.items() if present[position] not in taken}
    found = [exact.get(name, loose.get(name.casefold(), -1)) for name in wanted.tolist()]
    if missing := [name for name, position in zip(wanted, found, strict=True) if position < 0]:
        raise InputError(
            f"The file lacks {len(missing):,} of the {len(wanted):,} features that the model "
            f"needs: {', '.join(missing[:5])}{', …' if len(missing) > 5 else '.'}"
        )
    return found
