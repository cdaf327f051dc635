"""How the negative binomial dispersion of counts falls with their mean.

The model is that of Love, Huber and Anders (2014), doi:10.1186/s13059-014-0550-8.
"""

import numpy as np
from scipy.optimize import nnls
from scipy.optimize.elementwise import find_root
from scipy.special import digamma

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint

_LOWEST = 1e-6
# Two coefficients need no more than a sample of a large table's genes, spread over the means.
_TREND_CELLS, _FEWEST_TREND_GENES = 500_000, 1000
_TOLERANCE = 1e-4


def dispersion_trend(counts: Floats, size_factors: Floats) -> tuple[float, float]:
    """(a₀, a₁) of dispersion = a₀ + a₁ / mean, from samples in rows and genes in columns."""
    present = ~np.isnan(counts)
    means = np.sum(counts / size_factors[:, None], axis=0, where=present) / present.sum(axis=0)
    n_genes = min(len(means), max(_TREND_CELLS // len(counts), _FEWEST_TREND_GENES))
    ranks = np.linspace(0, len(means) - 1, n_genes).astype(np.intp)
    genes = np.argsort(means, kind="stable")[ranks]
    dispersions = gene_dispersions(counts[:, genes], np.outer(size_factors, means[genes]))
    overdispersed = dispersions > _LOWEST
    if not overdispersed.any():
        return _LOWEST, 0.0
    return _fit_trend(means[genes][overdispersed], dispersions[overdispersed])


def gene_dispersions(counts: Floats, expected: Floats) -> Floats:
    """For each column, the dispersion that maximises the Cox–Reid adjusted likelihood."""
    # A count of 0 where 0 is expected adds nothing to the likelihood, so it stands for a gap.
    missing = np.isnan(counts.T)
    observed, fitted = np.where(missing, 0, counts.T), np.where(missing, 0, expected.T)

    def score(log_dispersion: Floats, genes: Ints) -> Floats:
        checkpoint()
        y, mu, size = observed[genes], fitted[genes], np.exp(-log_dispersion)[:, None]
        share = mu / (mu + size)
        slope = digamma(y + size) - digamma(size) + np.log1p(-share) + (mu - y) / (mu + size)
        adjustment = (share**2).sum(axis=1) / (2 * share.sum(axis=1))
        return adjustment - size[:, 0] * slope.sum(axis=1)

    low, high = np.log([_LOWEST, max(10, len(counts))])
    root = find_root(
        score, (low, high), args=(np.arange(len(observed)),), tolerances={"xatol": 1e-3}
    )
    at_bound = np.where(root.f_bracket[1] > 0, np.exp(high), _LOWEST)
    return np.where(root.success, np.exp(root.x), at_bound)


def _fit_trend(means: Floats, dispersions: Floats) -> tuple[float, float]:
    """A gamma regression by reweighted least squares, leaving out genes far from the curve."""
    design = np.column_stack([np.ones_like(means), 1 / means])
    trend = np.full_like(means, dispersions.mean())
    for _ in range(100):
        ratio = dispersions / trend
        typical = (ratio > 1e-4) & (ratio < 15)
        coefficients = nnls(design[typical] / trend[typical, None], ratio[typical])[0]
        previous, trend = trend, design @ coefficients
        if np.allclose(trend, previous, rtol=_TOLERANCE, atol=0):
            break
    return max(float(coefficients[0]), _LOWEST), float(coefficients[1])
