"""The parts of all files as one matrix, of one kind."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats
from robustsvm.data.dataset import Kind, SpectraBlock
from robustsvm.data.reading.limits import check_cells
from robustsvm.data.reading.part import Annotations, Part, are_counts
from robustsvm.data.reading.sources import File
from robustsvm.data.reading.vocabulary import Names, Strings, strings
from robustsvm.data.reading.wording import counted, listed
from robustsvm.data.spectra import merge_spectra
from robustsvm.errors import InputError

Parts = list[tuple[File, Part]]
# Tables of other measurements are seldom as wide as this.
_GENE_LIKE_WIDTH = 500


@dataclass
class Matrix:
    values: Floats
    kind: Kind
    features: Strings
    axis: Floats | None = None
    recorded: tuple[SpectraBlock, ...] = ()


def combine_values(parts: Parts, kind: str | None, notes: list[str]) -> Matrix:
    check_cells(1, sum(part.values.size for _, part in parts))
    spectra = [(part.axis, part.values) for _, part in parts if part.axis is not None]
    if len(spectra) == len(parts):
        merged = merge_spectra(spectra)
        notes += merged.notes
        _check_repeated_positions(parts, notes)
        return Matrix(merged.X, "spectra", strings([]), merged.axis, merged.recorded)
    if spectra:
        others = dict.fromkeys(file.path.name for file, part in parts if part.axis is None)
        raise InputError(
            f"Some files hold spectra, but these do not: {listed(others)}. "
            "Leave them out, or give a sample sheet as the metadata."
        )
    chosen = cast(Kind, kind) if kind else _kind([part for _, part in parts])
    if chosen == "counts" and any((part.values < 0).any() for _, part in parts):
        raise InputError(
            "Counts cannot be negative. If the values are normalised, set kind to 'expression'."
        )
    alike = [part for _, part in parts]
    if len(alike) > 1 and all(part.features is alike[0].features for part in alike):
        alike = [replace(alike[0], values=np.vstack([part.values for part in alike]))]
    tables = [_with_distinct_features(part, chosen, notes) for part in alike]
    if len(tables) == 1:
        return Matrix(tables[0][1], chosen, tables[0][0].to_numpy(dtype=object))
    shared = _shared_features(parts, [features for features, _ in tables], notes)
    values = np.vstack([values[:, features.get_indexer(shared)] for features, values in tables])
    return Matrix(values, chosen, shared.to_numpy(dtype=object))


def _check_repeated_positions(parts: Parts, notes: list[str]) -> None:
    shares = {file.path.name: pd.Index(part.axis).duplicated().mean() for file, part in parts}
    if stacked := [name for name, share in shares.items() if share > 0.4]:
        raise InputError(
            f"Most wavenumbers occur more than once in {listed(stacked)}. "
            "If several spectra follow one another, add a column that tells them apart."
        )
    if any(shares.values()):
        notes.append("Points that repeat a wavenumber were averaged.")


def _kind(parts: list[Part]) -> Kind:
    if all(part.counts for part in parts):
        return "counts"
    whole = all(are_counts(part.values) for part in parts)
    numbered = (
        whole and len(parts[0].features) >= 20 and Names(parts[0].features).share(r"\d+") == 1
    )
    if numbered or any(part.genes or len(part.features) >= _GENE_LIKE_WIDTH for part in parts):
        return "counts" if whole else "expression"
    return "table"


def _with_distinct_features(part: Part, kind: Kind, notes: list[str]) -> tuple[pd.Index, Floats]:
    names = pd.Index(part.features, dtype=object)
    if names.is_unique:
        return names, part.values
    repeated = names[names.duplicated()].unique()
    if kind == "table":
        notes.append(f"Columns that repeat a name were numbered: {listed(repeated)}.")
        copies = names.to_series().groupby(level=0).cumcount() + 1
        return pd.Index(
            [f"{name} ({copy})" if copy > 1 else name for name, copy in copies.items()],
            dtype=object,
        ), part.values
    rule = "counts were summed" if kind == "counts" else "values were averaged"
    notes.append(
        f"For {counted(len(repeated), 'gene')} listed more than once, the {rule}: "
        f"{listed(repeated)}."
    )
    by_gene = pd.DataFrame(part.values.T, index=names).groupby(level=0, sort=False)
    merged = by_gene.sum(min_count=1) if kind == "counts" else by_gene.mean()
    return merged.index, merged.to_numpy().T.copy()


def _shared_features(parts: Parts, features: list[pd.Index], notes: list[str]) -> pd.Index:
    shared = every = features[0]
    for (file, _), names in zip(parts, features, strict=True):
        if not names.equals(shared):
            shared, every = shared.intersection(names, sort=False), every.union(names, sort=False)
        if 2 * len(shared) < len(every):
            raise InputError(
                f"{file.path.name} and the files before it share only {len(shared):,} of "
                f"{counted(len(every), 'feature')}. "
                "One may be truncated, or a sample sheet, or from another assay."
            )
    if len(lost := every.difference(shared, sort=False)):
        notes.append(
            f"Left out {counted(len(lost), 'feature')} that some files lack: {listed(lost)}."
        )
    return shared


def combine_annotations(parts: Parts) -> Annotations:
    """Every part's columns, matched in any case, and empty where a file lacks one."""
    total = sum(len(part) for _, part in parts)
    combined: Annotations = {}
    spelling: dict[str, str] = {}
    start = 0
    for _, part in parts:
        for name, texts in part.annotations.items():
            shared = spelling.setdefault(name.lower(), name)
            shared = name if shared in part.annotations else shared
            if shared not in combined:
                combined[shared] = np.full(total, "", dtype=object)
            combined[shared][start : start + len(part)] = texts
        start += len(part)
    return combined
