"""Fitting several sparse logistic methods to one two-class problem, sharing what they can."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints
from robustsvm.errors import InputError
from robustsvm.logistic import checks
from robustsvm.logistic.loss import mean_loss
from robustsvm.logistic.path import Path
from robustsvm.logistic.penalties import Penalty
from robustsvm.logistic.sharing import SharedWork
from robustsvm.logistic.training import TrainingSet


@dataclass(frozen=True)
class Variant:
    """One method. Several values of `alpha` leave the choice to the inner folds.

    `robust` switches on robust scaling, screening, start and choice of λ; None means when α > 0.
    A numeric `lam` is on the scale of standardised features.
    """

    alpha: float | tuple[float, ...] = 0.5
    penalty: Penalty = "adaptive"
    lam: Literal["cv", "hgic"] | float = "cv"
    robust: bool | None = None

    def __post_init__(self) -> None:
        if not self.alphas:
            raise InputError("alpha is empty: give at least one value from 0 to 1.")
        if self.penalty not in get_args(Penalty):
            raise InputError(f"penalty must be adaptive, lasso or scad, not {self.penalty!r}.")
        is_size = isinstance(self.lam, Real) and 0 <= float(self.lam) < np.inf
        if not is_size and self.lam not in ("cv", "hgic"):
            raise InputError(f"lam must be cv, hgic or a number from 0 up, not {self.lam!r}.")

    @property
    def alphas(self) -> list[float]:
        values = self.alpha if isinstance(self.alpha, tuple | list) else [self.alpha]
        return [checks.alpha(value) for value in values]


@dataclass(frozen=True)
class SparseFit:
    """A fitted method. Its prediction is expit(intercept + X @ coef), for X as given."""

    intercept: float
    coef: Floats
    alpha: float
    lam: float
    screened: Ints
    lambdas: Floats
    criterion: Floats  # per λ, lower is better: the inner folds' loss, or else HGIC
    path_columns: Ints
    path_coefs: Floats  # (len(lambdas), len(path_columns)), for X as given
    seconds: float = 0.0


def fit_variants(
    X: ArrayLike,
    y01: ArrayLike,
    variants: Sequence[Variant],
    *,
    splits: Sequence[tuple[Ints, Ints]],
    sample_weight: ArrayLike | None = None,
    screen: int | None = 2000,
) -> list[SparseFit]:
    """Fit each variant, on the `screen` features most correlated with the label.

    `splits` are the inner (train, validation) folds. One that trains on a single class is
    passed over, and HGIC chooses λ if none is left.
    """
    X, signs, shares = checks.two_class_data(X, y01, sample_weight)
    fitter = _Fitter(X, signs, shares, splits, screen)
    fits = []
    for number, variant in enumerate(variants):
        with fitter.work.on_behalf_of(number):
            fits.append(fitter.fit(variant))
    return [replace(fit, seconds=fitter.work.seconds(number)) for number, fit in enumerate(fits)]


class _Fitter:
    def __init__(self, X, signs, shares, splits, screen):  # type: ignore
        self.X, self.signs, self.shares, self.screen = X, signs, shares, screen
        self.splits = [s for s in splits if len(np.unique(signs[s[0]])) == 2]
        self.work = SharedWork()

    def learn(self, fold, alpha, penalty, robust):  # type: ignore
        rows = slice(None) if fold is None else self.splits[fold][0]
        training = self.work.once(
            (fold, robust),
            lambda: TrainingSet(
                self.X[rows], self.signs[rows], self.shares[rows], self.screen, robust
            ),
        )
        if penalty == "lasso":
            return training, np.zeros(len(training.scaling.columns))
        return training, self.work.once((fold, robust, alpha), lambda: training.pilot(alpha))

    def fit(self, variant: Variant) -> SparseFit:
        alpha = variant.alphas[len(variant.alphas) // 2]
        robust = alpha > 0 if variant.robust is None else variant.robust
        training, pilot = self.learn(None, alpha, variant.penalty, robust)
        lambdas = training.lambdas(alpha, variant.penalty, pilot)
        if not isinstance(variant.lam, str):
            lambdas = np.append(lambdas[lambdas > variant.lam], variant.lam)
        paths = training.paths(alpha, variant.penalty, pilot, lambdas)
        sizes = np.array([np.count_nonzero(path.coefs, axis=1) for path in paths])
        if variant.lam == "cv" and self.splits:
            scores = np.zeros(sizes.shape)
            for fold, (_, held) in enumerate(self.splits):
                inner, inner_pilot = self.learn(fold, alpha, variant.penalty, robust)
                values = inner.scaling.apply(self.X[held])
                for k, path in enumerate(inner.paths(alpha, variant.penalty, inner_pilot, lambdas)):
                    scores[k] += mean_loss(
                        path.predictors(values) * self.signs[held], self.shares[held], alpha
                    )
            k, row = np.unravel_index(np.argmin(np.where(sizes > 0, scores, np.inf)), sizes.shape)
        else:
            n = len(self.signs)
            scores = np.array(
                [
                    2 * n * mean_loss(p.predictors(training.values) * self.signs, self.shares, 0.0)
                    for p in paths
                ]
            )
            scores += sizes * np.log(np.log(max(n, 3))) * np.log(max(len(pilot), 2))
            k, row = 0, np.argmin(scores[0]) if isinstance(variant.lam, str) else -1
        path: Path = paths[k]
        scaling = training.scaling
        coefs = path.coefs / scaling.scales[path.columns]
        coef = np.zeros(self.X.shape[1])
        coef[scaling.columns[path.columns]] = coefs[row]
        intercept = path.intercepts[row] - coefs[row] @ scaling.centres[path.columns]
        return SparseFit(
            float(intercept),
            coef,
            alpha,
            float(lambdas[row]),
            scaling.columns,
            lambdas,
            scores[k],
            scaling.columns[path.columns],
            coefs,
        )
