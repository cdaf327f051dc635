"""How the files of each real cohort in the catalog become a Dataset."""

import io
import lzma
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from robustsvm.arrays import Floats, Texts
from robustsvm.data.dataset import Dataset
from robustsvm.data.saliva_archive import AXIS, SPECTRA, read_members
from robustsvm.data.spectra import merge_spectra

_BUNDLED = Path(__file__).parent / "bundled"


def saliva_raman(archive: Path) -> Dataset:
    members = read_members(archive.read_bytes())
    patients = [patient for patient, name in members if name == SPECTRA]
    parts = [(_numbers(members[p, AXIS]).ravel(), _numbers(members[p, SPECTRA])) for p in patients]
    merged = merge_spectra(parts)
    replicates = [len(spectra) for _, spectra in parts]
    batches = np.full(len(merged.X), "axis 1", dtype=object)
    for number, block in enumerate(merged.recorded, start=1):
        batches[block.rows] = f"axis {number}"
    ids = [f"{p}-{i + 1:02}" for p, n in zip(patients, replicates, strict=True) for i in range(n)]
    return Dataset(
        merged.X,
        y=np.repeat([patient.partition("_")[0] for patient in patients], replicates),
        groups=np.repeat(patients, replicates),
        batches=batches.astype(str),
        sample_ids=np.array(ids),
        axis=merged.axis,
        kind="spectra",
        notes=merged.notes,
        recorded=merged.recorded,
    )


def _numbers(content: bytes) -> Floats:
    return np.loadtxt(io.BytesIO(content), delimiter=",", ndmin=2)


def tracheal_covid(counts: Path, sheet: Path) -> Dataset:
    table = pd.read_csv(counts, index_col=0, keep_default_na=False)
    symbols = table.pop("gene_symbol")
    rows = pd.read_csv(sheet, index_col="RNASeq ID").loc[table.columns]
    return Dataset(
        table.T.to_numpy(),
        rows["dx"],
        sample_ids=table.columns,
        kind="counts",
        feature_names=_gene_names(table.index, symbols),
    )


def airway_covid(counts: Path, sheet: Path, genes: Path, folds: Path) -> Dataset:
    table = pd.read_csv(counts, index_col=0)
    rows = pd.read_csv(sheet, index_col=0).loc[table.columns]
    data = Dataset(
        table.T.to_numpy(),
        rows["viral_status"],
        batches=rows["sequencing_batch"],
        sample_ids=table.columns,
        kind="counts",
        feature_names=table.index,
    )
    symbol_of = dict(line.split("\t")[:2] for line in genes.read_text("utf-8").splitlines())
    ids = data.feature_names.tolist()
    fold_of = pd.read_csv(folds, index_col="CZB_ID", dtype=str)["fold"]
    return replace(
        data,
        feature_names=_gene_names(ids, [symbol_of.get(gene, "") for gene in ids]),
        folds=fold_of[data.sample_ids].to_numpy(dtype=str),
    )


def _gene_names(ids: Sequence[str], symbols: Sequence[str]) -> Texts:
    """Each gene's symbol, with its ID added where the symbol is shared, or else the ID alone."""
    uses = Counter(symbols)
    return np.array(
        [
            f"{symbol} ({gene})" if symbol and uses[symbol] > 1 else symbol or gene
            for gene, symbol in zip(ids, symbols, strict=True)
        ]
    )


def breast_cancer() -> Dataset:
    from sklearn.datasets import load_breast_cancer

    table = load_breast_cancer()
    return Dataset(table.data, table.target_names[table.target], feature_names=table.feature_names)


def bcell_all() -> Dataset:
    header, *rows = (
        lzma.decompress((_BUNDLED / "bcell-all.csv.xz").read_bytes()).decode().splitlines()
    )
    ids, labels, values = zip(*(row.split(",", 2) for row in rows), strict=True)
    return Dataset(
        np.loadtxt(values, delimiter=","),
        np.array(labels),
        sample_ids=np.array(ids),
        feature_names=np.array(header.split(",")[2:]),
        kind="expression",
    )
