"""Paired differences between methods on the same folds."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from robustsvm.study.methods import METHODS, Row, is_held_out
from robustsvm.study.metrics import is_right
from robustsvm.study.result import Result, rows_of

LEVEL = 0.05
_COLUMNS = ["method", "variant", "rival", "rival_variant", "scenario", "difference", "error", "df"]


def differences(result: Result) -> pd.DataFrame:
    """Accuracy minus a rival's, with intervals and p-values adjusted by Bonferroni's rule.

    Rows scored on their own training samples are left out: no test can speak for them.
    """
    held_out = [entry for entry in result.entries if is_held_out(entry[1])]
    rows = []
    for scenario in result.scenarios:
        parts = {entry: rows_of(result.predictions, entry, scenario) for entry in held_out}
        for first, second in _pairs(held_out):
            rows.append(
                (*first, *second, scenario, *paired_difference(parts[first], parts[second]))
            )
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[-3:], float))
    count = max(len(table), 1)
    reach = stdtrit(table["df"], 1 - LEVEL / 2 / count) * table["error"]
    p_value = p_value_of(table["difference"], table["error"], table["df"])
    table = table.assign(
        low=(table["difference"] - reach).clip(lower=-1),
        high=(table["difference"] + reach).clip(upper=1),
        p_adjusted=np.minimum(p_value * count, 1),
    )
    return table.assign(clear=table["p_adjusted"] < LEVEL).drop(columns=["error", "df"])


def paired_difference(first: pd.DataFrame, second: pd.DataFrame) -> tuple[float, float, float]:
    """The mean difference in accuracy, its standard error and the degrees of freedom.

    The variance over folds carries Nadeau and Bengio's correction for overlapping training sets.
    A few folds can agree by luck, and repeats reuse the same patients, so it is never taken below
    the variance over patients under the same correction. Each part brings its degrees of freedom.
    """
    gains = is_right(first).astype(float) - is_right(second)
    folds = first.groupby(["repeat", "fold"]).ngroup().to_numpy()
    patients = pd.factorize(first["patient"])[0]
    n_folds, n_patients, per_repeat = folds.max() + 1, patients.max() + 1, first["fold"].nunique()
    over_folds = _variance_of_mean(gains, folds) * (1 + n_folds / (per_repeat - 1))
    over_patients = max(_variance_of_mean(gains, patients), 0.5 / n_patients**2)
    floor = over_patients * (1 + per_repeat / (per_repeat - 1))
    excess = max(over_folds - floor, 0.0)
    freedom = (floor + excess) ** 2 / (floor**2 / (n_patients - 1) + excess**2 / (n_folds - 1))
    return gains.mean(), np.sqrt(floor + excess), min(freedom, n_patients - 1)


def p_value_of(difference: Any, error: Any, freedom: Any) -> Any:
    return 2 * stdtr(freedom, -abs(difference) / error)


def _variance_of_mean(values: np.ndarray, clusters: np.ndarray) -> float:
    totals = np.bincount(clusters, values - values.mean())
    return float((totals**2).sum() / len(values) ** 2 * len(totals) / (len(totals) - 1))


def _pairs(entries: list[Row]) -> list[tuple[Row, Row]]:
    """Each robust method against its ordinary twin and the baselines; failing that, all pairs."""
    robust = [entry for entry in entries if METHODS[entry[0]].ordinary]
    robust.sort(key=lambda entry: entry[1] != "alpha=0.5")  # the first pair makes the headline
    twins = {METHODS[method].ordinary for method, _ in robust}
    pairs = []
    for entry in robust:
        twin = METHODS[entry[0]].ordinary
        rivals = [e for e in entries if e not in robust and (e[0] == twin or e[0] not in twins)]
        rivals.sort(key=lambda rival: rival[0] != twin)
        pairs += [(entry, rival) for rival in rivals if _same_kernel(entry, rival)]
    return pairs or list(combinations(entries, 2))


def _same_kernel(first: Row, second: Row) -> bool:
    both = METHODS[first[0]].family == METHODS[second[0]].family == "kernel"
    return not both or first[1] == second[1]
