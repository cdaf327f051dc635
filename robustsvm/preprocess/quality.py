"""Recognising spectra whose recording failed."""

import numpy as np

from robustsvm.arrays import Bools, Floats
from robustsvm.preprocess.settings import SpectraSettings

_LONGEST_GAP = 0.1
_SHORTEST_PLATEAU = 5  # whole-number counts tie by chance over fewer points
_DROPOUT_STEPS = 10


def find_faults(spectra: Floats, settings: SpectraSettings) -> dict[int, str]:
    """Why each unusable row is unusable, by row number. Rows are as recorded, gaps included."""
    missing = ~np.isfinite(spectra)
    suspect = missing.any(axis=1)
    if settings.drop_bad:
        at_maximum = spectra == spectra.max(axis=1, keepdims=True)
        suspect |= at_maximum.sum(axis=1) >= min(_SHORTEST_PLATEAU, spectra.shape[1])
        suspect |= (spectra == 0).mean(axis=1) > settings.zero_share
    faults = {int(row): _fault(spectra[row], settings) for row in np.flatnonzero(suspect)}
    return {row: reason for row, reason in faults.items() if reason}


def _fault(spectrum: Floats, settings: SpectraSettings) -> str | None:
    known = np.isfinite(spectrum)
    values = spectrum[known]
    if len(values) < 2:
        return "Empty: its values are missing."
    if not settings.drop_bad:
        return None
    if (gap := _longest_run(~known)) > _LONGEST_GAP * len(spectrum):
        return f"Incomplete: {gap} of its {len(spectrum)} points in a row are missing."
    if values.min() == values.max():
        return f"Flat: every point is {values[0]:g}."
    zeros = np.mean(values == 0)
    if zeros > settings.zero_share and (settings.zeros == "all" or _stays_off_zero(values)):
        return f"Signal lost: {zeros:.0%} of its points are zero."
    plateau = _longest_run(values == values.max())
    if plateau >= max(int(settings.saturated_share * len(values)), _SHORTEST_PLATEAU):
        return f"Saturated: {plateau} points in a row are stuck at {values.max():g}."
    return None


def _stays_off_zero(values: Floats) -> bool:
    """Whether it jumps to its zeros. A spectrum that was clipped at zero slides down to them."""
    signal = values[values != 0]
    return len(signal) < 2 or signal.min() > _DROPOUT_STEPS * np.abs(np.diff(signal)).mean()


def _longest_run(mask: Bools) -> int:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))
