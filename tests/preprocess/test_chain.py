import tomllib
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from robustsvm.cancel import CancelledError, cancellable
from robustsvm.data.catalog import load
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import read
from robustsvm.data.simulate import simulate_raman
from robustsvm.data.spectra import merge_spectra
from robustsvm.errors import InputError
from robustsvm.preprocess.chain import clean_spectra, trace_spectrum
from robustsvm.preprocess.settings import PUBLISHED_SPECTRA, SpectraSettings

DEFAULT = SpectraSettings()
RAW = simulate_raman(n_patients=6, replicates=2)
any_settings = st.builds(
    SpectraSettings,
    spikes=st.sampled_from(["narrow", "whitaker-hayes", "off"]),
    crop_from=st.sampled_from([None, 600]),
    n_points=st.sampled_from([None, 150]),
    baseline=st.sampled_from(["modpoly", "imodpoly", "arpls", "off"]),
    smooth=st.booleans(),
    smooth_derivative=st.integers(0, 2),
    normalise=st.sampled_from(["snv", "vector", "area"]),
)


def spectra(X, axis=RAW.axis):
    return Dataset(np.array(X), axis=axis, kind="spectra")


def on_two_axes():
    """Row 1 was recorded half a point off the others' axis, and has a spike."""
    spiked = RAW.X[1] + 5000 * (np.arange(600) == 150)
    merged = merge_spectra([(RAW.axis, RAW.X[:1]), (RAW.axis + 1, [spiked]), (RAW.axis, RAW.X[2:])])
    return Dataset(merged.X, axis=merged.axis, kind="spectra", recorded=merged.recorded)


def test_the_published_setting_gives_the_papers_spectra(real_data):
    cleaned = clean_spectra(load("saliva-raman"), PUBLISHED_SPECTRA)
    assert cleaned.data.X.shape == (2409, 991)
    np.testing.assert_array_equal(cleaned.data.axis, np.linspace(400, 1600, 991))
    assert len(set(cleaned.data.groups)) == 101
    assert cleaned.data.recorded == ()


def test_the_default_keeps_every_ecoli_spectrum(real_data):
    assert clean_spectra(read(real_data / "uploads/spectra/ecoli-raw.csv"), DEFAULT).dropped == {}


@given(any_settings, st.integers(0, len(RAW) - 1))
def test_a_spectrum_comes_out_the_same_alone(settings, row):
    alone = clean_spectra(RAW.take([row]), settings).data.X[0]
    np.testing.assert_allclose(alone, clean_spectra(RAW, settings).data.X[row], atol=1e-9)


@given(any_settings, st.sampled_from([1e-9, 0.37, 1e9]))
def test_intensity_units_change_nothing(settings, unit):
    rescaled = clean_spectra(replace(RAW, X=RAW.X * unit), settings).data.X
    np.testing.assert_allclose(rescaled, clean_spectra(RAW, settings).data.X, atol=1e-5)


@given(any_settings, st.sampled_from([0, 0.1, -3, 65535]))
def test_flat_spectra_stay_flat_and_finite(settings, level):
    flat = spectra(np.full((1, 600), level))
    assert np.ptp(clean_spectra(flat, settings.replace(drop_bad=False)).data.X) < 1e-12


@given(any_settings)
def test_the_trace_ends_where_the_chain_does(settings):
    data = on_two_axes()
    last = trace_spectrum(data, settings, 1)[-1]
    np.testing.assert_allclose(last.after, clean_spectra(data, settings).data.X[1], atol=1e-9)


@given(any_settings)
def test_settings_round_trip_through_toml(settings):
    text = tomli_w.dumps(settings.model_dump(exclude_none=True))
    assert SpectraSettings(**tomllib.loads(text)) == settings


def test_spikes_are_found_on_the_recorded_axis():
    spikes, resampling, *rest = trace_spectrum(on_two_axes(), DEFAULT, 1)
    assert [stage.title for stage in rest] == ["Baseline removal", "Normalisation"]
    assert spikes.changed[150]
    assert spikes.changed.sum() < 8
    np.testing.assert_array_equal(resampling.axis_before, RAW.axis + 1)
    np.testing.assert_array_equal(resampling.axis_after, RAW.axis[1:])


