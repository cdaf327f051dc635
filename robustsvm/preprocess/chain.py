"""The cleaning of raw spectra, from the first step to the last.

No step looks at a label or at another spectrum, so the chain can run once, outside the folds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.data.dataset import Dataset, SpectraBlock
from robustsvm.data.spectra import describe_range
from robustsvm.errors import InputError
from robustsvm.preprocess.baseline import ArPLSBaseline, PolynomialBaseline
from robustsvm.preprocess.interpolation import GapFiller, Resampler
from robustsvm.preprocess.normalise import IntensityScaler
from robustsvm.preprocess.quality import find_faults
from robustsvm.preprocess.settings import SpectraSettings
from robustsvm.preprocess.smoothing import SavitzkyGolay
from robustsvm.preprocess.spikes import SpikeRemover
from robustsvm.preprocess.step import SpectrumStep
from robustsvm.preprocess.whitaker_hayes import WhitakerHayes

_CHUNK_CELLS = 250_000  # bounds the memory in use, and the wait for a cancellation
_OVERHANG_POINTS = 3  # calibration moves an instrument's axis by about this much
_GAPS, _SPIKES, _RESAMPLING = "Missing points", "Spike removal", "Cropping and resampling"


@dataclass(frozen=True, eq=False)
class CleanedSpectra:
    """`data` holds the rows `kept` of the input. `dropped` gives the reason for each other row."""

    data: Dataset
    kept: Ints
    dropped: dict[int, str]


@dataclass(frozen=True, eq=False)
class Stage:
    """What one step did to a spectrum. `changed` marks the points that a repair replaced."""

    title: str
    axis_before: Floats
    before: Floats
    axis_after: Floats
    after: Floats
    changed: Bools | None


class _Step(NamedTuple):
    title: str
    transformer: SpectrumStep
    axis: Floats  # of its output


def clean_spectra(
    data: Dataset, settings: SpectraSettings, axis: Floats | None = None
) -> CleanedSpectra:
    """Drop the bad spectra and clean the rest, on `axis` if a model fixes it."""
    target = _final_axis(data, settings) if axis is None else _covered(data, np.asarray(axis))
    X = np.empty((len(data), len(target)))
    dropped: dict[int, str] = {}
    for chunk in _chunks(data.blocks):
        checkpoint()
        faults = find_faults(chunk.values[:, _cropped(chunk.axis, settings)], settings)
        dropped |= {int(chunk.rows[row]): reason for row, reason in faults.items()}
        values = chunk.values
        for step in _steps(settings, chunk.axis, target):
            values = step.transformer.transform(values)
        X[chunk.rows] = values
    kept = np.delete(np.arange(len(data)), list(dropped))
    cleaned = _on_axis(data, X, target).take(kept)
    return CleanedSpectra(cleaned, kept, dict(sorted(dropped.items())))


def trace_spectrum(data: Dataset, settings: SpectraSettings, row: int) -> list[Stage]:
    """Each active step's effect on a spectrum, even on one that would be dropped."""
    (spectrum,) = data.take([row]).blocks
    axis, before, stages = spectrum.axis, spectrum.values[0], []
    for step in _steps(settings, axis, _final_axis(data, settings)):
        after = step.transformer.transform(before[None])[0]
        changed = after != before if step.title in (_GAPS, _SPIKES) else None
        stages.append(Stage(step.title, axis, before, step.axis, after, changed))
        axis, before = step.axis, after
    return [stage for stage in stages if not _is_idle(stage)]


def _is_idle(stage: Stage) -> bool:
    """Two steps have no switch, and count as active only where they had something to do."""
    return stage.title in (_GAPS, _RESAMPLING) and np.array_equal(stage.before, stage.after)


