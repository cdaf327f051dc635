"""The one way from a Study and a Dataset to a Result."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from robustsvm.data.dataset import Dataset
from robustsvm.study.assembly import assemble
from robustsvm.study.cohort import Cohort, prepare
from robustsvm.study.execution import Progress, execute, serial_blas, stages
from robustsvm.study.folds import units_of
from robustsvm.study.methods import ON_SUBSAMPLES, bare
from robustsvm.study.result import Result
from robustsvm.study.spec import Study


def run(
    study: Study,
    data: Dataset,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda done: None,
) -> Result:
    """Run a study. The result is the same for any number of `jobs`, and on a Dask `scheduler`.

    `progress` is called with the share of the work that is done.
    """
    start = time.perf_counter()
    with serial_blas:
        cohort = prepare(study, data)
        cohorts = {"": cohort} | (_flattering(cohort, data) if study.flattery else {})
        results = {
            name: assemble(each, data, execute(each, jobs or study.jobs, scheduler, advance))
            for (name, each), advance in stages(list(cohorts.items()), progress)
        }
    result = results.pop("")
    about = replace(result.about, seconds=time.perf_counter() - start)
    return replace(result, about=about, flattery=_flattery_table(results))


def _flattering(cohort: Cohort, data: Dataset) -> dict[str, Cohort]:
    """The same comparison, evaluated in the two ways that make results look better."""
    extras = ("contamination", "stress", "sensitivity", "specificity")
    study = cohort.study.replace(
        **dict.fromkeys(extras), permutations=0, repeats=1, rho_curve=False
    )
    cohorts = {}
    rows = units_of(cohort.data.X, np.arange(len(cohort.data)))
    if rows.max() > cohort.units.max():
        folds = study.cv if isinstance(study.cv, int) else 5
        cohorts["rows shuffled"] = replace(cohort, study=study.replace(cv=folds), units=rows)
    if not study.published:
        published = study.replace(protocol="published", norm=None, lam=None)
        cohorts["published protocol"] = prepare(published, data)
    return cohorts


def _flattery_table(results: dict[str, Result]) -> pd.DataFrame:
    tables = [
        result.metrics[["method", "variant", "accuracy"]].assign(evaluation=name)
        for name, result in results.items()
    ]
    if not tables:
        return pd.DataFrame()
    table = pd.concat(tables, ignore_index=True)
    table = table[~table["variant"].str.endswith(ON_SUBSAMPLES)].reset_index(drop=True)
    return table.assign(variant=table["variant"].map(bare))
