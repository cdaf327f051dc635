"""Tables in people's words and at sensible precision, for pages, reports and the terminal."""

from collections.abc import Iterable, Sequence

import pandas as pd

from robustsvm.data.catalog import CATALOG
from robustsvm.figures.style import SCENARIO_TITLES
from robustsvm.study.methods import KERNEL_TITLES, METHODS, Row, title_of
from robustsvm.study.metrics import class_table, is_right, patient_calls
from robustsvm.study.prediction import Prediction
from robustsvm.study.result import About, Result, rows_of
from robustsvm.study.selection import selected, suspects
from robustsvm.study.stress import DAMAGE
from robustsvm.study.training import NARROW_FEATURES
from robustsvm.study.verdict import chance_table, stress_ranking

METRIC_TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "mcc": "MCC",
    "auc": "AUC",
    "group_accuracy": "Per patient",
    "vote_accuracy": "Patient call",
}
_SPACES = {
    "full": "as preprocessed",
    "plain": "as preprocessed",
    "replicate": "scaled by replicate noise",
    "narrow": f"the {NARROW_FEATURES} strongest features",
}


def percent(values: pd.Series, digits: int = 1) -> pd.Series:
    return formatted(values, f"{{:.{digits}%}}")


def formatted(values: pd.Series, template: str) -> pd.Series:
    return values.map(template.format, na_action="ignore").astype(object).fillna("–")


def titles(table: pd.DataFrame, method: str = "method", variant: str = "variant") -> list[str]:
    return [title_of(*entry) for entry in zip(table[method], table[variant], strict=True)]


def _keyed(table: pd.DataFrame, columns: dict[str, Iterable[object]]) -> pd.DataFrame:
    keys: dict[str, Iterable[object]] = {"Method": titles(table)}
    if "scenario" in table and table["scenario"].nunique() > 1:
        keys["Training data"] = table["scenario"].map(SCENARIO_TITLES)
    return pd.DataFrame(keys | columns).reset_index(drop=True)


def _metric(table: pd.DataFrame, name: str, suffix: str = "") -> pd.Series:
    values = table[name + suffix]
    return formatted(values, "{:.2f}") if name in ("mcc", "auc") else percent(values)


def _has_replicates(samples: pd.DataFrame) -> bool:
    """Without any, the metrics per patient only repeat the accuracy."""
    return len(samples) > samples["patient"].nunique()


def metrics(result: Result) -> pd.DataFrame:
    """Each method's clean and contaminated rows stand together."""
    order = result.metrics.groupby(["method", "variant"], sort=False).ngroup()
    table = result.metrics.loc[order.sort_values(kind="stable").index]
    shown = ["accuracy", "sensitivity", "specificity", "precision", "mcc", "auc"]
    columns: dict[str, Iterable[object]] = {METRIC_TITLES[n]: _metric(table, n) for n in shown}
    if _has_replicates(result.samples):
        spread = formatted(100 * table["group_accuracy_sd"], " ± {:.0f}")
        columns["Per patient"] = percent(table["group_accuracy"]) + spread
        columns["Patient call"] = percent(table["vote_accuracy"])
    columns["Size"] = formatted(table["model_size"], "{:,.0f}")
    return _keyed(table, columns | {"Time": formatted(table["seconds"], "{:.2f} s")})


