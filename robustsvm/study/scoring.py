"""The scores that tuning and thresholds are chosen by."""

from collections.abc import Sequence

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.study.training import Training
from robustsvm.svm.expansion import winners


def tuning_score(
    training: Training, held_out: Sequence[Ints], fold_scores: Sequence[Floats | None]
) -> dict[str, float]:
    """A candidate's accuracy on the inner folds, and the score that ranks it.

    Accuracy on a few patients moves in coarse steps, so the score averages it with the AUC.
    The published protocol ranks by accuracy alone.
    """
    scores = [part for part in fold_scores if part is not None]
    if len(scores) < len(held_out):  # the solver gave up on some fold
        return {"accuracy": np.nan, "score": 0.0}
    rows = np.concatenate(held_out)
    right = winners(np.concatenate(scores)) == training.codes[rows]
    accuracy = float(np.average(right, weights=training.weights[rows]))
    if training.study.published:
        return {"accuracy": accuracy, "score": accuracy}
    areas = [
        _auc(is_class, column)
        for part, part_scores in zip(held_out, scores, strict=True)
        for is_class, column in one_versus_all(training.codes[part], part_scores)
    ]
    return {"accuracy": accuracy, "score": (accuracy + float(np.mean(areas or [accuracy]))) / 2}


def one_versus_all(codes: Ints, scores: Floats) -> list[tuple[Bools, Floats]]:
    """(membership, score) for each class that has both members and others among the rows."""
    first = 1 if scores.shape[1] == 1 else 0
    pairs = [(codes == code, column) for code, column in enumerate(scores.T, start=first)]
    return [(is_class, column) for is_class, column in pairs if 0 < is_class.sum() < len(codes)]


def _auc(is_class: Bools, scores: Floats) -> float:
    return float(weighted_auc(is_class, scores, np.ones((1, len(scores))))[0])


def weighted_auc(is_class: Bools, scores: Floats, weights: Floats) -> Floats:
    """The area under the ROC curve for each row of sample `weights`; ties count a half."""
    others = np.flatnonzero(~is_class)
    others = others[np.argsort(scores[others])]
    below = np.zeros((len(weights), len(others) + 1))
    np.cumsum(weights[:, others], axis=1, out=below[:, 1:])
    beaten = sum(
        below[:, np.searchsorted(scores[others], scores[is_class], side=side)]
        for side in ("left", "right")
    )
    members = weights[:, is_class]
    return (beaten * members).sum(axis=1) / (2 * members.sum(axis=1) * below[:, -1])


def threshold_for(wanted: float, of_positives: bool, codes: Ints, scores: Floats) -> float:
    """The cut that calls at least the wanted share of one class right, and the fewest others."""
    sign = 1 if of_positives else -1
    oriented = sign * scores
    own = np.sort(oriented[codes == of_positives])[::-1]
    last = own[int(np.ceil(wanted * len(own) - 1e-9)) - 1]
    lower = oriented[oriented < last]
    return float(sign * (last + (lower.max() if len(lower) else last - 1)) / 2)
