import numpy as np
import pytest

from robustsvm.svm import formulation


@pytest.fixture
def simplex_only(monkeypatch):
    """Makes a fit fail where it would have gone to a general solver."""
    monkeypatch.setattr(formulation, "MAX_SAMPLES", 0)


@pytest.fixture(scope="session")
def cohort():
    """Makes simulated classes that overlap, with a boundary that is not flat."""

    def make(seed=0, m=60, d=4, classes=2):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(m, d))
        score = X[:, 0] + 0.5 * X[:, -1] ** 2 + 0.5 * rng.normal(size=m)
        return X / np.sqrt(d), score.argsort().argsort() * classes // m

    return make
