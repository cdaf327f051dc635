"""Compiling the numba kernels ahead of the first real run. They are then cached on disk."""

from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.study.runner import run
from robustsvm.study.spec import Study


def compile_solvers() -> None:
    spectra = simulate_raman(n_patients=12, replicates=2, n_points=200)
    run(Study(method="robust-svm", cv=2), spectra, jobs=1)
    run(Study(method="ad-dpd-lasso", cv=2), simulate_counts(n_samples=24, n_genes=200), jobs=1)
