"""Metrics of held-out predictions, each with a 95% interval from resampling patients.

Patients are resampled by random weights (the Bayesian bootstrap), so no draw loses a class.
An interval also spans the draws with an imaginary right and wrong patient added, which keeps
a perfect score on ten patients from looking certain.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.study.scoring import one_versus_all, weighted_auc

KEYS = ["method", "variant", "scenario"]
RATES = ["accuracy", "balanced_accuracy", "sensitivity", "specificity", "precision"]
METRICS = [*RATES, "mcc", "auc", "group_accuracy", "vote_accuracy"]
_DRAWS = 1000


def metrics_table(
    predictions: pd.DataFrame, fits: pd.DataFrame, classes: Sequence[str]
) -> pd.DataFrame:
    rows = [
        dict(zip(KEYS, key, strict=True)) | measure(part, classes)
        for key, part in predictions.groupby(KEYS, sort=False)
    ]
    scored = fits.merge(predictions[[*KEYS, "fold"]].drop_duplicates())
    costs = scored.groupby(KEYS).agg(model_size=("model_size", "mean"), seconds=("seconds", "sum"))
    table = pd.DataFrame(rows).join(costs, on=KEYS)
    first = [*KEYS, *METRICS, "model_size", "seconds"]
    return table[first + [name for name in table if name not in first]]


def measure(predictions: pd.DataFrame, classes: Sequence[str]) -> dict[str, float | bool]:
    """Every metric of one method's predictions, with `_low` and `_high` for its interval."""
    rng = np.random.default_rng(0)
    patients = pd.factorize(predictions["patient"], sort=True)[0]
    weights = rng.exponential(size=(1 + _DRAWS, patients.max() + 1))
    weights[0] = 1  # the cohort as it is, which gives the estimates
    truth, called = (codes_of(predictions[name], classes) for name in ("label", "predicted"))
    per_patient = confusion(truth, called, len(classes), patients)
    sizes = per_patient.sum(axis=(1, 2))
    own_accuracy = np.trace(per_patient, axis1=1, axis2=2) / sizes
    votes = patient_calls(predictions, classes)
    vote_weights = weights[:, pd.factorize(votes["patient"], sort=True)[0]]
    auc, pooled = _auc(predictions, truth, classes, weights, patients)
    matrices = np.tensordot(weights, per_patient, axes=1)
    means = {
        "auc": auc,
        "group_accuracy": weights @ own_accuracy / weights.sum(axis=1),
        "vote_accuracy": vote_weights @ is_right(votes) / vote_weights.sum(axis=1),
    }

    by_class = np.count_nonzero(per_patient.sum(axis=2), axis=0)
    imaginary = rng.gamma(2 / len(classes) ** 2, sizes.mean(), matrices.shape)
    doubted = rates(matrices + imaginary * (by_class > 0)[:, None])
    for name, draws in means.items():
        count = by_class[by_class > 0].min() if name == "auc" else len(sizes)
        right, wrong = rng.gamma(0.5, size=(2, len(draws)))
        doubted[name] = (count * draws + right) / (count + right + wrong)

    measured: dict[str, float | bool] = {}
    for name, draws in (rates(matrices) | means).items():
        ends = [draws[0], *np.percentile([draws, doubted[name]], [2.5, 97.5], axis=1).flat]
        measured |= {name: draws[0], f"{name}_low": np.min(ends), f"{name}_high": np.max(ends)}
    return measured | {
        "group_accuracy_sd": own_accuracy.std(ddof=1) if len(sizes) > 1 else np.nan,
        "majority_rate": np.bincount(truth).max() / len(truth),
        "auc_pooled": pooled,
        "collapsed": bool((called == called[0]).all()),
    }


def is_right(predictions: pd.DataFrame) -> Bools:
    return (predictions["label"] == predictions["predicted"]).to_numpy()


def codes_of(labels: pd.Series, classes: Sequence[str]) -> Ints:
    return pd.Index(classes).get_indexer(labels)


def confusion(truth: Ints, called: Ints, n_classes: int, groups: Ints | None = None) -> Floats:
    """Counts by true class, then called class; with `groups`, one such matrix for each."""
    index = np.zeros_like(truth) if groups is None else groups
    counts = np.zeros((index.max() + 1, n_classes, n_classes))
    np.add.at(counts, (index, truth, called), 1)
    return counts[0] if groups is None else counts


