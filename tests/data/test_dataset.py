from dataclasses import replace

import numpy as np
import pytest

from robustsvm import Dataset, InputError
from robustsvm.data.spectra import merge_spectra


def test_the_digest_sees_one_edited_cell_of_a_large_array():
    data = Dataset(np.zeros((600, 2000)))
    before = data.digest
    data.X[377, 1234] = 1e-9
    assert data.digest != before


def test_the_digest_sees_labels_and_ignores_notes():
    data = Dataset(np.eye(2), ["a", "b"])
    assert replace(data, y=["b", "a"]).digest != data.digest
    assert replace(data, notes=("read twice",)).digest == data.digest


def test_taking_rows_keeps_each_with_its_recorded_spectrum():
    merged = merge_spectra([([1, 2, 3], [[1, 1, 1], [2, 2, 2]]), ([1.5, 2, 3.5], [[3, 3, 3]])])
    data = Dataset(merged.X, axis=merged.axis, kind="spectra", recorded=merged.recorded)
    taken = data.take([2, 0])
    assert {int(b.rows[0]): b.values[0, 0] for b in taken.blocks} == {0: 3, 1: 1}
    assert taken.sample_ids.tolist() == ["3", "1"]


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(InputError, match="y has 1 values"):
        Dataset(np.eye(2), ["a"])
