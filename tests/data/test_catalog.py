import io
import subprocess
import sys
import tarfile
from collections import Counter

import numpy as np
import pandas as pd
import pooch
import pytest

from robustsvm.data.catalog import CATALOG, load
from robustsvm.data.cohorts import airway_covid
from robustsvm.data.saliva_archive import members_digest
from robustsvm.errors import InputError


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", unreachable)


def check_cohort(name, shape, classes):
    data, entry = load(name), CATALOG[name]
    assert entry.is_available()
    assert (data.name, data.X.shape, Counter(data.y)) == (name, shape, classes)
    assert {*entry.positive, *entry.negative} <= set(classes)
    assert (len(set(data.sample_ids)), len(set(data.feature_names))) == shape
    assert np.isfinite(data.X).all()
    assert data.credit
    assert data.simulated == name.startswith("simulated")
    return data


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("simulated-raman", (320, 600), {"control": 160, "disease": 160}),
        ("simulated-counts", (100, 2000), {"control": 50, "disease": 50}),
        ("breast-cancer", (569, 30), {"malignant": 212, "benign": 357}),
        ("bcell-all", (79, 12625), {"BCR/ABL": 37, "NEG": 42}),
    ],
)
def test_offline_cohorts(name, shape, classes):
    assert not CATALOG[name].files
    check_cohort(name, shape, classes)


def test_abl1_marks_the_bcr_abl_patients():
    data = load("bcell-all")
    correlation = np.corrcoef(data.y == "BCR/ABL", data.X[:, data.feature_names == "1636_g_at"].T)
    assert correlation[0, 1] > 0.7


def test_saliva_is_confounded_as_its_caveat_says(real_data):
    data = check_cohort("saliva-raman", (2501, 990), {"COV+": 750, "COV-": 925, "CTRL": 826})
    assert len(set(data.groups)) == 101
    assert sorted((pd.crosstab(data.batches, data.y) > 0).sum(axis=1)) == [1] * 8 + [2]
    assert "confounded" in data.caveat


def test_tracheal_counts_carry_their_symbols_and_labels(real_data):
    data = check_cohort("tracheal-covid", (52, 19939), {"COVID": 15, "ARDS": 32, "No ARDS": 5})
    table = pd.read_csv(real_data / "catalog/tracheal-covid/comet.genes.csv", index_col=1)
    counts = data.X[:, data.feature_names == "IFI27"].ravel()
    assert counts.tolist() == table.loc["IFI27", data.sample_ids].tolist()
    assert ((data.y == "COVID") == np.char.startswith(data.sample_ids, "COMET")).all()
    assert data.kind == "counts"


def test_airway_is_joined_by_id_on_generated_counts(real_data, tmp_path):
    sheet, genes, folds = (file.fetch() for file in CATALOG["airway-covid"].files[1:])
    samples = pd.read_csv(sheet, index_col=0).join(pd.read_csv(folds, index_col=0))
    ids = ["ENSG00000186092", "ENSG00000112096", "ENSG00000285441", "ENSG09999999999"]
    counts = np.random.default_rng(0).poisson(50, (4, len(samples)))
    table = pd.DataFrame(counts, ids, samples.index).sample(frac=1, axis=1, random_state=0)
    table.to_csv(tmp_path / "counts.csv")

    data = airway_covid(tmp_path / "counts.csv", sheet, genes, folds)
    expected = samples.loc[data.sample_ids]
    assert Counter(data.y) == {"SC2": 93, "other_virus": 41, "no_virus": 100}
    assert data.y.tolist() == expected["viral_status"].tolist()
    assert data.batches.tolist() == expected["sequencing_batch"].tolist()
    assert data.folds.astype(int).tolist() == expected["fold"].tolist()
    np.testing.assert_array_equal(data.X, table[data.sample_ids].T)
    assert data.feature_names.tolist() == ["OR4F5", f"SOD2 ({ids[1]})", f"SOD2 ({ids[2]})", ids[3]]


def test_a_missing_cohort_names_the_file_and_its_place(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBUSTSVM_DATA", str(tmp_path))
    assert not CATALOG["airway-covid"].is_available()
    with pytest.raises(InputError, match=r"Fetch https://\S+/swab_gene_counts.csv") as error:
        load("airway-covid")
    assert str(tmp_path / "airway-covid" / "swab_gene_counts.csv") in str(error.value)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="saliva-raman"):
        load("saliva")


def archive_of(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def test_the_archive_digest_covers_just_the_files_that_are_read():
    files = {"covid_dataset/A/spectra.csv": b"1,2", "covid_dataset/A/raman_shift.csv": b"4\n5"}
    digest = members_digest(archive_of(files))
    repacked = {"other_dataset/A/spectra.csv": b"7", **dict(reversed(files.items()))}
    assert members_digest(archive_of(repacked)) == digest
    assert members_digest(archive_of(files | {"covid_dataset/A/spectra.csv": b"1,3"})) != digest
    assert members_digest(archive_of(files)[:60]) != digest


def test_listing_the_catalog_imports_no_numpy():
    code = "import sys, robustsvm.data.catalog; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
