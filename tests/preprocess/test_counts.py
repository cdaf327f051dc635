import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.preprocessing import pydeseq2_vst
from robustsvm.data.catalog import load
from robustsvm.data.simulate import simulate_counts
from robustsvm.errors import InputError
from robustsvm.preprocess.counts import CountTransformer


@pytest.fixture
def counts():
    return simulate_counts(n_samples=40, n_genes=400).X


def fitted(counts):
    return CountTransformer().fit(counts).transform_


def check_against_pydeseq2(counts):
    transform = fitted(counts)
    size_factors, stabilised = pydeseq2_vst(counts[:, transform.genes])
    np.testing.assert_allclose(transform.size_factors(counts), size_factors, rtol=1e-4)
    np.testing.assert_allclose(transform.apply(counts), stabilised, atol=5e-3)


def test_simulated_counts_match_pydeseq2(counts):
    check_against_pydeseq2(counts)


def test_real_counts_match_pydeseq2(real_data):
    check_against_pydeseq2(load("tracheal-covid").X[:, ::40])


def test_it_is_a_scikit_learn_transformer():
    check_estimator(CountTransformer(min_count=0), on_skip=None)


def test_the_filter_keeps_ten_counts_in_a_fifth_of_samples():
    counts = np.zeros((15, 4))
    counts[:, 0], counts[:3, 1], counts[:2, 2], counts[:, 3] = 50, 10, 1000, 9
    transformer = CountTransformer().fit(counts)
    assert transformer.get_feature_names_out(list("abcd")).tolist() == ["a", "b"]


def test_a_new_sample_is_transformed_alone_and_whatever_its_depth(counts):
    transform, new = fitted(counts[:30]), counts[30:]
    np.testing.assert_array_equal(transform.apply(new[3:4])[0], transform.apply(new)[3])
    np.testing.assert_allclose(transform.apply(7 * new), transform.apply(new))


def test_depth_is_recovered_when_every_gene_has_a_zero(counts):
    expected = fitted(counts).size_factors(counts)
    genes = np.arange(counts.shape[1])
    counts[genes % len(counts), genes] = 0
    transform = fitted(counts)
    np.testing.assert_allclose(transform.size_factors(counts), expected, rtol=0.1)
    assert np.isfinite(transform.apply(counts)).all()


def test_sparse_and_empty_new_samples_stay_finite(counts):
    transform = fitted(counts)
    shallow = np.random.default_rng(0).binomial(counts.astype(int), 0.002)
    thinning = transform.size_factors(shallow) / transform.size_factors(counts)
    np.testing.assert_allclose(thinning, 0.002, rtol=0.5)
    assert np.isfinite(transform.apply(np.vstack([shallow, 0 * counts]))).all()


def test_missing_counts_stay_missing_and_barely_move_the_rest(counts):
    transform = fitted(counts)
    gappy = np.where(np.random.default_rng(0).random(counts.shape) < 0.03, np.nan, counts)
    gappy[0] = np.nan
    refitted = fitted(gappy)
    np.testing.assert_array_equal(
        np.isnan(refitted.apply(gappy)), np.isnan(gappy[:, refitted.genes])
    )
    assert refitted.asymptotic_dispersion == pytest.approx(transform.asymptotic_dispersion, rel=0.1)


@pytest.mark.parametrize(
    "counts",
    [
        np.random.default_rng(0).poisson(100, (30, 200)),
        np.full((5, 20), 50),
        np.array([[10, 200, 3000]]),
        np.diag([1e12, 10, 20, 30]),
    ],
    ids=["poisson", "constant", "one sample", "extreme"],
)
def test_degenerate_counts_give_finite_values(counts):
    assert np.isfinite(CountTransformer().fit_transform(counts)).all()


def test_values_that_cannot_be_counts_are_refused(counts):
    with pytest.raises(InputError, match="Negative"):
        fitted(counts).apply(counts - 5)
    with pytest.raises(InputError, match="No gene has 10 counts"):
        fitted(counts / counts.max())