def test_each_fault_is_named():
    X = RAW.X.copy()
    X[1] = np.minimum(X[1], np.median(X[1]))
    X[3], X[5], X[7, 400:], X[9, :100] = 12, np.nan, 0, np.nan
    cleaned = clean_spectra(replace(RAW, X=X), DEFAULT)
    faults = {row: reason.partition(":")[0] for row, reason in cleaned.dropped.items()}
    assert faults == {1: "Saturated", 3: "Flat", 5: "Empty", 7: "Signal lost", 9: "Incomplete"}
    assert cleaned.kept.tolist() == [0, 2, 4, 6, 8, 10, 11]
    assert cleaned.data.sample_ids.tolist() == RAW.sample_ids[cleaned.kept].tolist()
    assert list(clean_spectra(spectra(X), DEFAULT.replace(drop_bad=False)).dropped) == [5]


def test_a_fault_outside_the_crop_does_not_count():
    saturated = spectra([np.where(RAW.axis < 550, 65535, RAW.X[0])])
    assert len(clean_spectra(saturated, DEFAULT).data) == 0
    assert len(clean_spectra(saturated, DEFAULT.replace(crop_from=560)).data) == 1


def test_clipped_and_faint_spectra_are_ordinary_data():
    clipped = np.maximum(clean_spectra(RAW, DEFAULT).data.X, 0)
    faint = np.random.default_rng(0).poisson(RAW.X / RAW.X.mean(axis=1, keepdims=True))
    data = spectra(np.vstack([clipped, faint]))
    assert clean_spectra(data, DEFAULT).dropped == {}
    assert len(clean_spectra(data, DEFAULT.replace(zeros="all")).data) == 0


def test_scattered_missing_points_are_filled_without_touching_the_input():
    gappy = replace(RAW, X=np.where(np.arange(600) % 50 == 0, np.nan, RAW.X))
    cleaned = clean_spectra(gappy, DEFAULT).data.X
    assert np.abs(cleaned - clean_spectra(RAW, DEFAULT).data.X).mean() < 0.02
    assert np.isnan(gappy.X).sum() == 12 * len(RAW)


def test_a_crop_never_reaches_far_past_the_data():
    wide = DEFAULT.replace(crop_from=100, crop_to=1000, n_points=61)
    np.testing.assert_allclose(clean_spectra(RAW, wide).data.axis, np.linspace(400, 1000, 61))
    with pytest.raises(InputError, match="cover 400 to 1800"):
        clean_spectra(RAW, DEFAULT.replace(crop_from=2000))


def test_true_bands_follow_the_new_axis():
    moved = clean_spectra(RAW, DEFAULT.replace(n_points=701)).data
    assert set(moved.true_features) <= set(moved.feature_names)
    positions = [np.array(data.true_features, dtype=float) for data in (moved, RAW)]
    np.testing.assert_allclose(*positions, atol=1)


def test_a_models_axis_is_imposed_or_refused():
    shifted = spectra(RAW.X, RAW.axis + 2)
    np.testing.assert_array_equal(clean_spectra(shifted, DEFAULT, RAW.axis).data.axis, RAW.axis)
    with pytest.raises(InputError, match="needs spectra from 400 to 1800, but sample 1 covers 450"):
        clean_spectra(spectra(RAW.X, RAW.axis + 50), DEFAULT, RAW.axis)


def test_a_table_is_refused():
    with pytest.raises(InputError, match="not spectra"):
        clean_spectra(Dataset(RAW.X), DEFAULT)


def test_the_chain_can_be_cancelled():
    stop = Event()
    stop.set()
    with cancellable(stop), pytest.raises(CancelledError):
        clean_spectra(RAW, DEFAULT)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"crop_from": 900, "crop_to": 800}, "lower wavenumber"),
        ({"smooth_window": 8}, "odd"),
        ({"smooth_degree": 1, "smooth_derivative": 2}, "derivative"),
    ],
)
def test_contradictory_settings_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        SpectraSettings(**changes)
