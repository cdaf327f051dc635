"""What a result says, in sentences that are true."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from robustsvm.study.comparison import differences
from robustsvm.study.confounding import Confounding, check_batches
from robustsvm.study.methods import is_held_out, title_of
from robustsvm.study.result import Result

_PREFIXES = {"clean": "On clean data: ", "contaminated": "With contaminated training data: "}


@dataclass(frozen=True, eq=False)
class Verdict:
    """`warning` comes first where there is one, then the `findings`, then the `notes`."""

    warning: str
    findings: tuple[str, ...]
    notes: tuple[str, ...]
    differences: pd.DataFrame
    confounding: Confounding | None

    @property
    def sentences(self) -> tuple[str, ...]:
        return (*([self.warning] if self.warning else []), *self.findings, *self.notes)

    def __str__(self) -> str:
        return "\n".join(self.sentences)


def judge(result: Result) -> Verdict:
    table, confounding = differences(result), check_batches(result.samples)
    findings = [
        _in_context(
            result, scenario, _finding(result, table[table["scenario"] == scenario], scenario)
        )
        for scenario in result.scenarios
    ]
    if not result.stress.empty:
        findings.insert(0, _stress_finding(result))
    notes = [
        *(_highest(result) if len(table) else ()),
        *_against_majority(result),
        *_collapses(result),
        *_against_chance(result),
    ]
    notes += _circumstances(result, len(table), confounding)
    return Verdict(
        _batch_warning(result, confounding), tuple(findings), tuple(notes), table, confounding
    )


def chance_table(result: Result) -> pd.DataFrame:
    """Each method's balanced accuracy beside that on permuted labels, and the p-value."""
    rows = []
    for (method, variant), part in result.permutations.groupby(["method", "variant"], sort=False):
        observed, *null = part["balanced_accuracy"]
        p_value = (1 + sum(score >= observed - 1e-12 for score in null)) / (1 + len(null))
        rows.append((method, variant, observed, sum(null) / len(null), p_value))
    return pd.DataFrame(rows, columns=["method", "variant", "observed", "permuted", "p_value"])


def stress_ranking(result: Result) -> pd.DataFrame:
    """Methods by their mean accuracy over all damaged levels, best first."""
    keys, damaged = ["method", "variant"], result.stress["level"] > 0
    by_kind = result.stress[damaged].pivot_table("accuracy", keys, "stress", sort=False)
    clean = result.stress[~damaged].groupby(keys)["accuracy"].mean()
    table = by_kind.assign(undamaged=clean, damaged=by_kind.mean(axis=1))
    return table.sort_values("damaged", ascending=False, kind="stable").reset_index()


def _finding(result: Result, table: pd.DataFrame, scenario: str) -> str:
    if table.empty:
        metrics = result.metrics[result.metrics["scenario"] == scenario]
        best = metrics.loc[metrics["accuracy"].idxmax()]
        rank = ", the highest here" if len(metrics) > 1 else ""
        return (
            f"{_title(best)} scores {best['accuracy']:.1%} accuracy "
            f"({best['accuracy_low']:.1%} to {best['accuracy_high']:.1%}){rank}."
        )
    clear = table[table["clear"]]
    if clear.empty:
        first = table.iloc[0]
        gap = _points(first["difference"], first["low"], first["high"])
        others = ", nor between any other pair tested" if len(table) > 1 else ""
        return f"No clear difference between {_title(first)} and {_rival(first)}: {gap}{others}."
    top = clear.loc[clear["difference"].abs().idxmax()]
    verb = "is more accurate" if top["difference"] > 0 else "is less accurate"
    gap = _points(top["difference"], top["low"], top["high"])
    share = f"; {len(clear)} of {len(table)} differences are clear" if len(table) > 1 else ""
    return f"{_title(top)} {verb} than {_rival(top)}: {gap}{share}."


def _in_context(result: Result, scenario: str, finding: str) -> str:
    if len(result.scenarios) == 1 and not result.study.stress:
        return finding
    return _PREFIXES[scenario] + finding.replace("No clear", "no clear", 1)


def _stress_finding(result: Result) -> str:
    ranking = stress_ranking(result)
    first, last = ranking.iloc[0], ranking.iloc[-1]
    text = (
        f"Under stress {_title(first)} averages {first['damaged']:.1%} accuracy, "
        f"from {first['undamaged']:.1%} undamaged"
    )
    if len(ranking) == 1:
        return f"{text}."
    return (
        f"{text}; the lowest is {_title(last)} with {last['damaged']:.1%} (a ranking, not a test)."
    )


def _batch_warning(result: Result, confounding: Confounding | None) -> str:
    if not (confounding and confounding.confounded):
        return ""
    consequence = (
        "whole batches were held out, but each class still comes from batches of its own"
        if result.study.cv == "batch"
        else "the figures below may measure the batch rather than the disease"
    )
    return (
        f"The batch alone predicts the class of {confounding.accuracy:.0%} of the patients "
        f"(the commonest class holds {confounding.majority_rate:.0%}): {consequence}."
    )


def _highest(result: Result) -> list[str]:
    metrics = result.metrics
    clean = metrics[(metrics["scenario"] == "clean") & metrics["variant"].map(is_held_out)]
    best = clean[clean["accuracy"] == clean["accuracy"].max()]
    who = f"by {_title(best.iloc[0])}" if len(best) == 1 else f"shared by {len(best)} methods"
    where = " on clean data" if len(result.scenarios) > 1 or result.study.stress else ""
    return [f"The highest accuracy{where} is {best['accuracy'].iloc[0]:.1%}, {who}."]


def _against_majority(result: Result) -> list[str]:
    labels = result.samples["label"].value_counts()
    notes = [f"Always answering “{labels.index[0]}” scores {labels.iloc[0] / labels.sum():.1%}."]
    if (result.metrics["balanced_accuracy_low"] <= 1 / len(labels)).all():
        notes.append("No method is clearly better than guessing.")
    return notes


def _collapses(result: Result) -> list[str]:
    collapsed = result.metrics[
        result.metrics["collapsed"] & (result.metrics["method"] != "majority")
    ]
    return [
        f"{_title(row)} collapsed to one class"
        + ("." if row["scenario"] == "clean" else " on contaminated data.")
        for _, row in collapsed.iterrows()
    ]


def _against_chance(result: Result) -> list[str]:
    if result.permutations.empty:
        return []
    tests = "; ".join(
        f"{_title(row)} p = {row['p_value']:.3f}" for _, row in chance_table(result).iterrows()
    )
    return [f"Against {result.study.permutations} permutations of the patients' labels: {tests}."]


def _circumstances(result: Result, comparisons: int, confounding: Confounding | None) -> list[str]:
    notes = []
    if result.study.published:
        scored = not all(is_held_out(variant) for _, variant in result.entries)
        notes.append(
            "Published protocol: preprocessing saw the test samples"
            + (", and the logistic models are scored on their training samples" if scored else "")
            + ", so these figures can flatter."
        )
    if comparisons > 1:
        notes.append(f"Intervals of differences are 95%, widened for {comparisons} comparisons.")
    if result.metrics["auc_pooled"].any():
        notes.append("Some folds lack a class, so AUC pools the scores of all folds.")
    if result.about.simulated:
        notes.append("The data is simulated.")
    if result.about.caveat and not (confounding and confounding.confounded):
        notes.append(result.about.caveat)
    return notes


def _title(row: Any) -> str:
    return title_of(row["method"], row["variant"])


def _rival(row: Any) -> str:
    return title_of(row["rival"], row["rival_variant"])


def _points(difference: float, low: float, high: float) -> str:
    return f"{100 * difference:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"
