"""Tables 1 to 6 of Ghosh, Jaenada and Pardo (2022), doi:10.1007/s42519-022-00295-3.

genes-accuracy.csv and genes-coefficients.csv hold their figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd

from robustsvm.data.dataset import Dataset
from robustsvm.study.execution import Progress
from robustsvm.study.methods import ON_ALL_DATA, PAPER_ALPHAS, PAPER_METHODS, bare
from robustsvm.study.result import Result
from robustsvm.study.runner import run
from robustsvm.study.selection import selected
from robustsvm.study.spec import Contamination, Study

COHORT = "airway-covid"
MEASURES = ["model_size", "accuracy", "sensitivity", "specificity"]


@dataclass(frozen=True)
class GeneTask:
    """`tables` are the paper's numbers for its accuracy, DPD and likelihood coefficient tables."""

    title: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    tables: tuple[int, int, int] = (1, 2, 5)


AIRWAY_TASKS = (
    GeneTask("COVID-19 against all others", ("SC2",), ("no_virus", "other_virus")),
    GeneTask("COVID-19 against other viruses", ("SC2",), ("other_virus",), (3, 4, 6)),
)


@dataclass(frozen=True, eq=False)
class Reproduction:
    """One task under the paper's protocol, which scores on training samples, and held out."""

    task: GeneTask
    published_protocol: Result
    held_out: Result

    @property
    def comparable(self) -> bool:
        """Whether the paper's figures are about this data."""
        return self.held_out.about.name == COHORT

    def accuracy_table(self) -> pd.DataFrame:
        """Table 1 or 3: a row for each method, scenario and way of training."""
        ours = self.published_protocol.metrics.copy()
        ours[["variant", "training"]] = ours["variant"].str.split(", ", expand=True)
        keys = ["scenario", "method", "variant", "training"]
        table = pd.concat(
            [ours, self.held_out.metrics.assign(training="held out")], ignore_index=True
        )
        table = table[[*keys, *MEASURES, "auc"]]
        if not self.comparable:
            return table
        theirs = published_accuracy(self.task).drop(columns="table")
        return table.merge(theirs, how="left", on=keys, suffixes=("", "_published"))

    def coefficient_table(self, robust: bool) -> pd.DataFrame:
        """Table 2 or 4 for the DPD methods, 5 or 6 for the others: fits to all clean data."""
        result, keys = self.published_protocol, ["method", "variant", "feature"]
        parts = [
            selected(result, entry).assign(method=entry[0], variant=bare(entry[1]))
            for entry in result.entries
            if entry[1].endswith(ON_ALL_DATA) and ("dpd" in entry[0]) == robust
        ]
        table = pd.concat(parts, ignore_index=True)[[*keys, "coefficient", "odds_ratio"]]
        if not self.comparable:
            return table
        theirs = _published("genes-coefficients.csv", self.task.tables[1 if robust else 2])
        return table.merge(theirs.drop(columns="table"), "outer", keys, suffixes=("", "_published"))


def tasks_for(
    data: Dataset, positive: Sequence[str], negative: Sequence[str]
) -> Sequence[GeneTask]:
    if data.name == COHORT:
        return AIRWAY_TASKS
    return [GeneTask(data.name, tuple(positive), tuple(negative))]


def published_accuracy(task: GeneTask) -> pd.DataFrame:
    return _published("genes-accuracy.csv", task.tables[0])


def reproduce(
    task: GeneTask, data: Dataset, progress: Progress = lambda done: None, **where: Any
) -> Reproduction:
    study = Study(
        positive=task.positive,
        negative=task.negative,
        method=PAPER_METHODS,
        alpha=PAPER_ALPHAS,
        cv=5 if data.folds is None else "predefined",
        contamination=Contamination(),
    )
    as_published = study.replace(protocol="published")
    first = run(as_published, data, progress=lambda done: progress(done / 4), **where)
    second = run(study, data, progress=lambda done: progress((1 + 3 * done) / 4), **where)
    return Reproduction(task, first, second)


def _published(name: str, table: int) -> pd.DataFrame:
    with files(__package__).joinpath(name).open(encoding="utf-8") as file:
        rows = pd.read_csv(file)
    return rows[rows["table"] == table]
