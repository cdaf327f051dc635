"""Held-out accuracy of the default SVM comparison on every real dataset at hand."""

from collections.abc import Iterator

import numpy as np

from benchmarks.common import REAL_DATA, header, row
from robustsvm import Dataset, Study, load, read, run
from robustsvm.study.methods import METHODS

NAMES = ("svm", "robust-svm", "svc", "lda", "pls-da")


def tasks() -> Iterator[tuple[str, Dataset, dict[str, str]]]:
    saliva, uploads = load("saliva-raman"), REAL_DATA / "uploads"
    for positive, negative in (("COV+", "COV-"), ("COV+", "CTRL"), ("COV-", "CTRL")):
        yield (
            f"saliva-raman, {positive} vs {negative}",
            saliva,
            {"positive": positive, "negative": negative},
        )
    yield "saliva scores, 3 classes", read(uploads / "tables/saliva-scores.csv"), {}
    yield "saliva score averages, 3 classes", read(uploads / "tables/saliva-scores-average.csv"), {}
    yield (
        "E. coli, 3 phases",
        read(uploads / "spectra/ecoli-raw.csv", label="phase", group="culture"),
        {},
    )
    yield "tracheal-covid, COVID vs rest", load("tracheal-covid"), {"positive": "COVID"}
    for name in ("breast-cancer", "bcell-all"):
        yield name, load(name), {}
    for name in ("blood-covid-counts", "prostate", "srbct"):
        yield name, read(uploads / f"genes/{name}.csv.gz"), {}


def main() -> None:
    header(
        "Data", *(METHODS[name].title for name in NAMES), "Robust minus SVC", "Clear differences"
    )
    rows = []
    for title, data, sides in tasks():
        result = run(Study(method=NAMES, repeats=2, **sides), data)
        scores = 100 * result.metrics["accuracy"].to_numpy()
        rows.append([*scores, scores[1] - scores[2]])
        clear = result.verdict.differences.query("clear")
        named = ", ".join(
            f"{100 * r.difference:+.0f} against {r.rival}" for r in clear.itertuples()
        )
        row(title, *(f"{score:.1f}" for score in rows[-1]), named or "none")
    row("Mean", *(f"{score:.1f}" for score in np.mean(rows, axis=0)), "")


if __name__ == "__main__":
    main()
