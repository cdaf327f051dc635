"""Deciding whether a sharp peak is a cosmic-ray spike or a real band.

A band has passed through the spectrometer, so it has sloping flanks however narrow it is. A spike
hits the detector directly and has none. Each explanation of the points around a peak (a background
plus nothing, a band, a step or a spike) is a zero-mean Gaussian, in units of the noise's SD.
The likeliest explanation wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints

REACH = 9  # points looked at on either side of a peak
# SD and correlation length, in points: from a straight line to a thicket of bands.
_BACKGROUNDS = ((0, 1), (2, 2), (5, 2), (6, 1.4), (15, 2), (3, 4), (10, 4), (40, 4))
# Full width at half height and centre, in points. Instruments sample a band at least thrice.
_BANDS = (*product([3.5], [-0.8, -0.4, 0, 0.4, 0.8]), (6, -0.6), (6, 0.6))
_FLAT_TOPPED_BANDS = ((4, -1), (4, 0), (4, 1))  # a line narrower than the slit takes its shape
_HEIGHTS = (12, 80)
# A step, as where scans were stitched, lies next to the peak and has a level stretch on each side.
_STEP_REACH, _FLANK = 3, 5
# The log odds that a spike of each width needs against the best other explanation.
_EVIDENCE_NEEDED = {1: 1.5, 2: 1.5, 3: 1.5, 4: 12.0, 5: 12.0}


@dataclass(frozen=True)
class _Explanations:
    precisions: Floats  # one flattened matrix to a row
    costs: Floats  # log determinants, plus a spike's handicap
    excess: Floats  # matrices from a neighbourhood to the spike in it; zero if there is none


def spike_excess(neighbourhoods: Floats, peak: int) -> Floats:
    """What a spike at column `peak` adds to each row, or zeros where a band is as likely.

    Rows reach `REACH` points to either side of the peak, or fewer at the end of a spectrum.
    """
    n_points = neighbourhoods.shape[1]
    known = _explanations(peak, n_points)
    centred = neighbourhoods - np.median(neighbourhoods, axis=1, keepdims=True)
    products = (centred[:, :, None] * centred[:, None, :]).reshape(-1, n_points**2)
    likeliest = (products @ known.precisions.T + known.costs).argmin(axis=1)
    return np.einsum("ijk,ik->ij", known.excess[likeliest], centred)


@cache
def _explanations(peak: int, n_points: int) -> _Explanations:
    offsets = np.arange(n_points) - peak
    backgrounds = np.array([_background(offsets, *shape) for shape in _BACKGROUNDS])
    precisions = np.linalg.inv(backgrounds)
    nothing = np.zeros_like(backgrounds)
    options = [(backgrounds + feature, nothing, 0.0) for feature in _real_features(offsets)]
    for width, evidence in _EVIDENCE_NEEDED.items():
        for first in range(1 - width, 1):
            hit = (offsets >= first) & (offsets < first + width)
            spike, excess = _spike(offsets, hit), _excess_over_flanks(hit, precisions)
            options += [(backgrounds + height**2 * spike, excess, evidence) for height in _HEIGHTS]
    covariances, excesses, handicaps = (np.array(column) for column in zip(*options, strict=True))
    return _Explanations(
        np.linalg.inv(covariances).reshape(-1, n_points**2),
        (np.linalg.slogdet(covariances).logabsdet + 2 * handicaps[:, None]).ravel(),
        excesses.reshape(-1, n_points, n_points),
    )


def _correlation(offsets: Ints, length: float) -> Floats:
    return np.exp(-0.5 * (np.subtract.outer(offsets, offsets) / length) ** 2)


def _background(offsets: Ints, sd: float, length: float) -> Floats:
    any_line = 100**2 * (1 + np.outer(offsets, offsets) / REACH**2)
    return np.eye(len(offsets)) + any_line + sd**2 * _correlation(offsets, length)


def _real_features(offsets: Ints) -> Iterator[Floats]:
    """The covariance that nothing, each band and each step would add to a background."""
    yield np.zeros((len(offsets), len(offsets)))
    distortion = 0.9 + 0.1 * _correlation(offsets, 3)
    for profiles, height in product(_band_profiles(offsets), _HEIGHTS):
        yield height**2 * distortion * (profiles.T @ profiles) / len(profiles)
    for edge in offsets[_FLANK:-_FLANK]:
        if abs(edge) <= _STEP_REACH:
            yield np.outer(offsets >= edge, offsets >= edge) * float(max(_HEIGHTS)) ** 2


def _band_profiles(offsets: Ints) -> Iterator[Floats]:
    """For each band, the shapes that it may mix, one to a row."""
    for width, centre in _BANDS:
        distance = (2 * (offsets - centre) / width) ** 2
        yield np.array([1 / (1 + distance), 0.5**distance])  # Lorentzian, Gaussian
    for width, centre in _FLAT_TOPPED_BANDS:
        distance = (2 * (offsets - centre) / width) ** 2
        yield np.array([(0.5**distance + 0.5 ** (distance**2)) / 2])


def _spike(offsets: Ints, hit: Bools) -> Floats:
    """Highest at the peak, and uneven from one pixel to the next."""
    profile = hit * np.where(offsets == 0, 1, 0.6)
    return 0.9 * np.outer(profile, profile) + 0.1 * np.diag(profile)


def _excess_over_flanks(hit: Bools, precisions: Floats) -> Floats:
    """For each background, the map to how far the points `hit` lie above what the rest predict."""
    excess = np.zeros_like(precisions)
    excess[:, hit] = np.linalg.solve(precisions[:, hit][:, :, hit], precisions[:, hit])
    return excess
