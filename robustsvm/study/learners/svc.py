"""scikit-learn's SVC, tuned over the same spaces and kernels as the robust SVM."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from robustsvm.arrays import Floats
from robustsvm.study.classifier import PairwiseScorer
from robustsvm.study.learners.kernel_grid import kernel_choices, kernel_grid, kernel_of
from robustsvm.study.methods import Entry
from robustsvm.study.training import Fitted, Space, Training
from robustsvm.study.tuning import Candidate, Fitter, Range, Ranges, Search, grid_of, tune
from robustsvm.svm.expansion import KernelExpansion
from robustsvm.svm.kernels import Kernel

COSTS = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
_MOST_ROWS_IN_GRAM = 4000  # up to here one kernel matrix serves every cost


def fit_svc(training: Training, entries: Sequence[Entry]) -> list[Fitted]:
    return [tune(training, _search(training, entry), _size)[0] for entry in entries]


def _search(training: Training, entry: Entry) -> Search:
    if training.study.published:  # the paper compares with SVC as it comes
        kernels = [entry.kernel or "gaussian"]
        return Search(_fitter, grid_of(space=["plain"], kernel=kernels, cost=[1.0]))
    ranges: Ranges = {**kernel_choices(training, entry), "cost": Range(min(COSTS), max(COSTS))}
    return Search(_fitter, kernel_grid(training, entry, {"cost": COSTS}), ranges)


def _fitter(training: Training) -> Fitter:
    @lru_cache(maxsize=1)
    def gram(space: Space, kernel: Kernel) -> Floats:
        Z = training.inputs(space)[1]
        return kernel(Z, Z)

    def fit(candidate: Candidate) -> KernelExpansion | PairwiseScorer:
        Z = training.inputs(candidate["space"])[1]
        kernel, cost = kernel_of(candidate["kernel"], training), candidate["cost"]
        if training.study.published:
            kernel, cost = _scaled_by_variance(kernel, cost, Z.shape[1] * Z.var())
        shared = len(Z) <= _MOST_ROWS_IN_GRAM
        model = SVC(
            C=cost, random_state=0, **({"kernel": "precomputed"} if shared else _parameters(kernel))
        )
        with config_context(assume_finite=True, skip_parameter_validation=True):
            model.fit(
                gram(candidate["space"], kernel) if shared else Z, training.codes, training.weights
            )
        return as_scorer(model, Z, kernel)

    return fit


def _scaled_by_variance(kernel: Kernel, cost: float, variance: float) -> tuple[Kernel, float]:
    """The equivalent of gamma="scale": a polynomial's factor moves into the cost."""
    if kernel.kind == "gaussian":
        return Kernel("gaussian", sigma=float(np.sqrt(variance / 2))), cost
    return kernel, cost / variance**kernel.degree


def _parameters(kernel: Kernel) -> dict[str, str | float]:
    if kernel.kind == "gaussian":
        return {"kernel": "rbf", "gamma": 0.5 / kernel.sigma**2}
    return {"kernel": "poly", "gamma": 1.0, "degree": kernel.degree, "coef0": kernel.coef0}


def as_scorer(model: SVC, Z: Floats, kernel: Kernel) -> KernelExpansion | PairwiseScorer:
    """An SVC fitted to `Z` as plain arrays, which also score many times faster than libsvm does."""
    n_classes = len(model.classes_)
    owner = np.repeat(np.arange(n_classes), model.n_support_)
    dual = model.dual_coef_
    weights = [
        (owner == first) * dual[second - 1] + (owner == second) * dual[first]
        for first, second in combinations(range(n_classes), 2)
    ]
    pairs = KernelExpansion(kernel, Z[model.support_], np.transpose(weights), -model.intercept_)
    return pairs if n_classes == 2 else PairwiseScorer(pairs, n_classes)


def _size(scorer: KernelExpansion | PairwiseScorer) -> float:
    return len((scorer.pairs if isinstance(scorer, PairwiseScorer) else scorer).support_vectors)
