"""Kinds of damage for the stress test, and how to do each to some rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.data.dataset import SpectraBlock
from robustsvm.data.spectra import resample
from robustsvm.preprocess.chain import clean_spectra
from robustsvm.study.cleaning import mean_rows
from robustsvm.study.cohort import Cohort
from robustsvm.study.folds import numbered
from robustsvm.study.spec import Stress

Spoiler = Callable[[SpectraBlock, float, np.random.Generator], Floats]


def _add_spikes(block: SpectraBlock, count: float, rng: np.random.Generator) -> Floats:
    hit = rng.random(block.values.shape) < count / len(block.axis)
    return block.values + hit * rng.uniform(1, 10, hit.shape) * _spread(block)


def _add_drift(block: SpectraBlock, size: float, rng: np.random.Generator) -> Floats:
    position = (block.axis - block.axis[0]) / np.ptp(block.axis)
    cycles, phase = rng.uniform(0.5, 3, (len(block.rows), 1)), rng.random((len(block.rows), 1))
    return block.values + size * _spread(block) * np.sin(2 * np.pi * (cycles * position + phase))


def _shift_axis(block: SpectraBlock, size: float, rng: np.random.Generator) -> Floats:
    shifts = rng.normal(0, size, len(block.rows))
    moved = zip(block.values, shifts, strict=True)
    return np.array([resample(block.axis, values, block.axis + shift) for values, shift in moved])


def _spread(block: SpectraBlock) -> Floats:
    return np.nanstd(block.values, axis=1, keepdims=True)


@dataclass(frozen=True)
class Damage:
    """`spoil` acts on raw spectra; damage without one acts on normalised values or labels."""

    title: str
    unit: str
    maximum: float
    spoil: Spoiler | None = None


DAMAGE = {
    "flips": Damage("Flipped labels", "share of patients", 0.3),
    "leverage": Damage("Leverage points", "share of patients", 0.3),
    "noise": Damage("Measurement noise", "SDs of each feature", 3.0),
    "spikes": Damage("Cosmic spikes", "spikes per spectrum", 30.0, _add_spikes),
    "drift": Damage("Baseline drift", "SDs of the raw spectrum", 0.6, _add_drift),
    "shift": Damage("Axis shift", "SD of the shift, cm⁻¹", 6.0, _shift_axis),
}


def levels_of(stress: Stress) -> list[tuple[str, float]]:
    """Every (kind, level) of a stress test, without the undamaged level 0."""
    return [
        (kind, round(DAMAGE[kind].maximum * stress.strength * step / stress.steps, 9))
        for kind in dict.fromkeys(stress.kinds)
        for step in range(1, stress.steps + 1)
    ]


def spoiled_spectra(
    cohort: Cohort, rows: Ints, spoil: Spoiler, level: float, rng: np.random.Generator
) -> Floats:
    """The ascending `rows`, damaged as recorded and then cleaned as usual."""
    settings = cohort.study.preprocessing.spectra
    assert cohort.raw is not None and settings is not None
    members = np.isin(cohort.row_of_raw, rows)
    raw = cohort.raw.take(members)
    blocks = tuple(replace(block, values=spoil(block, level, rng)) for block in raw.blocks)
    # These spectra passed quality control, and every level must score the same ones.
    lenient = settings.replace(drop_bad=False)
    cleaned = clean_spectra(replace(raw, recorded=blocks), lenient, cohort.data.axis)
    return mean_rows(cleaned.data.X, numbered(cohort.row_of_raw[members]))


def with_noise(X: Floats, reference: Floats, level: float, rng: np.random.Generator) -> Floats:
    return X + level * reference.std(axis=0) * rng.standard_normal(X.shape)
