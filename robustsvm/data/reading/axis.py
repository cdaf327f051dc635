"""Telling a spectral axis from other numbers in a header, such as gene IDs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from robustsvm.arrays import Floats
from robustsvm.data.reading.part import are_counts
from robustsvm.data.reading.vocabulary import Names
from robustsvm.errors import AmbiguousInputError

_UNIT = r"[ _.(\[]*(?:cm[ _.^]*[-⁻−]?[1¹]?|1/cm|nm)[.)\]]?"
# R writes 400.5 as X400.5, and -12 as X.12.
_POSITION = (
    r"(?i)^(?:x(?P<dot>\.)?|(?:x|wn|wl|w|wavenumber|shift|raman|cm)[ _]?)?"
    rf"(?P<number>[-+]?\d+(?:[.,]\d*)?(?:e[-+]?\d+)?)(?:{_UNIT})?$"
)
_LARGEST_POSITION = 50_000


def positions(names: Names) -> Floats:
    """The number in each name such as `400.5`, `X400.5` or `400,5 cm-1`; NaN for other names."""
    found = pc.extract_regex(pc.replace_substring(names.cells, "−", "-"), _POSITION)
    digits = pc.replace_substring(pc.struct_field(found, "number"), ",", ".")
    numbers = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    negative = pc.equal(pc.struct_field(found, "dot"), ".").fill_null(False)
    return np.where(np.isinf(numbers), np.nan, np.where(negative, -numbers, numbers))


def is_monotonic(numbers: Floats) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())


def is_row_count(numbers: Floats) -> bool:
    """Whether these are 0, 1, 2 … or 1, 2, 3 …"""
    return numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def is_evenly_stepped(numbers: Floats) -> bool:
    """Whether the steps change slowly, as a detector's do, but for a few regions cut out."""
    if len(numbers) < 3 or not np.abs(numbers).max() <= _LARGEST_POSITION:
        return False
    whole = np.array_equal(numbers, np.round(numbers))
    if whole and numbers.min() in (0, 1) and np.abs(np.diff(numbers)).min() <= 1:
        return False
    steps = np.diff(numbers) * np.sign(numbers[-1] - numbers[0])
    rounding = 1 if whole else 0.11
    jumps = np.abs(np.diff(steps)) > np.maximum(0.25 * steps[1:], rounding)
    allowed = min(len(numbers) // 6, 4 + len(numbers) // 100)
    return bool((steps <= 0).sum() <= allowed // 2 and jumps.sum() <= allowed)


def is_axis(names: Names, numbers: Floats, values: Floats) -> bool:
    """Whether `numbers`, the positions among `names`, lay out `values` as spectra."""
    if len(numbers) < max(3, len(names) / 2):
        return False
    if names.share(rf".*\d{_UNIT}") > 0.5:
        return True
    if (numbers != np.round(numbers)).mean() > 0.2:
        return is_monotonic(numbers) or is_evenly_stepped(np.unique(numbers))
    if not is_evenly_stepped(np.unique(numbers)):
        return False
    if are_counts(values) and not _is_smooth(values[:50, np.argsort(numbers)]):
        raise AmbiguousInputError(
            f"The features are numbered from {numbers.min():g} to {numbers.max():g} and hold whole "
            "numbers. Are they wavenumbers or gene IDs? Set kind to 'spectra' or 'counts'.",
            "kind",
            ("spectra", "counts"),
        )
    return True


def _is_smooth(values: Floats) -> bool:
    """Neighbouring points of a spectrum are alike; neighbouring genes differ many times over."""
    level = np.log1p(np.nan_to_num(values).mean(axis=0))
    return bool(np.abs(np.diff(level)).mean() < 0.3 and level.mean() > 1)
