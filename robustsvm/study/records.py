"""Turning fits into the rows of a Result's tables."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats, Ints
from robustsvm.study.classifier import Calls, LinearScorer, Normaliser, PairwiseScorer
from robustsvm.study.cohort import Cohort
from robustsvm.study.methods import ON_ALL_DATA, ON_SUBSAMPLES, Entry
from robustsvm.study.plan import ALL_DATA, Scenario
from robustsvm.study.training import Fitted, Training

Chunk = dict[str, Any]  # column name -> one value for all its rows, or an array
_GRADIENT_ROWS = 100


class Records(defaultdict[str, list[Chunk]]):
    """Chunks by table. A DataFrame for each fit would cost more than many of the fits do."""

    def __init__(self, *_: Any) -> None:
        super().__init__(list)


def table_of(chunks: Iterable[Chunk]) -> pd.DataFrame:
    chunks = list(chunks)
    lengths = [next((len(v) for v in c.values() if isinstance(v, np.ndarray)), 1) for c in chunks]
    columns = {}
    for name in dict.fromkeys(name for chunk in chunks for name in chunk):
        values = [chunk.get(name) for chunk in chunks]
        if any(isinstance(value, np.ndarray) for value in values):
            parts = zip(values, lengths, strict=True)
            columns[name] = np.concatenate(
                [np.full(n, np.nan) if v is None else v for v, n in parts]
            )
        else:
            columns[name] = pd.Series(values).repeat(lengths).array
    return pd.DataFrame(columns)


def call_columns(calls: Calls, classes: tuple[str, ...]) -> Chunk:
    """`probability` is that of the positive class; with more classes, each gets its own column."""
    names = [""] if len(classes) == 2 else [f"_{name}" for name in classes]
    columns: Chunk = {"predicted": np.array(classes)[calls.codes]}
    for prefix, values in (("score", calls.scores), ("probability", calls.probabilities)):
        if values is not None:
            columns |= dict(zip([prefix + n for n in names], values.T[-len(names) :], strict=True))
    return columns if calls.radius is None else columns | {"radius": calls.radius}


@dataclass(frozen=True)
class Recorder:
    """Writes what one entry's fit on one fold has to say."""

    records: Records
    cohort: Cohort
    entry: Entry
    fold: int
    scored_on_all: bool
    fitted: Fitted
    normaliser: Normaliser

    def in_full(self, scenario: Scenario, rows: Ints, X: Floats, training: Training) -> None:
        fitted, key = self.fitted, self._key(scenario)
        self._add("fits", key, seconds=fitted.seconds, model_size=fitted.size, **fitted.settings)
        for number, trial in enumerate(fitted.trials, start=1):
            self._add("trials", key, trial=number, **trial)
        if len(rows):
            self._predictions(key, rows, X)
        for rho, classifier in fitted.by_rho.items():
            right = int((classifier.predict(X) == self.cohort.codes[rows]).sum())
            self._add("rho_curve", key, rho=rho, right=right, samples=len(rows))
        if self.entry.is_sparse:
            self._coefficients(key)
            if self.fold == ALL_DATA and scenario.repeat == 1:
                self._paths(key)
        elif scenario == Scenario() and self.entry.method != "majority":
            self._loadings(key, training)

    def tally(self, scenario: Scenario, rows: Ints, X: Floats) -> None:
        """Only how many of each class were called right, for stress levels and permutations."""
        codes, classes = self.cohort.codes[rows], self.cohort.task.classes
        right = codes[self.fitted.classifier.predict(X) == codes]
        counts = {
            name: np.bincount(values, minlength=len(classes))
            for name, values in (("right", right), ("samples", codes))
        }
        key = self._key(scenario) | {"level": float(scenario.level)}
        self._add("tallies", key, label=np.array(classes), **counts)

    def _key(self, scenario: Scenario) -> Chunk:
        variant = self.entry.variant
        if self.scored_on_all:
            variant += ON_ALL_DATA if self.fold == ALL_DATA else ON_SUBSAMPLES
        return {
            "method": self.entry.method,
            "variant": variant,
            "scenario": scenario.name,
            "repeat": scenario.repeat,
            "fold": self.fold,
        }

    def _add(self, table: str, key: Chunk, /, **columns: Any) -> None:
        self.records[table].append(key | columns)

    def _predictions(self, key: Chunk, rows: Ints, X: Floats) -> None:
        calls = call_columns(self.fitted.classifier.call(X), self.cohort.task.classes)
        self._add("predictions", key, row=rows, **calls)

    def _features(self, columns: Ints) -> Chunk:
        """Feature names can repeat, so each also carries its column number in the cohort."""
        columns = self.normaliser.columns[columns]
        return {"column": columns, "feature": self.cohort.data.feature_names[columns]}

    def _coefficients(self, key: Chunk) -> None:
        classifier, classes = self.fitted.classifier, self.cohort.task.classes
        assert isinstance(classifier.scorer, LinearScorer)
        slopes = classifier.scorer.weights
        positions, outputs = np.nonzero(slopes)
        features = self._features(classifier.projection.columns[positions])
        labels = np.array(classes[-slopes.shape[1] :])[outputs]
        self._add("coefficients", key, **features, label=labels, coefficient=slopes[slopes != 0])

    def _paths(self, key: Chunk) -> None:
        for path in self.fitted.paths:
            label, lambdas = self.cohort.task.classes[path["code"]], path["lambdas"]
            curve = {"lam": lambdas, "criterion": path["criterion"], "chosen": path["chosen"]}
            self._add("criteria", key, label=label, **curve)
            steps, positions = np.nonzero(path["coefs"])
            points = {"lam": lambdas[steps], "coefficient": path["coefs"][steps, positions]}
            features = self._features(path["columns"][positions])
            self._add("paths", key, label=label, **features, **points)

    def _loadings(self, key: Chunk, training: Training) -> None:
        """How far the score moves when each feature moves by one SD, over some training rows."""
        projection, scorer = self.fitted.classifier.projection, self.fitted.classifier.scorer
        X = training.X[:: -(-len(training.X) // _GRADIENT_ROWS)]
        if isinstance(scorer, LinearScorer):
            gradients = scorer.weights.T
        else:
            expansion = scorer.pairs if isinstance(scorer, PairwiseScorer) else scorer
            gradients = np.concatenate(expansion.gradient(projection.apply(X)))
        effects = projection.pull_back(gradients) * X[:, projection.columns].std(axis=0)
        size = np.sqrt((effects**2).mean(axis=0))
        if size.any():
            self.records["loadings"].append(
                key
                | {
                    "column": self.normaliser.columns[projection.columns],
                    "importance": size / size.max(),
                    "direction": effects.mean(axis=0) / size.max(),
                }
            )
