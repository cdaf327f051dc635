import threading

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robustsvm.cancel import CancelledError, cancellable
from robustsvm.compiled import smallest
from robustsvm.errors import InputError, SolverError
from robustsvm.svm import columns, driver, formulation
from robustsvm.svm.certificate import MAX_GAP, certify
from robustsvm.svm.kernels import KERNEL_NAMES, Kernel, largest_std, named_kernel
from robustsvm.svm.problem import Problem
from robustsvm.svm.trainer import SVMTrainer
from robustsvm.svm.uncertainty import feature_radius

GAUSSIAN = Kernel("gaussian", sigma=0.7)


def oracle(X, positive, kernel, costs, eta):
    """The optimum of the paper's equation 10, as it is printed."""
    K, y = kernel(X, X), np.where(positive, 1.0, -1.0)
    delta = feature_radius(kernel, np.linalg.norm(X, axis=1), np.full(len(X), eta))
    u, gamma, xi = cp.Variable(len(X)), cp.Variable(), cp.Variable(len(X), nonneg=True)
    left = (y[:, None] * K * y) @ u - delta * (np.sqrt(np.diag(K)) @ cp.abs(u))
    goal = cp.Minimize(cp.norm1(u) + cp.sum(cp.multiply(costs, xi)))
    return cp.Problem(goal, [left >= 1 - xi + y * gamma]).solve(cp.CLARABEL)


def test_the_simplex_matches_all_reference_objectives(real_data, simplex_only):
    references = pd.read_csv(real_data / "svm-objectives.csv")
    assert len(references) == 28
    for row in references.itertuples():
        table = pd.read_csv(real_data / "uploads" / "tables" / row.file).query("label != 'CTRL'")
        if row.kernel == "gaussian":
            kernel = Kernel("gaussian", sigma=row.sigma)
        else:
            kernel = Kernel("poly", int(row.degree), row.coef0)
        codes = (table.label == "COV+").to_numpy(int)
        fit = SVMTrainer(table.filter(like="PC").to_numpy(), codes, kernel).fit(
            row.nu, row.eta, np.inf
        )
        assert fit.objective[0] == pytest.approx(row.objective, rel=1e-6), row


@given(
    seed=st.integers(0, 10_000),
    name=st.sampled_from(KERNEL_NAMES),
    classes=st.integers(2, 3),
    steps=st.lists(
        st.tuples(st.floats(-2, 2), st.sampled_from([0, 1e-3, 0.03, 0.5]), st.booleans()),
        min_size=2,
        max_size=3,
    ),
)
def test_cold_and_warm_fits_match_cvxpy(cohort, seed, name, classes, steps):
    X, codes = cohort(seed, m=40, classes=classes)
    kernel, rng = named_kernel(name, 1.0, 0.7), np.random.default_rng(seed)
    trainer = SVMTrainer(X, codes, kernel)
    for exponent, eta, weighted in steps:
        weights = rng.choice([0, 0.5, 1, 3], len(X)) if weighted else np.ones(len(X))
        fit, kept = trainer.fit(10**exponent, eta, sample_weight=weights), weights > 0
        costs = 10**exponent * weights[kept]
        assert set(fit.solver) == {"simplex"}
        assert fit.objective[-1] == pytest.approx(
            oracle(X[kept], codes[kept] == classes - 1, kernel, costs, eta), rel=1e-5
        )