def _steps(settings: SpectraSettings, recorded: Floats, target: Floats) -> Iterator[_Step]:
    yield _Step(_GAPS, GapFiller(recorded), recorded)
    if settings.spikes != "off":
        yield _Step(_SPIKES, _despiker(settings, recorded), recorded)
    yield _Step(_RESAMPLING, Resampler(recorded, target), target)
    if settings.baseline != "off":
        yield _Step("Baseline removal", _baseline(settings, target), target)
    if settings.smooth:
        shape = settings.smooth_window, settings.smooth_degree, settings.smooth_derivative
        yield _Step("Savitzky–Golay filter", SavitzkyGolay(*shape), target)
    if settings.normalise != "off":
        yield _Step("Normalisation", IntensityScaler(settings.normalise, target), target)


def _despiker(settings: SpectraSettings, axis: Floats) -> SpectrumStep:
    step = SpikeRemover(axis=axis) if settings.spikes == "narrow" else WhitakerHayes()
    return step.set_params(threshold=settings.spike_threshold or step.threshold)


def _baseline(settings: SpectraSettings, axis: Floats) -> SpectrumStep:
    if settings.baseline == "arpls":
        return ArPLSBaseline(settings.baseline_stiffness)
    improved = settings.baseline == "imodpoly"
    return PolynomialBaseline(settings.baseline_degree, improved, axis, settings.baseline_tolerance)


def _chunks(blocks: Sequence[SpectraBlock]) -> Iterator[SpectraBlock]:
    for block in blocks:
        size = max(1, _CHUNK_CELLS // len(block.axis))
        for start in range(0, len(block.rows), size):
            part = slice(start, start + size)
            yield SpectraBlock(block.rows[part], block.axis, block.values[part])


def _axis_of(data: Dataset) -> Floats:
    if data.axis is None or len(data.axis) < 2 or np.any(np.diff(data.axis) <= 0):
        raise InputError("These data are not spectra: they have no ascending wavenumber axis.")
    return data.axis


def _cropped(axis: Floats, settings: SpectraSettings) -> slice:
    low, high = settings.crop
    start, stop = np.searchsorted(axis, low), np.searchsorted(axis, high, side="right")
    if stop - start < 2:
        raise InputError(
            f"The crop keeps fewer than two points of these spectra, which cover "
            f"{describe_range(axis)}. Widen it."
        )
    return slice(start, stop)


def _reach(axis: Floats) -> tuple[float, float]:
    """The range that `axis` can fill, holding its end values for a few points."""
    overhang = min(_OVERHANG_POINTS * np.median(np.diff(axis)), 0.01 * np.ptp(axis))
    return axis[0] - overhang, axis[-1] + overhang


def _final_axis(data: Dataset, settings: SpectraSettings) -> Floats:
    axis = _axis_of(data)
    inside = axis[_cropped(axis, settings)]
    if settings.n_points is None:
        return inside
    (low, high), (lowest, highest) = settings.crop, _reach(axis)
    ends = low if low >= lowest else axis[0], high if high <= highest else axis[-1]
    return np.linspace(*ends, settings.n_points)


def _covered(data: Dataset, target: Floats) -> Floats:
    _axis_of(data)
    for block in data.blocks:
        lowest, highest = _reach(block.axis)
        if target[0] < lowest or target[-1] > highest:
            raise InputError(
                f"The model needs spectra from {describe_range(target)}, but sample "
                f"{data.sample_ids[block.rows[0]]} covers {describe_range(block.axis)}."
            )
    return target


def _on_axis(data: Dataset, X: Floats, target: Floats) -> Dataset:
    axis = _axis_of(data)
    if np.array_equal(axis, target):
        return replace(data, X=X, kind="spectra", recorded=())
    moved = replace(
        data, X=X, axis=target, kind="spectra", recorded=(), feature_names=data.feature_names[:0]
    )
    true = np.isin(data.feature_names, data.true_features)
    bands = axis[true & (axis >= target[0]) & (axis <= target[-1])]
    nearest = np.unique(np.abs(target - bands[:, None]).argmin(axis=1))
    return replace(moved, true_features=tuple(moved.feature_names[nearest].tolist()))
