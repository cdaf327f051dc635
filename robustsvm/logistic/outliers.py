"""The robust start: set leverage points aside and cap wild values before anything is scaled.

The DPD loss bounds the pull of a wrong label. It cannot undo what outlying values do to means,
standard deviations and correlations, and from the null model they lead it to a poor optimum.
"""

from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.logistic.scaling import magnitudes
from robustsvm.logistic.training import Samples, TrainingSet

# Distances beyond both class medians, in robust SD. The scout, a model that looks for leverage
# points, trains on values that are kept up to _KEEP and have faded to the centre by _IGNORE.
_KEEP, _IGNORE, _CAP = 1.5, 3.0, 5.0
_SCOUT_ALPHA, _SCOUT_DEPTH = 0.5, 0.1
# A leverage point's margin is below the first, and its outlying values lower it by the second.
_WRONG_MARGIN, _OUTLYING_PUSH = -2.0, 1.0
_MOST_SET_ASIDE = 1 / 3  # of each class
_NORMAL_DEVIATION_75 = 1.1503  # the 75th percentile of |N(0, 1)|


def cleaned(samples: Samples, screen: int | None) -> Samples:
    """The samples with wild values capped, and a weight of zero for each leverage point."""
    units = magnitudes(samples.X)
    samples = Samples(samples.X / units, samples.signs, samples.weights)  # nothing can overflow
    bulk = _find_bulk(samples)
    weights = samples.weights.copy()
    weights[_leverage_points(samples, bulk, screen)] = 0.0
    # A long tail that many samples share belongs to the feature, and new samples will have it too.
    reach = np.maximum(_CAP * bulk.spread, 2 * bulk.tail)
    return Samples(bulk.capped(samples.X, reach) * units, samples.signs, weights)


@dataclass(frozen=True)
class _Bulk:
    """Where each feature's ordinary values lie.

    It spans both class medians, so that the marker of a small class is not taken for an outlier.
    """

    low: Floats
    high: Floats
    spread: Floats  # a robust SD within the classes; zero if most values are tied
    tail: Floats  # the 95th percentile of the distance from the class median

    def capped(self, X: Floats, reach: Floats) -> Floats:
        reach = np.where(reach > 0, reach, np.inf)
        return np.clip(X, self.low - reach, self.high + reach)

    def faded(self, X: Floats) -> Floats:
        """X through a redescending function, which sends the most outlying values to the centre."""
        values = self.capped(X, _KEEP * self.spread)
        rows, columns = np.divmod(np.flatnonzero(values != X), X.shape[1])
        edges, centres = values[rows, columns], (self.low + self.high)[columns] / 2
        fade = (_IGNORE - _KEEP) * self.spread[columns]
        lost = np.minimum(np.abs(X[rows, columns] - edges), fade) / fade
        values[rows, columns] = edges + lost * (centres - edges)
        return values


def _find_bulk(samples: Samples) -> _Bulk:
    medians, deviations = [], []
    for members in samples.classes():
        features = np.ascontiguousarray(samples.X[members].T)
        features.sort()  # vectorised, and so several times quicker than np.median
        count = features.shape[1]
        medians.append((features[:, (count - 1) // 2] + features[:, count // 2]) / 2)
        deviations.append(np.abs(features - medians[-1][:, None]))
    pooled = np.hstack(deviations)
    pooled.sort()
    spread, tail = (pooled[:, int(share * (pooled.shape[1] - 1))] for share in (0.75, 0.95))
    return _Bulk(np.minimum(*medians), np.maximum(*medians), spread / _NORMAL_DEVIATION_75, tail)


def _leverage_points(samples: Samples, bulk: _Bulk, screen: int | None) -> Ints:
    """The rows whose outlying values put them far on the wrong side of a model blind to those."""
    faded, balanced = bulk.faded(samples.X), samples.weights.copy()
    for members in samples.classes():
        balanced[members] /= balanced[members].sum()
    training = TrainingSet(Samples(faded, samples.signs, balanced), screen)
    scout = training.lasso(_SCOUT_ALPHA, _SCOUT_DEPTH)[-1:]
    blind, seeing = (
        samples.signs * scout.predictors(training.scaling.apply(values))[0]
        for values in (faded, bulk.capped(samples.X, _CAP * bulk.spread))
    )
    suspect = seeing < np.minimum(_WRONG_MARGIN, blind - _OUTLYING_PUSH)
    order = np.argsort(seeing, kind="stable")
    worst = [
        order[(suspect & members)[order]][: int(_MOST_SET_ASIDE * members.sum())]
        for members in samples.classes()
    ]
    return np.concatenate(worst)
