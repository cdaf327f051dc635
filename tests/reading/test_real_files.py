"""Public files, against pandas or numpy told exactly where their numbers are."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from robustsvm import read

TABS = {"sep": "\t"}
# The options for pandas, and the columns of the axis and of the spectra.
SPECTRA_IN_COLUMNS = {
    "bwtek.txt": ({"sep": ";", "decimal": ",", "skiprows": 89, "skipinitialspace": True}, 3, [7]),
    "horiba-labspec.txt": ({**TABS, "comment": "#", "encoding": "latin-1"}, 0, [1]),
    "renishaw-single.txt": ({**TABS, "skiprows": 1}, 0, [1]),
    "spiky-graphene.txt": ({"sep": " "}, 0, [1]),
    "tannic-acid.jdx": ({"comment": "#"}, 0, [1]),
    "witec-map.txt": ({**TABS, "skiprows": 2}, 0, list(range(1, 26))),
}


@pytest.fixture
def uploads(real_data):
    return real_data / "uploads"


@pytest.mark.parametrize(
    ("name", "kind", "shape", "label", "group"),
    [
        ("tables/saliva-scores.csv", "table", (2045, 15), "label", "patient"),
        ("tables/saliva-scores-average.csv", "table", (101, 15), "label", "patient"),
        ("spectra/ecoli-raw.csv", "spectra", (536, 1024), "phase", "culture"),
        ("genes/blood-covid-counts.csv.gz", "counts", (86, 20460), "label", None),
        ("genes/prostate.csv.gz", "expression", (102, 10443), "label", None),
        ("genes/srbct.csv.gz", "expression", (63, 2308), "label", None),
    ],
)
def test_samples_in_rows(uploads, name, kind, shape, label, group):
    data, frame = read(uploads / name, label=label, group=group), pd.read_csv(uploads / name)
    assert (data.kind, data.X.shape) == (kind, shape)
    assert_allclose(data.X, frame.select_dtypes("number"), rtol=1e-11)
    assert data.y.tolist() == frame[label].tolist()
    assert data.groups.tolist() == frame[group].tolist() if group else data.groups is None


@pytest.mark.parametrize("name", SPECTRA_IN_COLUMNS)
def test_spectra_in_columns(uploads, name):
    dialect, axis, spectra = SPECTRA_IN_COLUMNS[name]
    frame = pd.read_csv(uploads / "spectra" / name, header=None, **dialect)
    frame = frame.dropna(subset=axis).sort_values(axis)
    data = read(uploads / "spectra" / name)
    assert_allclose(data.axis, frame[axis], rtol=1e-12)
    assert_allclose(data.X, frame[spectra].T, rtol=1e-12)


def test_renishaw_map(uploads):
    path = uploads / "spectra/renishaw-map.txt"
    assert_array_equal(read(path).X, np.loadtxt(path)[:, 3].reshape(4, 1015)[:, ::-1])


def test_an_uploaded_wdf_equals_its_text_export(uploads, upload):
    data = read(upload((uploads / "spectra/renishaw-single.wdf").read_bytes(), "one.wdf"))
    text = read(uploads / "spectra/renishaw-single.txt")
    assert_allclose(data.axis, text.axis, atol=1e-5)
    assert_allclose(data.X, text.X, atol=1e-5)


def test_spc_files_equal_their_rows_of_the_table(uploads):
    data = read(uploads / "spectra/ecoli-spc", label="name part 3")
    frame = pd.read_csv(uploads / "spectra/ecoli-raw.csv", index_col="file")
    frame = frame.loc[np.char.add(data.sample_ids, ".spc")]
    assert_array_equal(data.X, frame.select_dtypes("number"))
    assert_allclose(data.axis, frame.columns[3:].astype(float), atol=0.006)
    assert len(data) == 18
    assert data.y.tolist() == frame["phase"].tolist()


@pytest.mark.parametrize(
    ("name", "dialect", "numbers"),
    [
        ("featureCounts.txt", {"skiprows": 1}, np.s_[:, 5:]),
        ("htseq-counts.tsv", {"header": None}, np.s_[:-5, :]),
        ("GSE51280_series_matrix.txt.gz", {"comment": "!"}, np.s_[:, :]),
    ],
)
def test_genes_in_rows(uploads, name, dialect, numbers):
    frame = pd.read_csv(uploads / "genes" / name, index_col=0, **TABS, **dialect).iloc[numbers]
    frame = frame.groupby(level=0, sort=False).sum(min_count=1)
    data = read(uploads / "genes" / name)
    assert data.feature_names.tolist() == frame.index.astype(str).tolist()
    assert_allclose(data.X, frame.T, rtol=1e-12)


def test_geo_labels(uploads):
    data = read(uploads / "genes/GSE51280_series_matrix.txt.gz", label="pam50_call")
    assert data.y[:4].tolist() == ["Basal", "Her2", "Basal", "Normal"]


def test_counts_with_their_sample_sheet(real_data):
    folder = real_data / "catalog/tracheal-covid"
    data = read(folder / "comet.genes.csv", metadata=folder / "covidards.metadata.csv")
    counts = pd.read_csv(folder / "comet.genes.csv").select_dtypes("number")
    sheet = pd.read_csv(folder / "covidards.metadata.csv", index_col="RNASeq ID")
    assert_array_equal(data.X, counts.T)
    assert data.y.tolist() == sheet.loc[counts.columns, "dx"].tolist()
