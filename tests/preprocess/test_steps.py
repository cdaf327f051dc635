import numpy as np
import pytest
from pybaselines import Baseline
from scipy.stats import zscore
from sklearn.preprocessing import normalize
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.preprocessing import pybaselines_corrected
from robustsvm.data.simulate import simulate_raman
from robustsvm.errors import InputError
from robustsvm.preprocess.baseline import ArPLSBaseline, PolynomialBaseline
from robustsvm.preprocess.interpolation import GapFiller
from robustsvm.preprocess.normalise import IntensityScaler
from robustsvm.preprocess.smoothing import SavitzkyGolay
from robustsvm.preprocess.spikes import SpikeRemover
from robustsvm.preprocess.whitaker_hayes import WhitakerHayes

SPECTRA = simulate_raman(n_patients=6, replicates=2, n_points=300).X
UNEVEN_AXIS = np.geomspace(400, 1800, 300)


@pytest.mark.parametrize(
    "step", [GapFiller(), SpikeRemover(), WhitakerHayes(), PolynomialBaseline(), IntensityScaler()]
)
def test_steps_are_scikit_learn_transformers(step):
    check_estimator(step, on_skip=None)


@pytest.mark.parametrize("degree", [0, 2, 6, 12])
@pytest.mark.parametrize("method", ["modpoly", "imodpoly"])
def test_polynomial_baselines_match_pybaselines(method, degree):
    step = PolynomialBaseline(degree, method == "imodpoly", UNEVEN_AXIS)
    expected = pybaselines_corrected(method, UNEVEN_AXIS, SPECTRA, degree)
    np.testing.assert_allclose(step.transform(SPECTRA), expected, atol=1e-5)


@pytest.mark.parametrize("improved", [False, True])
def test_a_polynomial_is_its_own_baseline(improved):
    curves = np.array([0 * UNEVEN_AXIS + 7.3, UNEVEN_AXIS, -(UNEVEN_AXIS**3)])
    assert not PolynomialBaseline(6, improved, UNEVEN_AXIS).transform(curves).any()


def test_arpls_takes_its_stiffness():
    expected = SPECTRA[0] - Baseline().arpls(SPECTRA[0], lam=300)[0]
    np.testing.assert_allclose(ArPLSBaseline(300).transform(SPECTRA[:1])[0], expected)


def test_normalisations_match_their_definitions():
    np.testing.assert_allclose(IntensityScaler("snv").transform(SPECTRA), zscore(SPECTRA, axis=1))
    np.testing.assert_allclose(IntensityScaler("vector").transform(SPECTRA), normalize(SPECTRA))
    triangle = IntensityScaler("area", np.array([0.0, 1, 4])).transform([[0, 6, 0]])
    assert triangle.tolist() == [[0, 0.5, 0]]


def test_savitzky_golay_differentiates_a_cubic_exactly():
    x = np.arange(20.0)
    np.testing.assert_allclose(SavitzkyGolay(7, 3, 1).transform([x**3])[0], 3 * x**2, atol=1e-8)
    with pytest.raises(InputError, match="wider than the spectra"):
        SavitzkyGolay(21).transform([x])


def test_gaps_are_bridged_along_the_axis():
    filled = GapFiller(np.array([0.0, 1, 4, 5])).transform([[0, np.nan, 8, np.inf]])
    assert filled.tolist() == [[0, 2, 8, 8]]


def test_whitaker_hayes_matches_a_plain_loop():
    for spectrum, actual in zip(SPECTRA, WhitakerHayes().transform(SPECTRA), strict=True):
        steps = np.diff(spectrum) - np.median(np.diff(spectrum))
        flagged = set(np.flatnonzero(np.abs(0.6745 * steps / np.median(np.abs(steps))) > 3.5))
        expected = spectrum.copy()
        for i in flagged:
            calm = [j for j in range(i - 5, i + 6) if 0 <= j < len(spectrum) and j not in flagged]
            expected[i] = spectrum[calm or i].mean()
        assert flagged
        np.testing.assert_allclose(actual, expected)