def with_intervals(table: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """Metrics in rows, each as its estimate and 95% interval; a column for each row of `table`."""
    rows = {
        title: _metric(table, name)
        + " ("
        + _metric(table, name, "_low")
        + " to "
        + _metric(table, name, "_high")
        + ")"
        for name, title in METRIC_TITLES.items()
        if name not in ("group_accuracy", "vote_accuracy") or _has_replicates(samples)
    }
    return pd.DataFrame(rows).replace("– (– to –)", "–").T.rename_axis("Metric")


def intervals(result: Result, entry: Row) -> pd.DataFrame:
    table = rows_of(result.metrics, entry, None)
    names = [f"{SCENARIO_TITLES[name]} data" for name in table["scenario"]]
    return (
        with_intervals(table, result.samples)
        .set_axis(names if len(names) > 1 else ["Estimate"], axis=1)
        .reset_index()
    )


def validation(prediction: Prediction) -> pd.DataFrame:
    table = with_intervals(prediction.metrics, prediction.scored)
    table = table.set_axis(["Estimate (95% interval)"], axis=1)
    table.loc["Commonest class"] = percent(prediction.metrics["majority_rate"]).iloc[0]
    return table.reset_index()


def calls(table: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """A Prediction's samples or patients."""
    names = {"group": "Patient", "predicted": "Call", "radius": "Certified radius"}
    names["probability"] = f"Probability of {classes[-1]}"
    columns = {}
    for name, values in table.items():
        if name.startswith("probability") or name == "agreement":
            values = percent(values, 0)
        elif name == "unusual":
            flags = values.dtype == "boolean"
            values = values.map({True: "Yes", False: "No"}) if flags else percent(values, 0)
        elif name.startswith(("score", "radius")):
            values = formatted(values, "{:.3g}")
        columns[names.get(name) or sentence(name.replace("_", " of ", 1))] = values
    return pd.DataFrame(columns).astype(object).fillna("–")


def differences(result: Result) -> pd.DataFrame:
    table = result.verdict.differences
    gap, low, high = (formatted(100 * table[n], "{:+.1f}") for n in ("difference", "low", "high"))
    columns = {
        "Against": titles(table, "rival", "rival_variant"),
        "Difference": gap + " (" + low + " to " + high + ")",
        "Adjusted p": formatted(table["p_adjusted"], "{:.3f}").replace("0.000", "< 0.001"),
        "Clear": table["clear"].map({True: "Yes", False: "No"}),
    }
    return _keyed(table, columns)


def by_class(result: Result) -> pd.DataFrame | None:
    if len(result.about.classes) == 2:
        return None
    table = pd.concat(
        [
            class_table(
                rows_of(result.predictions, (method, variant)), result.about.classes
            ).assign(method=method, variant=variant)
            for method, variant in result.entries
        ],
        ignore_index=True,
    )
    rates = {
        METRIC_TITLES[n]: percent(table[n]) for n in ("sensitivity", "specificity", "precision")
    }
    return _keyed(table, {"Class": table["label"], **rates})


def task_by_kernel(results: Sequence[Result], metric: str = "group_accuracy") -> pd.DataFrame:
    """A row for each task and method, and a column for each kernel."""
    parts = [
        r.metrics[r.metrics["scenario"] == "clean"].assign(task=task_title(r)) for r in results
    ]
    table = pd.concat(parts, ignore_index=True)
    cells = _metric(table, metric)
    if metric == "group_accuracy":
        cells += formatted(100 * table["group_accuracy_sd"], " ± {:.0f}")
    kernels = table["variant"].map(KERNEL_TITLES).fillna("default")
    names = table["method"].map(lambda method: METHODS[method].title)
    long = pd.DataFrame(
        {"Task": table["task"], "Method": names, "kernel": kernels.map(sentence), "cell": cells}
    )
    wide = long.pivot_table("cell", ["Task", "Method"], "kernel", aggfunc="last", sort=False)
    return wide.fillna("–").rename_axis(columns=None).reset_index()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def task_title(result: Result) -> str:
    classes = result.about.classes
    return " vs ".join(classes[::-1] if len(classes) == 2 else classes)


def data_title(about: About) -> str:
    return CATALOG[about.name].title if about.credit and about.name in CATALOG else about.name


def run_title(result: Result) -> str:
    methods = ", ".join(METHODS[name].title for name in result.study.method)
    return f"{data_title(result.about)}; {task_title(result)}: {methods}"


def differing_settings(first: Result, second: Result) -> pd.DataFrame:
    def settings(result: Result) -> pd.Series:
        data = {"data": f"{result.about.name} ({result.about.digest[:8]})"}
        flat = pd.json_normalize(data | result.study.model_dump(exclude_none=True), sep=": ").iloc[
            0
        ]
        return flat.map(lambda v: ", ".join(map(str, v)) if isinstance(v, tuple) else str(v))

    table = pd.DataFrame({"Left": settings(first), "Right": settings(second)}).fillna("–")
    table = table[table["Left"] != table["Right"]].rename(
        lambda name: sentence(name.replace("_", " "))
    )
    return table.rename_axis("Setting").reset_index()


def patients(result: Result, entry: Row) -> pd.DataFrame:
    rows = rows_of(result.predictions, entry)
    calls = patient_calls(rows, result.about.classes, by=("patient", "label"))
    calls = calls.assign(right=is_right(calls)).sort_values(["right", "agreement"])
    columns = {
        "Patient": calls["group"],
        "Class": calls["label"],
        "Call": calls["predicted"],
        "Right": calls["right"].map({True: "Yes", False: "No"}),
        "Agreement": percent(calls["agreement"], 0),
        "Samples": formatted(calls["samples"] // rows["repeat"].nunique(), "{:,}"),
    }
    return pd.DataFrame(columns)


def chosen_settings(fits: pd.DataFrame) -> pd.DataFrame:
    """The columns of tuned settings that have any value."""
    present = fits.dropna(axis=1, how="all")
    columns = {}
    if "kernel" in present:
        columns["Kernel"] = present["kernel"].map(KERNEL_TITLES)
    if "space" in present:
        columns["Inputs"] = present["space"].map(_SPACES)
    numbers = {
        "nu": "ν",
        "rho": "ρ",
        "cost": "C",
        "components": "Components",
        "alpha": "α",
        "lam": "λ",
    }
    columns |= {
        title: formatted(present[n], "{:.3g}") for n, title in numbers.items() if n in present
    }
    return pd.DataFrame(columns)


def tuned(result: Result, entry: Row) -> pd.DataFrame | None:
    fits = rows_of(result.fits, entry).query("repeat == 1")
    settings = chosen_settings(fits)
    if settings.empty:
        return None
    folds = fits["fold"].astype(str).replace("0", "All data").rename("Fold")
    return pd.concat(
        [folds, settings, formatted(fits["model_size"], "{:,.0f}").rename("Size")], axis=1
    )


def odds_ratios(result: Result, entry: Row) -> pd.DataFrame:
    table = selected(result, entry)
    columns = {
        "Feature": table["feature"],
        "Odds of": table["label"],
        "Coefficient": formatted(table["coefficient"], "{:+.3g}"),
        "Odds ratio": formatted(table["odds_ratio"], "{:.3g}"),
        "Folds": percent(table["frequency"], 0),
    }
    # A band spans many points, and only its centre is named as true.
    if (truth := result.about.true_features) and result.about.kind != "spectra":
        columns["Truly differs"] = table["feature"].isin(truth).map({True: "Yes", False: "No"})
    return pd.DataFrame(columns)


def suspect_samples(result: Result, entry: Row) -> pd.DataFrame | None:
    if result.study.published:  # every model of that protocol has seen the sample
        return None
    table = suspects(result, entry).head(50)
    columns = {"Sample": table["sample"], "Patient": table["group"], "Label": table["label"]}
    columns |= {"Trust": percent(table["trust"]), "Likeliest class": table["likeliest"]}
    return pd.DataFrame(columns).drop(columns=[] if result.about.has_patients else ["Patient"])


def chance(result: Result) -> pd.DataFrame | None:
    if result.permutations.empty:
        return None
    table = chance_table(result)
    columns = {
        "Balanced accuracy": percent(table["observed"]),
        "With permuted labels": percent(table["permuted"]),
        "p": formatted(table["p_value"], "{:.3f}"),
    }
    return _keyed(table, dict(columns))


def ranking(result: Result) -> pd.DataFrame | None:
    if result.stress.empty:
        return None
    table = stress_ranking(result)
    names = {"undamaged": "Undamaged", "damaged": "Mean under stress"}
    names |= {kind: damage.title for kind, damage in DAMAGE.items() if kind in table}
    return _keyed(table, {title: percent(table[name]) for name, title in names.items()})
