from itertools import product

import numpy as np
import pytest

from benchmarks.preprocessing import band_changes, recorded_spectra, share_removed
from robustsvm.data.catalog import load
from robustsvm.data.reading import read
from robustsvm.preprocess.noise import local_noise
from robustsvm.preprocess.spikes import SpikeRemover

despike = SpikeRemover().transform
POINTS = np.arange(300.0)


def noise(n_spectra=200):
    return np.random.default_rng(0).normal(size=(n_spectra, len(POINTS)))


@pytest.fixture(scope="module", params=["saliva", "ecoli"])
def cohort(request, real_data):
    if request.param == "saliva":
        return recorded_spectra(load("saliva-raman"))
    return recorded_spectra(read(real_data / "uploads/spectra/ecoli-raw.csv"))


def test_spikes_over_ten_noise_sds_go_from_real_spectra(cohort):
    assert share_removed(despike, cohort[:: len(cohort) // 500], (10, 50)) >= 0.95


def test_real_bands_change_by_under_one_percent(cohort):
    changes = band_changes(despike, cohort)
    assert len(changes) >= 3
    assert changes.max() < 0.01


def test_spikes_go_from_the_oversampled_graphene_spectrum(real_data):
    axis, spectrum = np.loadtxt(real_data / "uploads/spectra/spiky-graphene.txt").T
    cleaned = SpikeRemover(axis=axis).transform([spectrum])[0]
    between_bands = (axis > 2000) & (axis < 2300)
    assert np.ptp(spectrum[between_bands]) > 500
    assert np.ptp(cleaned[between_bands]) < 70
    for band in (axis < 1610, axis > 2600):  # G and 2D
        np.testing.assert_array_equal(cleaned[band], spectrum[band])


@pytest.mark.parametrize(
    "name", ["renishaw-single.txt", "renishaw-map.txt", "horiba-labspec.txt", "bwtek.txt"]
)
def test_sharp_real_bands_are_untouched(real_data, name):
    data = read(real_data / "uploads/spectra" / name)
    np.testing.assert_array_equal(SpikeRemover(axis=data.axis).transform(data.X), data.X)


@pytest.mark.parametrize(("start", "width"), [*product([0, 1, 150, 297], [1, 2, 3]), (150, 5)])
@pytest.mark.parametrize("height", [30, 1e5])
def test_a_spike_leaves_no_trace_anywhere(start, width, height):
    clean = noise() + 0.5 * POINTS
    spiked = clean.copy()
    spiked[:, start : start + width] += height
    assert np.mean(np.abs(despike(spiked) - clean).max(axis=1) < 8) > 0.95


@pytest.mark.parametrize("height", [10, 100, 1e5])
@pytest.mark.parametrize("shape", [lambda d: 1 / (1 + d**2), lambda d: 0.5 ** (d**2)])
def test_bands_three_points_wide_survive(height, shape):
    centres = np.linspace(149.5, 150.5, 200)[:, None]
    spectra = noise() + height * shape((POINTS - centres) / 1.5)
    assert np.mean((despike(spectra) != spectra).any(axis=1)) < 0.03


@pytest.mark.parametrize(
    "signal",
    [0 * POINTS, 200.0 * (POINTS > 150), 2e4 * np.exp(-POINTS / 15)],
    ids=["noise", "step", "laser line"],
)
def test_other_features_are_not_spikes(signal):
    spectra = noise() + signal
    assert np.mean((despike(spectra) != spectra).any(axis=1)) < 0.03


def test_a_spike_goes_from_a_noiseless_spectrum():
    np.testing.assert_allclose(despike([5 + 100 * (POINTS == 40)]), 5)


def test_a_higher_threshold_keeps_lower_spikes():
    spiked = noise() + 15 * (POINTS == 40)
    np.testing.assert_array_equal(SpikeRemover(threshold=30).transform(spiked), spiked)


def test_local_noise_follows_the_true_sd():
    sd = np.where(POINTS < 150, 1, 4)
    estimate = local_noise(noise() * sd + 50 * np.sin(POINTS / 30)).mean(axis=0)
    np.testing.assert_allclose(estimate[[50, 250]], [1, 4], rtol=0.05)
