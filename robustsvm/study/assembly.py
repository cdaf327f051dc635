"""Gathering the records of all pieces into a Result."""

from importlib.metadata import version
from platform import python_version

import numpy as np
import pandas as pd

from robustsvm import __version__
from robustsvm.data.dataset import Dataset
from robustsvm.preprocess.projection import group_means
from robustsvm.study.cohort import Cohort
from robustsvm.study.methods import bare
from robustsvm.study.plan import ALL_DATA, PERMUTED
from robustsvm.study.records import Chunk, Records, table_of
from robustsvm.study.result import About, Result
from robustsvm.study.stress import DAMAGE

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas")
_VALUES_KEPT = 1_000_000  # of selected features, so that a result stays small


def assemble(cohort: Cohort, source: Dataset, pieces: list[Records]) -> Result:
    tables = _ordered_tables(cohort, pieces)
    samples = samples_table(cohort.data, cohort.patients)
    tallies = tables.pop("tallies", pd.DataFrame())
    tables["predictions"] = with_samples(tables["predictions"], samples)
    if "loadings" in tables:
        tables["loadings"] = _mean_loadings(tables["loadings"], tables["fits"], cohort)
    if "coefficients" in tables:
        tables["values"] = _selected_values(tables["coefficients"], cohort)
    if cohort.study.stress:
        tables["stress"] = _stress_curves(_scores(tallies), cohort.study.stress.kinds)
    if cohort.study.permutations:
        tables["permutations"] = _permutation_scores(_scores(tallies))
    if cohort.data.axis is not None:
        means = group_means(cohort.data.X, cohort.codes)
        tables["mean_spectra"] = table_of(
            {"label": name, "position": cohort.data.axis, "intensity": mean}
            for name, mean in zip(cohort.task.classes, means, strict=True)
        )
    dropped = pd.DataFrame(cohort.dropped, columns=["sample", "reason"], dtype=str)
    about = describe(source, cohort.task.classes, cohort.data.X.shape[1])
    return Result(cohort.study, about, samples=samples, dropped=dropped, **tables)


def describe(source: Dataset, classes: tuple[str, ...], n_features: int) -> About:
    return About(
        name=source.name,
        kind=source.kind,
        classes=classes,
        features=n_features,
        has_patients=source.groups is not None,
        digest=source.digest,
        credit=source.credit,
        caveat=source.caveat,
        simulated=source.simulated,
        true_features=tuple(source.true_features),
        notes=tuple(source.notes),
        versions={"robustsvm": __version__, "python": python_version()}
        | {name: version(name) for name in _LIBRARIES},
    )


def samples_table(data: Dataset, patients: np.ndarray) -> pd.DataFrame:
    """`group` is the patient's name, and `patient` a number that is unique even without names."""
    groups = data.sample_ids if data.groups is None else data.groups
    columns = {"sample": data.sample_ids, "group": groups, "patient": patients, "label": data.y}
    return pd.DataFrame(columns | ({} if data.batches is None else {"batch": data.batches}))


def with_samples(predictions: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    described = samples[["sample", "group", "patient", "label"]].iloc[predictions["row"]]
    keys, calls = predictions.loc[:, :"row"], predictions.loc[:, "predicted":]
    return pd.concat([keys, described.reset_index(drop=True), calls], axis=1)


def _ordered_tables(cohort: Cohort, pieces: list[Records]) -> dict[str, pd.DataFrame]:
    """Rows in the order of the study, however the work was cut up."""
    entries = {(e.method, e.variant): n for n, e in enumerate(cohort.study.entries)}

    def place(chunk: Chunk) -> tuple:
        entry = entries[chunk["method"], bare(chunk["variant"])]
        return chunk["scenario"], entry, chunk["variant"], chunk["repeat"], chunk["fold"]

    names = sorted({name for records in pieces for name in records})
    return {
        name: table_of(sorted((c for records in pieces for c in records.get(name, ())), key=place))
        for name in names
    }


def _mean_loadings(loadings: pd.DataFrame, fits: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """Means over the folds, in which a feature that a fold screened out counts as 0."""
    keys = ["method", "variant", "column"]
    sums = loadings.groupby(keys, sort=False)[["importance", "direction"]].sum()
    table = (sums / fits["fold"].max()).reset_index()
    return table.assign(feature=cohort.data.feature_names[table["column"]])


def _selected_values(coefficients: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """Every sample's normalised, uncontaminated value of each feature that a final model uses."""
    final = coefficients.loc[coefficients["fold"] == ALL_DATA, "column"]
    n_samples = len(cohort.data)
    columns = final.value_counts().index[: _VALUES_KEPT // n_samples].to_numpy()
    training, normaliser = cohort.training(np.arange(n_samples), seed=0)
    values = training.X[:, np.searchsorted(normaliser.columns, columns)]
    return pd.DataFrame(
        {
            "row": np.repeat(np.arange(n_samples), len(columns)),
            "column": np.tile(columns, n_samples),
            "value": values.ravel(),
        }
    )


def _scores(tallies: pd.DataFrame) -> pd.DataFrame:
    """Accuracy and balanced accuracy, pooled over the folds of each repeat."""
    keys = ["method", "variant", "scenario", "level", "repeat"]
    by_class = tallies.groupby([*keys, "label"], sort=False)[["right", "samples"]].sum()
    totals = by_class.groupby(keys, sort=False).sum()
    recall = (by_class["right"] / by_class["samples"]).groupby(keys, sort=False).mean()
    scores = {"accuracy": totals["right"] / totals["samples"], "balanced_accuracy": recall}
    return pd.DataFrame(scores).reset_index()


def _stress_curves(scores: pd.DataFrame, kinds: tuple[str, ...]) -> pd.DataFrame:
    curves = [
        scores[scores["scenario"].isin(["clean", kind])].assign(scenario=kind)
        for kind in DAMAGE
        if kind in kinds
    ]
    table = pd.concat(curves).rename(columns={"scenario": "stress"})
    return table.sort_values("level", kind="stable", ignore_index=True)


def _permutation_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """Permutation 0 is the true labelling, on the first repeat's folds."""
    kept = scores[scores["scenario"].isin(["clean", PERMUTED]) & (scores["repeat"] == 1)]
    numbers = (kept["level"] + (kept["scenario"] == PERMUTED)).astype(int)
    table = kept.assign(permutation=numbers).drop(columns=["scenario", "level", "repeat"])
    return table.sort_values("permutation", kind="stable", ignore_index=True)
