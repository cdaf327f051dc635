import numpy as np
import pytest
from scipy.special import expit

from robustsvm.logistic.loss import margin_terms, mean_loss

MARGINS = np.linspace(-6, 6, 25)


def written_out(margin, alpha):
    q = expit(margin)
    if alpha == 0:
        return -np.log(q)
    return q ** (1 + alpha) + (1 - q) ** (1 + alpha) - (1 + 1 / alpha) * q**alpha + 1 / alpha


@pytest.mark.parametrize("alpha", [0.0, 0.1, 0.5, 1.0])
def test_loss_and_derivatives_match_the_formula(alpha):
    loss, slope, curvature = np.array([margin_terms(m, alpha) for m in MARGINS]).T
    below, at, above = (written_out(MARGINS + h, alpha) for h in (-1e-4, 0, 1e-4))
    np.testing.assert_allclose(loss, at, atol=1e-12)
    np.testing.assert_allclose(slope, (above - below) / 2e-4, atol=1e-8)
    bend = (above - 2 * at + below) / 1e-8
    np.testing.assert_allclose(curvature[MARGINS >= 0], bend[MARGINS >= 0], atol=1e-5)
    assert (curvature > 0).all()


def test_a_tiny_alpha_is_the_likelihood():
    for margin in MARGINS:
        nearly, likelihood = margin_terms(margin, 1e-12), margin_terms(margin, 0.0)
        assert nearly[:2] == pytest.approx(likelihood[:2], rel=1e-9)


def test_a_hopeless_sample_has_a_bounded_loss_and_no_pull():
    assert margin_terms(-1e300, 0.5) == (3.0, 0.0, 0.0)


def test_alpha_one_is_twice_the_brier_score():
    shares = np.random.default_rng(0).dirichlet(np.ones(len(MARGINS)))
    assert mean_loss(MARGINS[None], shares, 1.0)[0] == pytest.approx(
        2 * shares @ expit(-MARGINS) ** 2
    )