def class_rates(matrices: Floats) -> dict[str, Floats]:
    """Each class against all others, from (..., classes, classes) confusion matrices."""
    hits = np.diagonal(matrices, axis1=-2, axis2=-1)
    actual, called = matrices.sum(axis=-1), matrices.sum(axis=-2)
    others = actual.sum(axis=-1, keepdims=True) - actual
    return {
        "sensitivity": _ratio(hits, actual, np.nan),
        "specificity": _ratio(others - called + hits, others, np.nan),
        "precision": _ratio(hits, called, 0.0),
    }


def confusion_of(predictions: pd.DataFrame, classes: Sequence[str]) -> Floats:
    truth, called = (codes_of(predictions[name], classes) for name in ("label", "predicted"))
    return confusion(truth, called, len(classes))


def class_table(predictions: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame({"label": list(classes), **class_rates(confusion_of(predictions, classes))})


def rates(matrices: Floats) -> dict[str, Floats]:
    """With two classes the rates are the positive class's; with more, means over the classes."""
    actual, called = matrices.sum(axis=2), matrices.sum(axis=1)
    total, right = actual.sum(axis=1), np.trace(matrices, axis1=1, axis2=2)
    by_class, present = class_rates(matrices), actual[0] > 0
    reported = [1] if len(present) == 2 else present
    spreads = (total**2 - (actual**2).sum(axis=1)) * (total**2 - (called**2).sum(axis=1))
    agreement = right * total - (actual * called).sum(axis=1)
    return {
        "accuracy": right / total,
        "balanced_accuracy": by_class["sensitivity"][:, present].mean(axis=1),
        **{name: values[:, reported].mean(axis=1) for name, values in by_class.items()},
        "mcc": _ratio(agreement, np.sqrt(np.maximum(spreads, 0)), 0.0),
    }


def scores_of(predictions: pd.DataFrame, classes: Sequence[str], prefix: str = "score") -> Floats:
    """One column for two classes, else one for each class; NaN where a method gives none."""
    names = [prefix] if len(classes) == 2 else [f"{prefix}_{name}" for name in classes]
    return predictions.reindex(columns=names).to_numpy(dtype=float)


def patient_calls(
    predictions: pd.DataFrame,
    classes: Sequence[str],
    by: Sequence[str] = ("repeat", "patient", "label"),
) -> pd.DataFrame:
    """One call for each patient and label: the commonest, with the mean score breaking ties."""
    cells = predictions.groupby(list(by), sort=False).ngroup().to_numpy()
    called = codes_of(predictions["predicted"], classes)
    sizes = np.bincount(cells)
    shares = confusion(np.zeros_like(called), called, len(classes), cells)[:, 0] / sizes[:, None]
    scores = np.transpose([np.bincount(cells, s) for s in scores_of(predictions, classes).T])
    scores = np.hstack([np.zeros_like(scores), scores]) if len(classes) == 2 else scores
    winner = np.where(shares == shares.max(axis=1, keepdims=True), scores, -np.inf).argmax(axis=1)
    firsts = predictions.iloc[np.unique(cells, return_index=True)[1]]
    return firsts[list(dict.fromkeys([*by, "group"]))].assign(
        predicted=np.array(classes)[winner], agreement=shares.max(axis=1), samples=sizes
    )


def auc_parts(predictions: pd.DataFrame, truth: Ints) -> tuple[list[Ints], bool]:
    """The rows of each fold; or of each repeat, pooled, if some fold lacks a class."""
    folds = list(predictions.groupby(["repeat", "fold"]).indices.values())
    n_classes = len(np.unique(truth))
    if all(len(np.unique(truth[rows])) == n_classes for rows in folds):
        return folds, False
    return list(predictions.groupby("repeat").indices.values()), True


def _auc(
    predictions: pd.DataFrame, truth: Ints, classes: Sequence[str], weights: Floats, patients: Ints
) -> tuple[Floats, bool]:
    scores = scores_of(predictions, classes)
    parts, pooled = auc_parts(predictions, truth)
    areas = [
        weighted_auc(is_class, column, weights[:, patients[rows]])
        for rows in parts
        for is_class, column in one_versus_all(truth[rows], scores[rows])
    ]
    return np.mean(areas, axis=0) if areas else np.full(len(weights), np.nan), pooled


def _ratio(top: Floats, bottom: Floats, otherwise: float) -> Floats:
    return np.divide(top, bottom, out=np.full(np.shape(top), otherwise), where=bottom > 0)
