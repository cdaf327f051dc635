"""The kernels that the robust SVM and scikit-learn's SVC are both tuned over."""

from collections.abc import Mapping, Sequence

import numpy as np

from robustsvm.study.methods import Entry
from robustsvm.study.training import Training
from robustsvm.study.tuning import Candidate, grid_of
from robustsvm.svm.kernels import Kernel, largest_std, named_kernel

TUNED_KERNELS = ("inhom-linear", "inhom-quadratic", "gaussian")


def kernel_of(name: str, training: Training) -> Kernel:
    """Inputs have a total variance of 1, except under the published protocol and its own rule."""
    if training.study.published:
        spread = largest_std((training.whole or training).inputs("plain")[1])
        return named_kernel(name, coef0=spread, sigma=spread)
    return named_kernel(name, coef0=1.0, sigma=float(np.sqrt(0.5)))


def kernel_choices(training: Training, entry: Entry) -> dict[str, Sequence[str]]:
    return {"space": training.spaces, "kernel": (entry.kernel,) if entry.kernel else TUNED_KERNELS}


def kernel_grid(
    training: Training, entry: Entry, settings: Mapping[str, Sequence[float]]
) -> list[Candidate]:
    return grid_of(**kernel_choices(training, entry), **settings)
