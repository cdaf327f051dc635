"""Cold SVM fits against scipy's linprog at the same optimum, and memory at 24,000 samples.

Takes several minutes, nearly all of them in linprog. Our time includes the kernel matrix, the
certificate and the threshold; linprog's includes none of them.
"""

import resource
import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog
from scipy.stats import gmean
from sklearn.datasets import load_digits, make_classification
from sklearn.decomposition import PCA

from benchmarks.common import REAL_DATA, timed
from robustsvm.arrays import Floats, Ints
from robustsvm.svm.kernels import KERNEL_NAMES, Kernel, largest_std, named_kernel
from robustsvm.svm.trainer import SVMFit, SVMTrainer
from robustsvm.svm.uncertainty import enclosing_radius, feature_radius

SETTINGS = ((1.0, 0.0), (0.03, 0.001))  # ν and η of the reference problems, with a box for the set


def time_linprog(
    X: Floats, codes: Ints, kernel: Kernel, nu: float, eta: float = 0.0, norm: float = np.inf
) -> tuple[float, float]:
    """The seconds that linprog (HiGHS) takes on a two-class problem, and its optimum or NaN."""
    m, y = len(X), np.where(codes == 1, 1.0, -1.0)[:, None]
    radius = enclosing_radius(np.full(m, eta), norm, X.shape[1])
    delta = feature_radius(kernel, np.linalg.norm(X, axis=1), radius)
    signed, shift = y * kernel(X, X), np.outer(delta, kernel.lengths(X))
    # The variables are the positive and negative parts of w, then ξ, then γ.
    rows = sparse.hstack([shift - signed, shift + signed, -sparse.eye_array(m), y], format="csc")
    costs = np.r_[np.ones(2 * m), np.full(m, nu), 0.0]
    bounds = [(0, None)] * (3 * m) + [(None, None)]
    seconds, answer = timed(
        partial(linprog, costs, rows, -np.ones(m), bounds=bounds, options={"time_limit": 40})
    )
    return seconds, answer.fun if answer.success else np.nan


def cold_fit(X: Floats, codes: Ints, kernel: Kernel, nu: float, eta: float = 0.0) -> SVMFit:
    return SVMTrainer(X, codes, kernel).fit(nu, eta, np.inf)


def saliva() -> tuple[Floats, Ints]:
    table = pd.read_csv(REAL_DATA / "uploads/tables/saliva-scores.csv").query("label != 'CTRL'")
    return table.filter(like="PC").to_numpy(), (table.label == "COV+").to_numpy(int)


def digits() -> tuple[Floats, Ints]:
    """Odd against even digits, on which the solver was not tuned."""
    X, digit = load_digits(return_X_y=True)
    return PCA(15, svd_solver="full").fit_transform(X[:1600]), digit[:1600] % 2


def compare(title: str, X: Floats, codes: Ints) -> None:
    print(f"\n{title}, m = {len(X):,}\n")
    print("| kernel | ν | η | solver | support | pivots | gap | ms | linprog s | apart | ratio |")
    print("|---" * 11 + "|")
    ratios = []
    for name in KERNEL_NAMES:
        kernel = named_kernel(name, largest_std(X), largest_std(X))
        for nu, eta in SETTINGS:
            ours, fit = timed(partial(cold_fit, X, codes, kernel, nu, eta), repeats=3)
            theirs, optimum = time_linprog(X, codes, kernel, nu, eta)
            difference = abs(fit.objective[0] - optimum)
            same = difference <= 1e-5 * optimum + 1e-7 * nu * len(X)
            if same:
                ratios.append(theirs / ours)
            print(
                f"| {name} | {nu} | {eta} | {fit.solver[0]} | {len(fit.expansion.weights)} "
                f"| {fit.pivots[0]} | {fit.gap[0]:.0e} | {ours * 1e3:.0f} | {theirs:.1f} "
                f"| {difference / optimum:.0e} | {f'{theirs / ours:.0f}x' if same else 'none'} |",
                flush=True,
            )
    print(
        f"\nOver the {len(ratios)} problems with the same optimum: "
        f"geometric mean {gmean(ratios):.0f}x, least {min(ratios):.0f}x."
    )


def large_fits() -> None:
    X, codes = make_classification(24_000, 15, n_informative=8, flip_y=0.1, random_state=0)
    X = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    print(f"Simulated, m = {len(X):,}, ν = 1\n")
    print("| kernel | support | gap | seconds | peak memory of the process, GB |")
    print("|---" * 5 + "|")
    for name in ("inhom-linear", "inhom-quadratic", "gaussian"):
        seconds, fit = timed(partial(cold_fit, X, codes, named_kernel(name, 1.0, 0.5**0.5), 1.0))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
        print(
            f"| {name} | {len(fit.expansion.weights)} | {fit.gap[0]:.0e} | {seconds:.1f} "
            f"| {gigabytes:.2f} |",
            flush=True,
        )


def main() -> None:
    cold_fit(np.eye(2), np.arange(2), Kernel("poly"), 1.0)  # loads the compiled code
    large_fits()  # first, so that the peak is not linprog's
    compare("Saliva PCA scores, COV+ against COV-", *saliva())
    compare("Digits PCA scores, odd against even", *digits())


if __name__ == "__main__":
    main()
