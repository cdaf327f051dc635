"""How the files of each real cohort in the catalog become a Dataset."""

import csv
import io
import lzma
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.data.dataset import Dataset
from robustsvm.data.saliva_archive import AXIS, SPECTRA, read_members
from robustsvm.data.spectra import axis_names, merge_spectra

_BUNDLED = Path(__file__).parent / "bundled"


def saliva_raman(archive: Path) -> Dataset:
    members = read_members(archive.read_bytes())
    patients = [patient for patient, name in members if name == SPECTRA]
    parts = [(_numbers(members[p, AXIS]).ravel(), _numbers(members[p, SPECTRA])) for p in patients]
    merged = merge_spectra(parts)
    replicates = [len(spectra) for _, spectra in parts]
    ids = [f"{p}-{i + 1:02}" for p, n in zip(patients, replicates, strict=True) for i in range(n)]
    return Dataset(
        merged.X,
        y=np.repeat([patient.partition("_")[0] for patient in patients], replicates),
        groups=np.repeat(patients, replicates),
        batches=axis_names(merged.recorded) if merged.recorded else None,
        sample_ids=np.array(ids),
        axis=merged.axis,
        kind="spectra",
        notes=merged.notes,
        recorded=merged.recorded,
    )


def _numbers(content: bytes) -> Floats:
    return np.loadtxt(io.BytesIO(content), delimiter=",", ndmin=2)


def tracheal_covid(counts: Path, sheet: Path) -> Dataset:
    data = _read_counts(counts, sheet, label="dx", batch="")
    return _with_symbols(data, _lookup(counts))


def airway_covid(counts: Path, sheet: Path, genes: Path, folds: Path) -> Dataset:
    data = _read_counts(counts, sheet, label="viral_status", batch="sequencing_batch")
    fold_of = _lookup(folds)
    data = replace(data, folds=np.array([fold_of[sample] for sample in data.sample_ids]))
    return _with_symbols(data, _lookup(genes, delimiter="\t"))


def _read_counts(counts: Path, sheet: Path, label: str, batch: str) -> Dataset:
    from robustsvm.data.reading import read

    data = read(counts, metadata=sheet, label=label, group="", batch=batch, kind="counts")
    # Nothing was left to the reader's judgement, so there is nothing for the user to check.
    return replace(data, notes=(), decisions={})


def _lookup(path: Path, delimiter: str = ",") -> dict[str, str]:
    """The second column of a table, by the first."""
    with path.open(encoding="utf-8", newline="") as file:
        return {row[0]: row[1] for row in csv.reader(file, delimiter=delimiter)}


def _with_symbols(data: Dataset, symbol_of: Mapping[str, str]) -> Dataset:
    """Name each gene by its symbol. Its ID stays where the symbol is shared or unknown."""
    symbols = {gene: symbol_of.get(gene) or gene for gene in data.feature_names.tolist()}
    uses = Counter(symbols.values())
    names = [name if uses[name] == 1 else f"{name} ({gene})" for gene, name in symbols.items()]
    return replace(data, feature_names=np.array(names))


def breast_cancer() -> Dataset:
    from sklearn.datasets import load_breast_cancer

    table = load_breast_cancer()
    return Dataset(table.data, table.target_names[table.target], feature_names=table.feature_names)


def bcell_all() -> Dataset:
    with lzma.open(_BUNDLED / "bcell-all.csv.xz", "rt", encoding="ascii") as file:
        header, *rows = file.read().splitlines()
    ids, labels, values = zip(*(row.split(",", 2) for row in rows), strict=True)
    return Dataset(
        np.loadtxt(values, delimiter=","),
        np.array(labels),
        sample_ids=np.array(ids),
        feature_names=np.array(header.split(",")[2:]),
        kind="expression",
    )
