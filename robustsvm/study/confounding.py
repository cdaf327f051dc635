"""Whether the batch alone tells the class."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats, Ints

_PERMUTATIONS = 999
_LEVEL = 0.01
_MIN_GAIN = 0.05


@dataclass(frozen=True, eq=False)
class Confounding:
    """`table` counts patients by batch and class; `accuracy` is what the batch alone scores."""

    table: pd.DataFrame
    accuracy: float
    majority_rate: float
    p_value: float
    confounded: bool


def check_batches(samples: pd.DataFrame) -> Confounding | None:
    """Call each patient by the other patients of its batch. None without two batches."""
    if "batch" not in samples or samples["batch"].nunique() < 2:
        return None
    cells = samples.drop_duplicates(["patient", "batch", "label"])
    batches, codes, patients = (pd.factorize(cells[n])[0] for n in ("batch", "label", "patient"))
    mates = pd.factorize(patients * (batches.max() + 1) + batches)[0]
    rng = np.random.default_rng(0)
    right = _called_right(batches, codes, mates, balanced=False)
    # Judged with classes weighted equally, or a batch that holds all of a rare class would pass.
    observed = _balanced_accuracy(batches, codes, mates)
    null = [_balanced_accuracy(batches, c, mates) for c in _relabelled(codes, patients, rng)]
    p_value = (1 + np.sum(np.array(null) >= observed)) / (1 + _PERMUTATIONS)
    return Confounding(
        table=pd.crosstab(cells["batch"], cells["label"]),
        accuracy=float(right.mean()),
        majority_rate=float(np.bincount(codes).max() / len(codes)),
        p_value=float(p_value),
        confounded=bool(p_value <= _LEVEL and observed >= 1 / (codes.max() + 1) + _MIN_GAIN),
    )


def _relabelled(codes: Ints, patients: Ints, rng: np.random.Generator) -> Ints:
    """Shuffled labels, one row a draw. A patient measured in several batches keeps one label."""
    _, first, owner = np.unique(
        patients * (codes.max() + 1) + codes, return_index=True, return_inverse=True
    )
    return rng.permuted(np.tile(codes[first], (_PERMUTATIONS, 1)), axis=1)[:, owner]


def _balanced_accuracy(batches: Ints, codes: Ints, mates: Ints) -> float:
    right = _called_right(batches, codes, mates, balanced=True)
    return float(np.mean(np.bincount(codes, right) / np.bincount(codes)))


def _called_right(batches: Ints, codes: Ints, mates: Ints, balanced: bool) -> Floats:
    totals = np.bincount(codes)

    def counts(groups: Ints) -> Floats:
        flat = np.bincount(groups * len(totals) + codes, minlength=(groups.max() + 1) * len(totals))
        return flat.reshape(-1, len(totals))[groups].astype(float)

    others = counts(batches) - counts(mates)
    # Ties, and patients alone in their batch, go to the commonest class.
    votes = others / (totals if balanced else 1) + 1e-9 * totals / len(codes)
    return (votes.argmax(axis=1) == codes).astype(float)
