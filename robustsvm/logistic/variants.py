"""Fitting several sparse logistic methods to one two-class problem, sharing what they can."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints
from robustsvm.errors import InputError
from robustsvm.logistic import checks
from robustsvm.logistic.penalties import Penalty
from robustsvm.logistic.selection import Choice, Lam, Recipe, Selector
from robustsvm.logistic.training import Samples


@dataclass(frozen=True)
class Variant:
    """One method. Several values of `alpha` leave the choice to the inner folds.

    `robust` switches on robust scaling, screening, start and choice of λ; None means when α > 0.
    A numeric `lam` is on the scale of standardised features.
    """

    alpha: float | tuple[float, ...] = 0.5
    penalty: Penalty = "adaptive"
    lam: Lam = "cv"
    robust: bool | None = None

    def __post_init__(self) -> None:
        if not self.recipes():
            raise InputError("alpha is empty: give at least one value from 0 to 1.")
        if self.penalty not in get_args(Penalty):
            raise InputError(f"penalty must be adaptive, lasso or scad, not {self.penalty!r}.")
        is_size = isinstance(self.lam, Real) and 0 <= float(self.lam) < np.inf
        if not is_size and self.lam not in ("cv", "hgic"):
            raise InputError(f"lam must be cv, hgic or a number from 0 up, not {self.lam!r}.")

    def recipes(self) -> list[Recipe]:
        """The method at each of its values of α."""
        alphas = self.alpha if isinstance(self.alpha, tuple | list) else [self.alpha]
        return [
            Recipe(alpha, self.penalty, self.lam, alpha > 0 if self.robust is None else self.robust)
            for alpha in map(checks.alpha, alphas)
        ]


@dataclass(frozen=True)
class SparseFit:
    """A fitted method. Its prediction is expit(intercept + X @ coef), for X as given."""

    intercept: float
    coef: Floats
    alpha: float
    lam: float
    screened: Ints
    seconds: float  # its own work, plus an equal share of the work it had in common
    lambdas: Floats
    criterion: Floats  # per λ, lower is better: the inner folds' loss, or else HGIC
    path_columns: Ints
    path_coefs: Floats  # (len(lambdas), len(path_columns)), for X as given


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
    samples = Samples(*checks.two_class_data(X, y01, sample_weight))
    selector = Selector(samples, splits, checks.screen(screen))
    choices = []
    for number, variant in enumerate(variants):
        with selector.work.on_behalf_of(number):
            choices.append(selector.best(variant.recipes()))
    return [
        _in_given_units(choice, samples.X.shape[1], selector.work.seconds(number))
        for number, choice in enumerate(choices)
    ]


def _in_given_units(choice: Choice, n_features: int, seconds: float) -> SparseFit:
    path, row, scaling = choice.path, choice.row, choice.objective.training.scaling
    columns, coefs = scaling.columns[path.columns], path.coefs / scaling.scales[path.columns]
    coef = np.zeros(n_features)
    coef[columns] = coefs[row]
    return SparseFit(
        intercept=float(path.intercepts[row] - coefs[row] @ scaling.centres[path.columns]),
        coef=coef,
        alpha=choice.objective.alpha,
        lam=float(choice.lambdas[row]),
        screened=scaling.columns,
        seconds=seconds,
        lambdas=choice.lambdas,
        criterion=choice.criterion,
        path_columns=columns,
        path_coefs=coefs,
    )
