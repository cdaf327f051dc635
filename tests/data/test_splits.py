import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from robustsvm.data.splits import stratified_splits


@given(st.integers(2, 40), st.integers(2, 4), st.integers(2, 10), st.integers(0, 1000))
def test_patients_stay_whole_and_classes_spread_evenly(patients, classes, folds, seed):
    rng = np.random.default_rng(seed)
    units = np.repeat(np.arange(patients), rng.integers(1, 5, patients))
    codes = rng.integers(0, classes, patients)[units]
    splits = stratified_splits(codes, units, folds, seed)
    assert len(splits) == min(folds, patients)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(units)))
    assert not any(set(units[train]) & set(units[test]) for train, test in splits)
    for code in np.unique(codes):
        counts = [len(set(units[test][codes[test] == code])) for _, test in splits]
        assert max(counts) - min(counts) <= 1


def test_another_seed_deals_other_folds_even_when_patients_differ_in_size():
    units = np.repeat(np.arange(20), np.arange(1, 21))
    first, second = (stratified_splits(units % 2, units, 5, seed)[0][1] for seed in (0, 1))
    assert set(first) != set(second)
