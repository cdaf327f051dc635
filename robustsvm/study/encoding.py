"""Fitted steps as JSON and .npy members. Only the listed types are rebuilt, so no code can run."""

import io
from dataclasses import fields, is_dataclass
from typing import Any
from zipfile import ZipFile

import numpy as np

from robustsvm.preprocess.counts import CountTransform
from robustsvm.preprocess.projection import Projection
from robustsvm.study.classifier import Classifier, LinearScorer, Normaliser, PairwiseScorer
from robustsvm.study.novelty import Novelty
from robustsvm.svm.expansion import KernelExpansion
from robustsvm.svm.kernels import Kernel

# These names and the types' fields are the file format: a change needs a migration.
_TYPES = {
    "normaliser": Normaliser,
    "count transform": CountTransform,
    "classifier": Classifier,
    "projection": Projection,
    "linear scorer": LinearScorer,
    "pairwise scorer": PairwiseScorer,
    "kernel expansion": KernelExpansion,
    "kernel": Kernel,
    "novelty": Novelty,
}
_NAMES = {kind: name for name, kind in _TYPES.items()}


def encode(value: Any, path: str, members: dict[str, bytes]) -> Any:
    """The JSON form of `value`. Its arrays are added to `members`, under names from `path`."""
    if isinstance(value, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        members[f"{path}.npy"] = buffer.getvalue()
        return {"array": f"{path}.npy"}
    if is_dataclass(value):
        parts = {
            f.name: encode(getattr(value, f.name), f"{path}/{f.name}", members)
            for f in fields(value)
        }
        return {"type": _NAMES[type(value)], "fields": parts}
    return value.item() if isinstance(value, np.generic) else value


def decode(stored: Any, archive: ZipFile) -> Any:
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        return np.load(io.BytesIO(archive.read(stored["array"])), allow_pickle=False)
    parts = {name: decode(part, archive) for name, part in stored["fields"].items()}
    return _TYPES[stored["type"]](**parts)
