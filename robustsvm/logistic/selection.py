"""Choosing λ and α for one method, by the inner folds or by HGIC."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.logistic.loss import mean_loss
from robustsvm.logistic.outliers import cleaned
from robustsvm.logistic.path import Path, Problem
from robustsvm.logistic.penalties import Penalty
from robustsvm.logistic.sharing import SharedWork
from robustsvm.logistic.training import Objective, Samples, TrainingSet

Lam = Literal["cv", "hgic"] | float


@dataclass(frozen=True)
class Recipe:
    """A method with one value of α."""

    alpha: float
    penalty: Penalty
    lam: Lam
    robust: bool


@dataclass(frozen=True)
class Choice:
    """A recipe's path on all the samples, and the row of it that was chosen."""

    objective: Objective
    lambdas: Floats
    path: Path
    criterion: Floats
    row: int
    brier: float  # of that row in the inner folds: bounded, and comparable across α


class Selector:
    """One two-class problem and its inner folds."""

    def __init__(
        self, samples: Samples, splits: Sequence[tuple[Ints, Ints]], screen: int | None
    ) -> None:
        self._given, self._screen = samples, screen
        self._splits = [(np.asarray(train), np.asarray(held)) for train, held in splits]
        self._tall = len(samples.X) > 2 * samples.X.shape[1]
        self.work = SharedWork()

    def best(self, recipes: Sequence[Recipe]) -> Choice:
        """Choose each recipe's λ, then the recipe that predicts the inner folds best."""
        robust = any(recipe.robust for recipe in recipes)
        choices = [self._choose_lambda(recipe, robust, len(recipes) > 1) for recipe in recipes]
        return min(choices, key=lambda choice: choice.brier)

    def _choose_lambda(self, recipe: Recipe, robust_judge: bool, has_rivals: bool) -> Choice:
        objective = self._objective(recipe, fold=None)
        lambdas = objective.lambdas(self._tall)
        if not isinstance(recipe.lam, str):
            lambdas = np.append(lambdas[lambdas > recipe.lam], recipe.lam)
        path = objective.path(lambdas)
        judge = self._samples(robust_judge)
        folds = self._usable_folds(judge) if recipe.lam == "cv" or has_rivals else []
        brier = np.zeros(len(lambdas))
        if folds:
            margins, shares = self._held_out(recipe, lambdas, folds, judge)
            brier = mean_loss(margins, shares, 1.0) / 2  # at α = 1 the DPD loss is twice Brier's
        if folds and recipe.lam == "cv":
            criterion = brier if recipe.robust else mean_loss(margins, shares, recipe.alpha)
        else:
            loss_alpha = recipe.alpha if recipe.robust else 0.0
            criterion = hgic(objective.training.problem(loss_alpha), path)
        row = _chosen_row(recipe.lam, criterion, path)
        return Choice(objective, lambdas, path, criterion, row, brier[row])

    def _held_out(
        self, recipe: Recipe, lambdas: Floats, folds: list[int], judge: Samples
    ) -> tuple[Floats, Floats]:
        """The margins (λ, samples) of the validation samples, on their values as given."""
        margins: list[Floats] = []
        weights: list[float] = []
        for fold in folds:
            objective = self._objective(recipe, fold)
            held = judge.present(self._splits[fold][1])
            values = objective.training.scaling.apply(self._given.X[held])
            # Each fold has its own β̃, so only an adaptive λ's place on the grid is comparable.
            own_grid = recipe.penalty == "adaptive" and isinstance(recipe.lam, str)
            path = objective.path(objective.lambdas(self._tall) if own_grid else lambdas)
            margins.append(path.predictors(values) * judge.signs[held])
            weights.extend(judge.weights[held])
        return np.hstack(margins), np.array(weights) / sum(weights)

    def _usable_folds(self, samples: Samples) -> list[int]:
        return [
            fold
            for fold, (train, held) in enumerate(self._splits)
            if len(set(samples.signs[samples.present(train)])) == 2 and len(samples.present(held))
        ]

    def _samples(self, robust: bool) -> Samples:
        if not robust:
            return self._given
        return self.work.once("cleaned", lambda: cleaned(self._given, self._screen))

    def _objective(self, recipe: Recipe, fold: int | None) -> Objective:
        """The recipe on a fold's training part, or on all samples, with a screen and β̃ to match."""
        samples = self._samples(recipe.robust)
        rows = None if fold is None else self._splits[fold][0]
        key = (fold, recipe.robust)
        training = self.work.once(key, lambda: TrainingSet(samples, self._screen, rows))
        if recipe.penalty == "lasso":
            pilot = np.zeros(len(training.scaling.columns))
        else:
            pilot = self.work.once(
                (key, recipe.alpha), lambda: training.pilot(recipe.alpha, self._tall)
            )
        return Objective(training, recipe.alpha, recipe.penalty, pilot)


def hgic(problem: Problem, path: Path) -> Floats:
    """−2 log-likelihood + slopes · log log n · log p, for each model of the path.

    For α > 0 the DPD loss takes the likelihood's place, rescaled to agree at the null model.
    """
    (n, p), shares = problem.X.shape, problem.shares
    null = problem.null_intercept * problem.signs[None]
    rescale = mean_loss(null, shares, 0.0) / mean_loss(null, shares, problem.alpha)
    losses = mean_loss(path.predictors(problem.X) * problem.signs, shares, problem.alpha)
    cost_of_a_slope = math.log(math.log(max(n, 3))) * math.log(max(p, 2))
    return 2 * n * rescale * losses + cost_of_a_slope * np.count_nonzero(path.coefs, axis=1)


def _chosen_row(lam: Lam, criterion: Floats, path: Path) -> int:
    if lam == "hgic":
        return int(np.argmin(criterion))
    if lam == "cv":  # an empty model names no feature and ranks no sample, so it is passed over
        return int(np.argmin(np.where(path.coefs.any(axis=1), criterion, np.inf)))
    return len(criterion) - 1
