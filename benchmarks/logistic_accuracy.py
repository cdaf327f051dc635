"""Held-out accuracy of the DPD default and its rivals, trained on clean and on spoiled data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.common import REAL_DATA
from robustsvm.arrays import Floats, Ints
from robustsvm.data.catalog import load
from robustsvm.data.splits import Split, stratified_splits
from robustsvm.logistic.variants import Variant, fit_variants
from robustsvm.preprocess.counts import CountTransformer
from robustsvm.study.contamination import contaminate

METHODS = {
    "default DPD": Variant(),
    "α = 0 control": Variant(0.0, robust=True),
    "adaptive ML": Variant(0.0),
    "plain LASSO": Variant(0.0, "lasso"),
    "DPD-LASSO": Variant(penalty="lasso"),
}
# The shares of leverage points and of flipped labels.
SCENARIOS = {"clean": (0.0, 0.0), "contaminated": (0.05, 0.05), "flips alone": (0.0, 0.1)}
SIMULATION_SEEDS = range(2000, 2020)
FOLD_SEEDS = range(2000, 2004)
TRUE_GENES = 3

Row = dict[str, str | float]


def simulate(n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """2,000 independent normal genes, of which the first three have a slope of 5."""
    X = rng.standard_normal((n, 2000))
    return X, (rng.logistic(size=n) < 5 * X[:, :TRUE_GENES].sum(axis=1)).astype(np.intp)


def folds(codes: Ints, seed: int) -> list[Split]:
    return stratified_splits(codes, np.arange(len(codes)), 5, seed)


def fit(X: Floats, codes: Ints, seed: int) -> tuple[Floats, Floats]:
    """Intercepts (methods, models) and slopes (methods, models, genes), one class against all."""
    variants, splits = list(METHODS.values()), folds(codes, seed)
    classes = [1] if codes.max() == 1 else range(codes.max() + 1)
    fits = np.array([fit_variants(X, codes == code, variants, splits=splits) for code in classes]).T
    return (
        np.array([[model.intercept for model in method] for method in fits]),
        np.array([[model.coef for model in method] for method in fits]),
    )


def evaluate(train: tuple[Floats, Ints], test: tuple[Floats, Ints], seed: int) -> Iterator[Row]:
    for scenario, shares in SCENARIOS.items():
        fitted = fit(*contaminate(*train, np.random.default_rng(seed), *shares), seed)
        for method, intercepts, coefs in zip(METHODS, *fitted, strict=True):
            scores = intercepts + test[0] @ coefs.T
            predicted = scores[:, 0] > 0 if len(coefs) == 1 else scores.argmax(axis=1)
            yield {
                "training data": scenario,
                "method": method,
                "accuracy": 100 * np.mean(predicted == test[1]),
                "genes": np.count_nonzero(coefs) / len(coefs),
                "true genes": np.count_nonzero(coefs[0, :TRUE_GENES]),
                "empty": np.sum(~coefs.any(axis=1)),
            }


def flip_aucs(X: Floats, codes: Ints, seed: int) -> list[float]:
    """How well each method's held-out doubt about a label finds the flipped ones."""
    _, labels = contaminate(X, codes, np.random.default_rng(seed), *SCENARIOS["flips alone"])
    doubt = np.empty((len(METHODS), len(X)))
    for train, test in folds(labels, seed):
        intercepts, coefs = fit(X[train], labels[train], seed)
        doubt[:, test] = np.abs(labels[test] - expit(intercepts + coefs[:, 0] @ X[test].T))
    return [roc_auc_score(labels != codes, row) for row in doubt]


def gene_sets() -> Iterator[tuple[str, Floats, np.ndarray, bool]]:
    """Each set's name, values and labels, and whether it holds raw counts."""
    for name in ("blood-covid-counts", "prostate", "srbct"):
        table = pd.read_csv(REAL_DATA / "uploads" / "genes" / f"{name}.csv.gz", index_col="sample")
        labels = table.pop("label").to_numpy(str)
        yield name, table.to_numpy(float), labels, name.endswith("counts")
    tracheal, bcell = load("tracheal-covid"), load("bcell-all")
    yield "tracheal-covid", tracheal.X, tracheal.y == "COVID", True
    yield "bcell-all", bcell.X, np.asarray(bcell.y), False


def cross_validate(X: Floats, labels: np.ndarray, counts: bool) -> Iterator[Row]:
    codes = np.unique(labels, return_inverse=True)[1]
    for seed in FOLD_SEEDS:
        for fold, (train, test) in enumerate(folds(codes, seed)):
            values = CountTransformer().fit(X[train]).transform(X) if counts else X
            parts = (values[train], codes[train]), (values[test], codes[test])
            yield from evaluate(*parts, seed=10 * seed + fold)


def show(title: str, results: pd.DataFrame, value: str, by: list[str]) -> None:
    table = results.pivot_table(value, by, "method", sort=False)
    header = [*by, *table.columns]
    print(f"{title}\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in table.reset_index().itertuples(index=False):
        cells = [*row[: len(by)], *(f"{number:.1f}" for number in row[len(by) :])]
        print("| " + " | ".join(cells) + " |")
    print(flush=True)


def report_simulation() -> None:
    rows, aucs = [], []
    for seed in SIMULATION_SEEDS:
        rng = np.random.default_rng([seed, 1])
        train = simulate(240, rng)
        rows.extend(evaluate(train, simulate(2000, rng), seed))
        aucs.append(flip_aucs(*train, seed))
    for value in ("accuracy", "true genes", "genes"):
        show(f"Simulated: {value}", pd.DataFrame(rows), value, ["training data"])
    for method, each in zip(METHODS, np.transpose(aucs), strict=True):
        print(f"- Flip-ranking AUC of {method}: mean {each.mean():.3f}, lowest {each.min():.3f}")


def report_gene_sets() -> None:
    results = pd.DataFrame(
        {"data": name, **row} for name, *data in gene_sets() for row in cross_validate(*data)
    )
    show("\nReal: accuracy", results, "accuracy", ["data", "training data"])
    show("Real: mean accuracy", results, "accuracy", ["training data"])
    show("Real: mean genes per model", results, "genes", ["training data"])
    print(f"Empty models: {results['empty'].sum()}")


def main() -> None:
    with threadpool_limits(1):
        report_simulation()
        report_gene_sets()


if __name__ == "__main__":
    main()