AWKWARD = {
    "duplicates": lambda X, y: (np.repeat(X[:20], 3, axis=0), np.repeat(y[:20], 3)),
    "contradictions": lambda X, y: (np.vstack([X[:30], X[:20]]), np.r_[y[:30], 1 - y[:20]]),
    "constant feature": lambda X, y: (np.c_[X, np.ones(len(X))], y),
    "only zeros": lambda X, y: (0 * X, y),
    "whole numbers": lambda X, y: (np.round(2 * X), y),
    "class of one": lambda X, y: (X, (np.arange(len(X)) == 0).astype(int)),
    "two samples": lambda X, y: (X[:2], np.array([0, 1])),
    "wide": lambda X, y: (np.random.default_rng(0).normal(size=(20, 3000)) / 50, y[:20]),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", ["hom-linear", "inhom-cubic", "gaussian"])
def test_degenerate_problems_match_cvxpy(cohort, simplex_only, case, name):
    X, codes = AWKWARD[case](*cohort())
    kernel = named_kernel(name, 1.0, 0.7)
    for nu, eta in [(10.0, 0.0), (1.0, 0.01)]:
        fit = SVMTrainer(X, codes, kernel).fit(nu, eta)
        assert fit.objective[0] == pytest.approx(oracle(X, codes == 1, kernel, nu, eta), rel=1e-5)


@pytest.mark.parametrize("name", KERNEL_NAMES)
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_change_of_units_is_a_change_of_nu(cohort, simplex_only, name, unit):
    X, codes = cohort()
    plain = SVMTrainer(X, codes, named_kernel(name, 1.0, 0.7)).fit(3.0, 0.01)
    kernel = named_kernel(name, unit**2, 0.7 * unit)
    growth = 1 if name == "gaussian" else unit ** (2 * kernel.degree)
    scaled = SVMTrainer(X * unit, codes, kernel).fit(3.0 / growth, 0.01 * unit)
    np.testing.assert_allclose(
        scaled.expansion.decision(X * unit), plain.expansion.decision(X), atol=1e-7
    )


@pytest.mark.parametrize("name", KERNEL_NAMES)
@pytest.mark.parametrize("unit", [1e-6, 1e-3, 1e3, 1e6])
def test_extreme_units_are_certified(cohort, simplex_only, name, unit):
    X, codes = cohort(m=150)
    kernel = named_kernel(name, unit**2, largest_std(X * unit))
    assert SVMTrainer(X * unit, codes, kernel).fit(1.0).gap[0] <= MAX_GAP


def test_a_warm_start_saves_pivots_and_a_fork_leaves_its_parent_alone(cohort):
    X, codes = cohort(m=400, d=10)
    trainer = SVMTrainer(X, codes, GAUSSIAN)
    cold = trainer.fit(3.0)
    fold = trainer.fork().fit(3.0, sample_weight=np.arange(400) >= 10)
    assert 0 < fold.pivots[0] < cold.pivots[0] / 2
    assert trainer.fit(3.0).pivots[0] == 0


def test_hard_margin_folds_restart_in_a_fraction_of_the_pivots(cohort):
    X, codes = cohort(m=400, d=12)
    trainer = SVMTrainer(X, codes, Kernel("poly", 3, 1.0))
    cold, patients = trainer.fit(1e6).pivots[0], np.arange(400) // 5
    folds = [trainer.fit(1e6, sample_weight=patients != out).pivots[0] for out in range(5)]
    assert np.mean(folds) < cold / 3


def test_a_zero_weight_removes_a_support_vector(cohort):
    X, codes = cohort(m=100)
    trainer = SVMTrainer(X, codes, GAUSSIAN)
    kept = ~np.isin(X[:, 0], trainer.fit(3.0, 0.01).expansion.support_vectors[:, 0])
    warm = trainer.fit(3.0, 0.01, sample_weight=kept)
    alone = SVMTrainer(X[kept], codes[kept], GAUSSIAN).fit(3.0, 0.01)
    np.testing.assert_allclose(warm.expansion.decision(X), alone.expansion.decision(X), atol=1e-6)
    assert warm.training_error == alone.training_error


def test_a_bounded_cache_gives_the_same_optimum(cohort, monkeypatch):
    X, codes = cohort(m=500, classes=3)
    steps = [(1.0, 0.0), (3.0, 0.01)]
    expected = [SVMTrainer(X, codes, GAUSSIAN).fit(*step).objective for step in steps]
    monkeypatch.setattr(columns, "CACHE_ENTRIES", 500 * 60)
    trainer = SVMTrainer(X, codes, GAUSSIAN)
    np.testing.assert_allclose([trainer.fit(*step).objective for step in steps], expected, 2e-6)
    assert trainer._columns.by_row.shape == (500, 60)


@pytest.mark.parametrize("name", ["highs", "clarabel"])
def test_each_general_solver_agrees_with_the_simplex(cohort, name):
    X, codes = cohort()
    settings = {"nu": 2.0, "eta": [0.01, 0.02], "sample_weight": np.arange(60) % 3}
    general = SVMTrainer(X, codes, GAUSSIAN, name).fit(**settings)
    fast = SVMTrainer(X, codes, GAUSSIAN).fit(**settings)
    assert general.solver == (name,)
    np.testing.assert_allclose(general.expansion.decision(X), fast.expansion.decision(X), atol=1e-5)


def test_a_simplex_that_gives_up_falls_back_and_then_refuses(cohort, monkeypatch):
    X, codes = cohort()
    monkeypatch.setattr(driver, "PIVOTS_PER_SAMPLE", 0)
    fit = SVMTrainer(X, codes, GAUSSIAN).fit(2.0)
    assert fit.solver == ("highs",)
    assert fit.objective[0] == pytest.approx(oracle(X, codes == 1, GAUSSIAN, 2.0, 0), rel=1e-5)
    monkeypatch.setattr(formulation, "MAX_SECONDS", 0.0)
    with pytest.raises(SolverError, match="could certify"):
        SVMTrainer(X, codes, GAUSSIAN).fit(2.0)


def test_the_certificate_rejects_what_is_not_optimal(cohort):
    X, codes = cohort()
    held = columns.KernelColumns(X, GAUSSIAN)
    problem = Problem(2.0 * codes - 1, np.full(60, 2.0), np.full(60, 0.01), held.lengths)
    best = formulation.propose(problem, held.by_row, "highs")
    optimum, _ = certify(problem, held, best)
    assert optimum.gap <= MAX_GAP
    worse = best._replace(weights=best.weights * 0.9)
    excess = 1 - optimum.objective / certify(problem, held, worse)[0].objective
    assert excess > 1e-3
    rng = np.random.default_rng(0)
    for duals in [best.duals, best.duals * 1.05, problem.costs, *rng.normal(1, 1, (20, 60))]:
        assert certify(problem, held, worse._replace(duals=duals))[0].gap >= excess - MAX_GAP
    assert not certify(problem, held, best._replace(gamma=np.nan))[0].gap <= MAX_GAP


def test_limits_are_refused_with_their_cause(cohort, monkeypatch):
    X, codes = cohort()
    with pytest.raises(InputError, match="at most 50,000 samples"):
        SVMTrainer(np.ones((50_001, 1)), np.arange(50_001) % 2, GAUSSIAN)
    with pytest.raises(InputError, match="too large or too small"):
        SVMTrainer(X * 1e200, codes, Kernel("poly", 3))
    monkeypatch.setattr(formulation, "MAX_SAMPLES", 50)
    with pytest.raises(SolverError, match="at most 50 samples"):
        SVMTrainer(X, codes, GAUSSIAN, "highs").fit(1.0)
    monkeypatch.setattr(driver, "MAX_SUPPORT", 3)
    with pytest.raises(SolverError, match="support vectors"):
        SVMTrainer(X, codes, GAUSSIAN).fit(100.0)


def test_a_fit_can_be_cancelled(cohort):
    trainer, stop = SVMTrainer(*cohort(), GAUSSIAN), threading.Event()
    stop.set()
    with cancellable(stop), pytest.raises(CancelledError):
        trainer.fit(1.0)


@given(st.lists(st.sampled_from([0.0, 1e-200, 0.5, 1.0, 7.0, np.inf])), st.integers(0, 9))
def test_smallest_agrees_with_sorting(keys, count):
    chosen, bound = smallest(np.array(keys, dtype=float), count)
    finite = sorted(key for key in keys if key < np.inf)
    assert sorted(keys[i] for i in set(chosen)) == finite[:count]
    assert bound == min(finite[count:], default=np.inf)
