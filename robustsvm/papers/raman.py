"""Tables 2 to 6 of Piazza et al. (2025), arXiv:2501.17904. raman.csv holds their figures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from robustsvm.data.dataset import Dataset
from robustsvm.study.execution import Progress, stages
from robustsvm.study.methods import KERNEL_TITLES
from robustsvm.study.metrics import class_table
from robustsvm.study.runner import run
from robustsvm.study.spec import Preprocessing, Study

COHORT = "saliva-raman"
TABLES = {
    "2": "Accuracy of the deterministic SVM, by kernel, with ν from a grid",
    "3": "Precision, sensitivity, specificity and MCC of the same runs",
    "4": "The best kernel against scikit-learn",
    "5": "Deterministic against robust, both tuned by Bayesian search",
    "6": "Summary of accuracies",
}
PARTS = {"a": "complete", "b": "average"}
MODELS = {
    "scikit-learn": "scikit-learn SVC",
    "grid": "deterministic, grid",
    "bayes": "deterministic, Bayesian",
    "robust": "robust, Bayesian",
}
Figures = dict[str, float]


@dataclass(frozen=True)
class Cell:
    """One leave-one-patient-out run of the paper."""

    data: str
    task: str
    model: str
    kernel: str

    @property
    def study(self) -> Study:
        sides = [side.split(" or ") for side in self.task.split(" vs ")]
        positive, negative = sides if len(sides) == 2 else ([], [])
        return Study(
            positive=positive,
            negative=negative,
            method={"scikit-learn": "svc", "robust": "robust-svm"}.get(self.model, "svm"),
            kernel=self.kernel,
            tuning="bayes" if self.model in ("bayes", "robust") else "grid",
            protocol="published",
            preprocessing=Preprocessing(average=self.data == "average"),
        )

    def __str__(self) -> str:
        return f"{self.task}: {KERNEL_TITLES[self.kernel]} kernel, {MODELS[self.model]}"


def published(table: str) -> pd.DataFrame:
    """The figures of a table named like "2a". Rates are in percent; a dash there is NaN here."""
    rows = _all_published()
    return rows[(rows["table"] == table[0]) & (rows["data"] == PARTS[table[1]])]


def cells_of(table: str) -> list[Cell]:
    return list(dict.fromkeys(c for row in published(table).itertuples() for c in _cells(row)))


def compute(
    cells: Iterable[Cell], data: Dataset, progress: Progress = lambda done: None, **where: Any
) -> Iterator[tuple[Cell, Figures]]:
    """Run cells one by one, so that a cancelled table keeps those that it finished."""
    for cell, advance in stages(list(cells), progress):
        result = run(cell.study, data, progress=advance, **where)
        metrics = result.metrics.iloc[0]
        rates = {name: metrics[name] for name in ("precision", "sensitivity", "specificity")}
        rates |= {"accuracy": metrics["group_accuracy"], "sd": metrics["group_accuracy_sd"]}
        for row in class_table(result.predictions, result.about.classes).itertuples():
            rates |= {f"{n} {row.label}": getattr(row, n) for n in ("sensitivity", "specificity")}
        percents = {name: 100 * rate for name, rate in rates.items()}
        yield cell, percents | {"mcc": metrics["mcc"], "seconds": result.about.seconds}


def side_by_side(table: str, computed: Mapping[Cell, Figures]) -> pd.DataFrame:
    """Each published figure and ours, which is NaN until every run that it needs is done."""
    rows = published(table)
    ours = [
        np.max([computed.get(cell, {}).get(row.metric, np.nan) for cell in _cells(row)])
        for row in rows.itertuples()
    ]
    return rows.assign(ours=ours).reset_index(drop=True)


def _cells(row: Any) -> list[Cell]:
    kernels = KERNEL_TITLES if row.kernel == "best" else [row.kernel]
    return [Cell(row.data, row.task, row.model, kernel) for kernel in kernels]


@cache
def _all_published() -> pd.DataFrame:
    with files(__package__).joinpath("raman.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file, dtype={"table": str})
