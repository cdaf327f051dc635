import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robustsvm.data.spectra import merge_spectra, resample
from robustsvm.errors import InputError


@given(st.integers(0, 10_000))
def test_resample_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    axis, target = np.sort(rng.uniform(0, 10, 20)), rng.uniform(-1, 11, 30)
    values = rng.normal(size=(3, 20))
    expected = [np.interp(target, axis, row) for row in values]
    np.testing.assert_allclose(resample(axis, values, target), expected, atol=1e-10)


def test_a_missing_point_does_not_spread_to_recorded_neighbours():
    axis, values = np.arange(4.0), np.array([[1, np.nan, 3, 4]])
    np.testing.assert_array_equal(resample(axis, values, axis), values)


def test_one_axis_in_either_direction_needs_no_interpolation():
    merged = merge_spectra([([3, 2, 1], [[30, 20, 10]]), ([1, 2, 3], [[1, 2, 3]])])
    assert merged.axis.tolist() == [1, 2, 3]
    assert merged.X.tolist() == [[10, 20, 30], [1, 2, 3]]
    assert merged.recorded == merged.notes == ()


def test_several_axes_keep_row_order_and_originals():
    usual, other = np.arange(0.0, 10), np.arange(2.5, 20)
    merged = merge_spectra([(usual, [usual]), (other, [2 * other]), (usual, [3 * usual])])
    assert merged.axis.tolist() == [3, 4, 5, 6, 7, 8, 9]
    np.testing.assert_allclose(merged.X, np.outer([1, 2, 3], merged.axis))
    assert [block.rows.tolist() for block in merged.recorded] == [[0, 2], [1]]
    np.testing.assert_array_equal(merged.recorded[1].values, [2 * other])
    assert "0 to 19.5" in merged.notes[0]
    assert "3 to 9" in merged.notes[0]


def test_the_common_axis_does_not_depend_on_file_order():
    parts = [(np.arange(10) + shift, np.ones((1, 10))) for shift in (0.0, 0.3, 0.6)]
    np.testing.assert_array_equal(merge_spectra(parts).axis, merge_spectra(parts[::-1]).axis)


def test_repeated_wavenumbers_are_averaged():
    assert merge_spectra([([1, 2, 2, 3], [[1, 2, 4, 5]])]).X.tolist() == [[1, 3, 5]]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "no spectra"),
        ([([1, 2], [[0, 0]]), ([5, 6], [[0, 0]])], "1 to 2 and others 5 to 6"),
        ([([1, 2, 3], [[0, 0]])], "2 values but 3 wavenumbers"),
        ([([1, np.nan], [[0, 0]])], "no wavenumber"),
        ([([1, 1], [[0, 0]])], "two different"),
    ],
)
def test_unusable_parts_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        merge_spectra(parts)
