"""How often the verdict names a winner among equals, and how often intervals cover the truth."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from benchmarks.common import header, row
from robustsvm.data.splits import stratified_splits
from robustsvm.study.comparison import LEVEL, p_value_of, paired_difference
from robustsvm.study.metrics import measure

CLASSES = ("control", "disease")


def simulate(
    rng: np.random.Generator, patients: int, replicates: int, shifts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Values of variance 1, of which 70% is shared by one patient's replicates."""
    owner = np.repeat(np.arange(patients), replicates)
    own = rng.normal(0, 0.7**0.5, (patients, len(shifts)))[owner]
    codes = owner % 2
    return own + rng.normal(0, 0.3**0.5, own.shape) + np.outer(codes - 0.5, shifts), codes, owner


def false_claims(
    patients: int, folds: int, repeats: int, runs: int, shifts: tuple[float, float] = (0.5, 0.5)
) -> float:
    """Two nearest-mean classifiers, each on eight features of its own, shifted by class.

    With unequal `shifts` the first is truly better, and this is the power of the test.
    """
    rng, claims = np.random.default_rng(0), 0
    for _ in range(runs):
        X, codes, owner = simulate(rng, patients, 5, np.repeat(shifts, 8))
        parts: list[dict[str, np.ndarray]] = []
        for repeat in range(repeats):
            fold_of, calls = np.empty_like(codes), np.empty((2, len(codes)), dtype=int)
            for fold, (train, test) in enumerate(stratified_splits(codes, owner, folds, repeat)):
                low, high = (X[train][codes[train] == code].mean(axis=0) for code in (0, 1))
                terms = (X[test] - (low + high) / 2) * (high - low)
                fold_of[test], calls[:, test] = fold, terms.reshape(-1, 2, 8).sum(axis=2).T > 0
            known = {"fold": fold_of, "patient": owner, "label": codes}
            parts.append(
                known | {"repeat": 0 * codes + repeat, "first": calls[0], "second": calls[1]}
            )
        rows = pd.DataFrame({name: np.concatenate([p[name] for p in parts]) for name in parts[0]})
        pair = (rows.assign(predicted=rows[name]) for name in ("first", "second"))
        claims += p_value_of(*paired_difference(*pair)) < LEVEL
    return claims / runs


def interval_coverage(
    patients: int, replicates: int, runs: int, shift: float = 2.0
) -> dict[str, float]:
    """For a fixed classifier, whose true metrics are known in closed form."""
    rng, rate = np.random.default_rng(0), norm.cdf(shift / 2)
    truth = dict.fromkeys(["accuracy", "sensitivity", "precision"], rate)
    truth |= {"mcc": 2 * rate - 1, "auc": norm.cdf(shift / 2**0.5)}
    hits = dict.fromkeys(truth, 0)
    for _ in range(runs):
        X, codes, owner = simulate(rng, patients, replicates, np.array([shift]))
        labels, called = np.array(CLASSES)[[codes, (X[:, 0] > 0).astype(int)]]
        known = {
            "repeat": 1,
            "fold": owner // 2 % 5,
            "patient": owner,
            "group": owner,
            "label": labels,
        }
        found = measure(pd.DataFrame(known | {"predicted": called, "score": X[:, 0]}), CLASSES)
        for name, value in truth.items():
            hits[name] += found[f"{name}_low"] <= value <= found[f"{name}_high"]
    return {name: count / runs for name, count in hits.items()}


def main() -> None:
    header(
        "Patients", "Folds", "Repeats", "Equal, no signal", "Equal, with signal", "One is better"
    )
    for patients in (30, 100):
        for folds, repeats in ((5, 1), (5, 5), (10, 3), (patients, 1)):
            cases = ((0, 0), (0.5, 0.5), (1, 0.5))
            shares = [false_claims(patients, folds, repeats, 1000, shifts) for shifts in cases]
            row(patients, folds, repeats, *(f"{share:.1%}" for share in shares))
    header(
        "Patients",
        "Replicates",
        "True accuracy",
        "Accuracy",
        "Sensitivity",
        "Precision",
        "MCC",
        "AUC",
    )
    for patients, shift in ((20, 2), (60, 2), (60, 3.5)):
        for replicates in (1, 10):
            shares = [
                norm.cdf(shift / 2),
                *interval_coverage(patients, replicates, 1000, shift).values(),
            ]
            row(patients, replicates, *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    main()
