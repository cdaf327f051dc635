"""What a model says of new samples: by sample, by patient, and against their labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustsvm.data.dataset import Dataset
from robustsvm.study.folds import numbered
from robustsvm.study.metrics import measure, patient_calls
from robustsvm.study.task import Task


@dataclass(frozen=True, eq=False)
class Prediction:
    """`samples` has a row for every sample, even one that failed quality control.

    `scored` holds the rows whose label is one of the model's classes, and `metrics` their metrics;
    both are empty without such labels.
    """

    classes: tuple[str, ...]
    samples: pd.DataFrame
    patients: pd.DataFrame
    scored: pd.DataFrame
    metrics: pd.DataFrame
    notes: tuple[str, ...]


def summarise(
    data: Dataset, calls: pd.DataFrame, dropped: dict[int, str], task: Task, seen: bool
) -> Prediction:
    """`calls` is indexed by row of `data`. `seen` says that this is the training data."""
    codes = np.full(len(data), -1) if data.y is None else task.codes(data.y)
    given = np.full(len(data), "") if data.y is None else data.y
    table = pd.DataFrame(
        {
            "sample": data.sample_ids,
            "group": data.sample_ids if data.groups is None else data.groups,
            "label": np.where(codes >= 0, np.array(task.classes)[codes], given),
            "patient": numbered(data.patients),
            "repeat": 1,
            "fold": 1,
        }
    ).join(calls.astype({"unusual": "boolean"}))
    table["quality"] = [f"failed: {dropped[r]}" if r in dropped else "passed" for r in table.index]
    called = table.loc[calls.index]
    scored = called[codes[calls.index] >= 0].reset_index(drop=True)
    metrics = pd.DataFrame([measure(scored, task.classes)] if len(scored) else [])
    hidden = ["patient", "repeat", "fold"] + (["label"] if data.y is None else [])
    unscored = 0 if data.y is None else len(called) - len(scored)
    counts = {
        "No call, after failing quality control": len(dropped),
        "Unlike the training data, so trust the call little": called["unusual"].sum(),
        "Left out of the metrics, with no label that the model knows": unscored,
    }
    notes = [f"{what}: {n:,} of {len(data):,} samples." for what, n in counts.items() if n]
    if seen:
        notes.insert(
            0, "These are the samples that the model was trained on: this is no validation."
        )
    patients = _patients(table, called, task).drop(columns=hidden, errors="ignore")
    samples = table.drop(columns=hidden + (["group"] if data.groups is None else []))
    return Prediction(task.classes, samples, patients, scored, metrics, tuple(notes))


def _patients(table: pd.DataFrame, called: pd.DataFrame, task: Task) -> pd.DataFrame:
    """The commonest call, mean scores, the smallest radius and the share of unusual samples."""
    keys = ["patient", "label"]
    everyone = table[["group", *keys]].drop_duplicates(keys)
    if called.empty:
        return everyone.assign(predicted=pd.Series(dtype=str), samples=0).reset_index(drop=True)
    rules = {name: "mean" for name in called if name.startswith(("score", "probability"))}
    rules |= ({"radius": "min"} if "radius" in called else {}) | {"unusual": "mean"}
    votes = patient_calls(called, task.classes, by=keys).drop(columns="group")
    votes = votes.join(called.groupby(keys).agg(rules), on=keys)
    return (
        everyone.merge(votes, how="left", on=keys).fillna({"samples": 0}).astype({"samples": int})
    )
