"""Putting spectra that were recorded on different axes into one matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Texts
from robustsvm.data.dataset import SpectraBlock
from robustsvm.errors import InputError


@dataclass(frozen=True, eq=False)
class MergedSpectra:
    """`X` on the ascending `axis`. `recorded` keeps the originals if their axes differed."""

    X: Floats
    axis: Floats
    recorded: tuple[SpectraBlock, ...] = ()
    notes: tuple[str, ...] = ()


def resample(axis: Floats, values: Floats, target: Floats) -> Floats:
    """Interpolate each row of `values` linearly from the ascending `axis` onto `target`.

    Beyond the ends of `axis` the end value is held, as in `numpy.interp`.
    """
    position = np.interp(target, axis, np.arange(len(axis)))
    # A target that is a recorded point reads that point alone, so a NaN next to it cannot spread.
    left, right = np.floor(position).astype(np.intp), np.ceil(position).astype(np.intp)
    start = np.take(values, left, axis=-1)
    return start + (position - left) * (np.take(values, right, axis=-1) - start)


def merge_spectra(parts: Sequence[tuple[ArrayLike, ArrayLike]]) -> MergedSpectra:
    """Stack (axis, spectra in rows) pairs, in order, on the range that all of them cover.

    The common axis is the one that most spectra were recorded on, so that few are interpolated.
    """
    blocks = _blocks_by_axis(parts)
    if len(blocks) == 1:
        return MergedSpectra(blocks[0].values, blocks[0].axis)
    axis = _common_axis(blocks)
    X = np.empty((sum(len(block.rows) for block in blocks), len(axis)))
    for block in blocks:
        X[block.rows] = resample(block.axis, block.values, axis)
    return MergedSpectra(X, axis, blocks, (_describe_merge(blocks, axis),))


def _blocks_by_axis(parts: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[SpectraBlock, ...]:
    if not parts:
        raise InputError("There are no spectra to read.")
    alike: dict[bytes, list[SpectraBlock]] = {}
    n_rows = 0
    for part in parts:
        axis, values = _ascending(*part)
        rows = np.arange(n_rows, n_rows + len(values))
        alike.setdefault(axis.tobytes(), []).append(SpectraBlock(rows, axis, values))
        n_rows += len(values)
    return tuple(
        SpectraBlock(
            np.concatenate([block.rows for block in blocks]),
            blocks[0].axis,
            np.vstack([block.values for block in blocks]),
        )
        for blocks in alike.values()
    )


def _ascending(axis: ArrayLike, values: ArrayLike) -> tuple[Floats, Floats]:
    """Sort by position, and average the points that share one, as stitched scans do."""
    axis, values = np.asarray(axis, dtype=float), np.atleast_2d(np.asarray(values, dtype=float))
    if axis.shape != values.shape[1:]:
        raise InputError(f"A spectrum has {values.shape[1]} values but {axis.size} wavenumbers.")
    if not np.isfinite(axis).all():
        raise InputError("A spectrum has a value with no wavenumber.")
    order = np.argsort(axis, kind="stable")
    distinct, starts, repeats = np.unique(axis[order], return_index=True, return_counts=True)
    if len(distinct) < 2:
        raise InputError("A spectrum needs at least two different wavenumbers.")
    if len(distinct) == len(axis):
        return distinct, values[:, order]
    return distinct, np.add.reduceat(values[:, order], starts, axis=1) / repeats


def _common_axis(blocks: Sequence[SpectraBlock]) -> Floats:
    starts_last = max((block.axis for block in blocks), key=lambda axis: axis[0])
    ends_first = min((block.axis for block in blocks), key=lambda axis: axis[-1])
    # The ends break ties, so that the order of the files does not matter.
    usual = max(blocks, key=lambda b: (len(b.rows), len(b.axis), b.axis[0], b.axis[-1])).axis
    axis = usual[(usual >= starts_last[0]) & (usual <= ends_first[-1])]
    if len(axis) < 2:
        raise InputError(
            f"These spectra share no range: some cover {describe_range(ends_first)} and others "
            f"{describe_range(starts_last)}. Check that all use the same unit, or read them apart."
        )
    return axis


def _describe_merge(blocks: Sequence[SpectraBlock], axis: Floats) -> str:
    ends = np.concatenate([block.axis[[0, -1]] for block in blocks])
    return (
        f"The spectra were recorded on {len(blocks)} different axes, which together span "
        f"{describe_range(ends)}. They were interpolated onto the range that all share, "
        f"{describe_range(axis)} ({len(axis)} points)."
    )


def axis_names(blocks: Sequence[SpectraBlock]) -> Texts:
    """For each spectrum, "axis 1", "axis 2" …: the one that it was recorded on."""
    numbers = np.empty(sum(len(block.rows) for block in blocks), dtype=int)
    for number, block in enumerate(blocks, start=1):
        numbers[block.rows] = number
    return np.char.add("axis ", numbers.astype(str))


def describe_range(axis: Floats) -> str:
    return f"{axis.min():.5g} to {axis.max():.5g}"
