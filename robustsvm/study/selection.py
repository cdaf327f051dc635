"""What the sparse models of a Result selected, and which labels they doubt."""

import numpy as np
import pandas as pd

from robustsvm.study.methods import ON_ALL_DATA, ON_SUBSAMPLES, Row
from robustsvm.study.metrics import codes_of, scores_of
from robustsvm.study.plan import ALL_DATA
from robustsvm.study.result import Result, rows_of

_SELECTED = ["feature", "column", "label", "coefficient", "odds_ratio", "frequency"]


def selected(result: Result, entry: Row, scenario: str = "clean") -> pd.DataFrame:
    """The features of the fit to all data, strongest first, and how often the folds agree."""
    rows = rows_of(result.coefficients, entry, scenario)
    if rows.empty:
        return pd.DataFrame(columns=_SELECTED)
    final = rows[rows["fold"] == ALL_DATA]
    shares = selection_frequency(result, entry, scenario).set_index("column")["frequency"]
    table = final.assign(
        odds_ratio=np.exp(final["coefficient"].clip(-700, 700)),
        frequency=final["column"].map(shares).fillna(0.0),
    )
    return table.sort_values("coefficient", key=np.abs, ascending=False)[_SELECTED]


def selection_frequency(result: Result, entry: Row, scenario: str = "clean") -> pd.DataFrame:
    """The share of the folds' fits that use each feature, commonest first."""
    entry = (entry[0], entry[1].replace(ON_ALL_DATA, ON_SUBSAMPLES))
    fits, rows = (rows_of(table, entry, scenario) for table in (result.fits, result.coefficients))
    uses = rows[rows["fold"] != ALL_DATA].drop_duplicates(["repeat", "fold", "column"])
    counts = uses.groupby(["column", "feature"]).size().sort_values(ascending=False, kind="stable")
    return (counts / (fits["fold"] != ALL_DATA).sum()).rename("frequency").reset_index()


def feature_values(result: Result, columns: list[int]) -> pd.DataFrame:
    """Samples by selected features, normalised, less any that the result did not keep."""
    kept = result.values[result.values["column"].isin(columns)]
    wide = kept.pivot(index="row", columns="column", values="value")
    return wide[[column for column in dict.fromkeys(columns) if column in wide]]


def suspects(result: Result, entry: Row) -> pd.DataFrame:
    """Samples by the probability of their own label, lowest first, from held-out fits."""
    rows, classes = rows_of(result.predictions, entry), result.about.classes
    probabilities = scores_of(rows, classes, "probability")
    if len(classes) == 2:
        probabilities = np.hstack([1 - probabilities, probabilities])
    means = pd.DataFrame(probabilities).groupby(rows["row"].to_numpy()).mean()
    samples = result.samples.iloc[means.index][["sample", "group", "label"]]
    own = means.to_numpy()[np.arange(len(means)), codes_of(samples["label"], classes)]
    table = samples.assign(trust=own, likeliest=np.array(classes)[means.to_numpy().argmax(axis=1)])
    return table.sort_values("trust", kind="stable")
