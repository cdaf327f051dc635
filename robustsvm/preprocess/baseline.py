"""Removing the fluorescence under Raman bands."""

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.cancel import checkpoint
from robustsvm.compiled import compiled, dot
from robustsvm.preprocess.step import ROUNDING, SpectrumStep, axis_or_even, without_rounding_noise

_MOST_ITERATIONS = 20_000


class PolynomialBaseline(SpectrumStep):
    """Subtract a polynomial that is refitted while the bands above it are clipped away.

    ModPoly is from Lieber and Mahadevan-Jansen (2003). With `improved` it is IModPoly, from Zhao
    et al. (2007), which allows for noise. Both give pybaselines' results, compiled.
    """

    def __init__(
        self,
        degree: int = 6,
        improved: bool = True,
        axis: Floats | None = None,
        tolerance: float = 1e-3,
    ) -> None:
        self.tolerance = tolerance
        self.degree = degree
        self.improved = improved
        self.axis = axis

    def _apply(self, spectra: Floats) -> Floats:
        axis = axis_or_even(self.axis, spectra)
        position = np.interp(axis, (axis.min(), axis.max()), (-1, 1))
        polynomials = np.polynomial.legendre.legvander(position, self.degree)
        basis = np.ascontiguousarray(np.linalg.qr(polynomials).Q.T)
        fit = _imodpoly if self.improved else _modpoly
        baselines = np.empty_like(spectra)
        for clipped, baseline in zip(spectra.copy(), baselines, strict=True):
            checkpoint()
            fit(clipped, basis, baseline, self.tolerance)
        return without_rounding_noise(spectra - baselines, spectra)


class ArPLSBaseline(SpectrumStep):
    """Subtract the smooth curve of arPLS (Baek et al. 2015), as fitted by pybaselines."""

    def __init__(self, stiffness: float = 1e5) -> None:
        self.stiffness = stiffness

    def _apply(self, spectra: Floats) -> Floats:
        from pybaselines import Baseline

        fitter = Baseline(check_finite=False)
        corrected = np.zeros_like(spectra)
        # A straight line is its own baseline, and leaves arPLS no noise to set its weights by.
        curved = without_rounding_noise(np.gradient(np.gradient(spectra, axis=1), axis=1), spectra)
        for row in np.flatnonzero(curved.any(axis=1)):
            checkpoint()
            corrected[row] = spectra[row] - fitter.arpls(spectra[row], lam=self.stiffness)[0]
        return corrected


@compiled
def _modpoly(y: Floats, basis: Floats, baseline: Floats, tolerance: float) -> None:
    """Write the baseline of `y`, which is overwritten. The rows of `basis` are orthonormal."""
    coefficients = np.zeros(len(basis))
    _project(y, basis, basis, coefficients, baseline)
    for _ in range(_MOST_ITERATIONS):
        _clip(y, baseline, 0.0)
        previous = coefficients.copy()
        _project(y, basis, basis, coefficients, baseline)
        if _squared_distance(coefficients, previous) <= tolerance**2 * dot(previous, previous):
            break


@compiled
def _imodpoly(y: Floats, basis: Floats, baseline: Floats, tolerance: float) -> None:
    """As `_modpoly`, but clip one SD of the residual higher, and leave out the clearest bands."""
    coefficients = np.zeros(len(basis))
    _project(y, basis, basis, coefficients, baseline)
    deviation = _residual_sd(y, baseline)
    if deviation <= ROUNDING * np.sqrt(dot(y, y) / len(y)):
        return  # `y` is a polynomial, and rounding would decide which points count as bands
    basis, masked = _basis_under(y, baseline, deviation, basis)
    for _ in range(_MOST_ITERATIONS):
        _clip(y, baseline, deviation)
        _project(y, masked, basis, coefficients, baseline)
        previous, deviation = deviation, _residual_sd(y, baseline)
        if abs(deviation - previous) <= tolerance * deviation:
            break


@compiled
def _basis_under(y: Floats, fit: Floats, margin: float, basis: Floats) -> tuple[Floats, Floats]:
    """Polynomials orthonormal on the points up to `margin` above `fit`: whole, and 0 elsewhere."""
    whole, masked = basis.copy(), basis.copy()
    for k in range(len(whole)):
        for j in range(k):
            _add_multiple(whole[k], -dot(whole[k], masked[j]), whole[j])
        for i in range(len(y)):
            masked[k, i] = whole[k, i] if y[i] <= fit[i] + margin else 0.0
        length = np.sqrt(dot(masked[k], masked[k]))
        scale = 1 / length if length > 1e-8 else 0.0  # too few points are left for this degree
        for i in range(len(y)):
            whole[k, i] *= scale
            masked[k, i] *= scale
    return whole, masked


@compiled
def _project(y: Floats, masked: Floats, basis: Floats, coefficients: Floats, fit: Floats) -> None:
    fit[:] = 0.0
    for k in range(len(basis)):
        coefficients[k] = dot(masked[k], y)
        _add_multiple(fit, coefficients[k], basis[k])


@compiled
def _clip(y: Floats, fit: Floats, margin: float) -> None:
    for i in range(len(y)):
        y[i] = min(y[i], fit[i] + margin)


@compiled
def _residual_sd(y: Floats, fit: Floats) -> float:
    total = 0.0
    for i in range(len(y)):
        total += y[i] - fit[i]
    return np.sqrt(max(_squared_distance(y, fit) - total**2 / len(y), 0.0) / len(y))


@compiled
def _squared_distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


@compiled
def _add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]
