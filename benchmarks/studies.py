"""Whole studies: against GridSearchCV and linprog on one thread, and on one core against two."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.common import REAL_DATA, header, row, timed
from benchmarks.svm_solver import digits, time_linprog
from robustsvm import Dataset, Study, load, read, run
from robustsvm.data.simulate import simulate_counts
from robustsvm.data.splits import stratified_splits
from robustsvm.papers.raman import Cell
from robustsvm.study.cohort import prepare
from robustsvm.study.learners.svm import PUBLISHED_NU
from robustsvm.study.methods import PAPER_ALPHAS, PAPER_METHODS
from robustsvm.study.warm_up import compile_solvers
from robustsvm.svm.kernels import KERNEL_NAMES, largest_std, named_kernel

SALIVA_TASK = {"positive": "COV+", "negative": "COV-"}


def grid_search(study: Study, data: Dataset, candidates: int) -> float:
    """Nested GridSearchCV(SVC) on the study's outer folds and kernels; its accuracy."""
    cohort = prepare(study, data)
    X, codes, units, gamma = cohort.data.X, cohort.codes, cohort.units, 1 / cohort.data.X.shape[1]
    costs = {"svc__C": np.geomspace(0.1, 30, candidates // 3)}
    kernels = [{"svc__kernel": ["poly"], "svc__degree": [1, 2]}, {"svc__kernel": ["rbf"]}]
    model, right = make_pipeline(StandardScaler(), SVC(gamma=gamma, coef0=1)), 0
    for train, test in stratified_splits(codes, units, 5, study.seed):
        inner = stratified_splits(codes[train], units[train], 3, study.seed)
        search = GridSearchCV(model, [kernel | costs for kernel in kernels], cv=inner)
        right += np.sum(search.fit(X[train], codes[train]).predict(X[test]) == codes[test])
    return right / len(codes)


def against_grid_search() -> None:
    header(
        "Tuned robust SVM on",
        "Candidates",
        "Ours, s",
        "GridSearchCV, s",
        "Ratio",
        "Accuracy, ours / theirs",
    )
    tasks = [
        (
            "saliva scores, 1,589 × 15",
            read(REAL_DATA / "uploads/tables/saliva-scores.csv"),
            SALIVA_TASK,
        ),
        ("digits scores, 1,600 × 15", Dataset(*digits()), {}),
        ("breast-cancer, 569 × 30", load("breast-cancer"), {}),
        (
            "saliva averages, 67 × 15",
            read(REAL_DATA / "uploads/tables/saliva-scores-average.csv"),
            SALIVA_TASK,
        ),
    ]
    for title, data, sides in tasks:
        study = Study(method="robust-svm", **sides)
        ours, result = timed(partial(run, study, data, jobs=1))
        count = result.trials["trial"].max()
        theirs, accuracy = timed(partial(grid_search, study, data, count))
        both = f"{result.metrics['accuracy'][0]:.1%} / {accuracy:.1%}"
        row(title, count, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}x", both)


def against_linprog() -> None:
    """linprog's time is estimated from two solves for each kernel, at random folds and ν."""
    header("Table 2(a), COV+ vs COV-", "Solves", "Ours, s", "linprog, s (estimated)", "Ratio")
    data, rng, totals = load("saliva-raman"), np.random.default_rng(0), np.zeros(3)
    for name in KERNEL_NAMES:
        study = Cell("complete", "COV+ vs COV-", "grid", name).study
        cohort = prepare(study, data)
        Z = cohort.training(np.arange(len(cohort.codes)), 0)[0].inputs("plain")[1]
        kernel, samples = named_kernel(name, largest_std(Z), largest_std(Z)), []
        for nu in rng.choice(PUBLISHED_NU, 2, replace=False):
            rows = cohort.units != rng.choice(cohort.units)
            samples.append(time_linprog(Z[rows], cohort.codes[rows], kernel, nu)[0])
        ours, result = timed(partial(run, study, data, jobs=1))
        solves = len(result.trials)  # linprog also stops at the first ν with no training error
        theirs = solves * np.mean(samples)
        totals += solves, ours, theirs
        row(name, solves, f"{ours:.1f}", f"{theirs:,.0f}", f"{theirs / ours:.0f}x")
    row("The row", *(f"{total:,.0f}" for total in totals), f"{totals[2] / totals[1]:.0f}x")


def second_core() -> None:
    header("Study", "One core, s", "Two cores, s", "Gain")
    genes = Study(method=PAPER_METHODS, alpha=PAPER_ALPHAS, contamination={})
    studies = [
        (
            "The SVM page's default, saliva-raman",
            Study(rho_curve=True, **SALIVA_TASK),
            load("saliva-raman"),
        ),
        ("The same, simulated-raman", Study(rho_curve=True), load("simulated-raman")),
        (
            "13 methods, clean and contaminated, simulated 234 × 16,000 counts",
            genes,
            simulate_counts(n_samples=234, n_genes=16_000, seed=7),
        ),
        ("The same, bcell-all", genes, load("bcell-all")),
    ]
    for title, study, data in studies:
        prepare(study, data)  # so that both runs find the cleaned spectra cached
        two, one = (timed(partial(run, study, data, jobs=jobs), repeats=2)[0] for jobs in (2, 1))
        row(title, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}x")


def main() -> None:
    compile_solvers()
    second_core()
    against_grid_search()
    against_linprog()


if __name__ == "__main__":
    main()
