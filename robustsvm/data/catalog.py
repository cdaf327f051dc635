"""The cohorts that can be loaded by name. Listing them imports no numerical library."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING

from robustsvm.data.download import RemoteFile, git_blob_id
from robustsvm.data.saliva_archive import members_digest
from robustsvm.errors import InputError

if TYPE_CHECKING:
    from robustsvm.data.dataset import Dataset


@dataclass(frozen=True)
class Entry:
    """A cohort, and the task that it is known for: `positive` against `negative` labels.

    `loader` is "module:function" in this package, and is given the paths of `files`.
    """

    title: str
    description: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    loader: str
    files: tuple[RemoteFile, ...] = ()
    credit: str = ""
    caveat: str = ""

    def is_available(self) -> bool:
        """Whether it loads with no download."""
        return all(file.is_present() for file in self.files)


_SALIVA_COMMIT = "a494323ea969f65d1bc6fdc73e1ae90815fb26aa"
_SALIVA_FILES = (
    RemoteFile(
        f"saliva-raman/Raman-Spectra-Data-{_SALIVA_COMMIT}.tar.gz",
        f"https://github.com/MIND-Lab/Raman-Spectra-Data/archive/{_SALIVA_COMMIT}.tar.gz",
        "b35df3e9749441732b5b7f8c7c572984c412492b9a591efc0741746e3cdbcd27",
        members_digest,
    ),
)

_TRACHEAL = (
    "https://raw.githubusercontent.com/AartikSarma/COVIDARDS/"
    "3658f577bd680aa7d3de5a6a858f06bdd8a72b9b"
)
_TRACHEAL_FILES = (
    RemoteFile(
        "tracheal-covid/comet.genes.csv",
        f"{_TRACHEAL}/comet.genes.csv",
        "a6e83670028d75c98a995e62a9268650784a8497c8deb1726c49a904a24f3ee8",
    ),
    RemoteFile(
        "tracheal-covid/covidards.metadata.csv",
        f"{_TRACHEAL}/covidards.metadata.csv",
        "78d662acb17a5364ed93bb404caa8df71f29e6c02900697771ef1b1d2982c9db",
    ),
)

_AIRWAY = (
    "https://raw.githubusercontent.com/czbiohub/"
    "covid19-transcriptomics-pathogenesis-diagnostics-results/"
    "6d568a4defe192a136a521c2c0e42518f64ec880"
)
_AIRWAY_FILES = (
    RemoteFile(
        "airway-covid/swab_gene_counts.csv",
        f"{_AIRWAY}/data/swab_gene_counts.csv",
        "dc9b65cc8a68e93a8943f7ec56ce78a4ada15f0b",
        git_blob_id,
    ),
    RemoteFile(
        "airway-covid/metatable_with_viral_status.csv",
        f"{_AIRWAY}/data/metatable_with_viral_status.csv",
        "309773653bcf0528438ef13184cb46fe82068bac9ea45b1085a851598d830c05",
    ),
    RemoteFile(
        "airway-covid/gene2name.txt",
        f"{_AIRWAY}/annotation/gene2name.txt",
        "34ace3d2939e138e4d855ef1de79318055f1c9b1ec49d87182518f35e1f3b94c",
    ),
    RemoteFile(
        "airway-covid/cv-folds.csv",
        f"{_AIRWAY}/results/cv-folds.csv",
        "ff1a52c00ee965623f8be06f7e4a8a2d7857710573e162711c1f8db2e8f7ea03",
    ),
)

CATALOG: Mapping[str, Entry] = MappingProxyType(
    {
        "saliva-raman": Entry(
            title="Saliva Raman spectra, COVID-19",
            description="2,501 raw spectra of 101 people: infected (COV+), recovered (COV-) and "
            "healthy (CTRL). The cohort of the robust SVM paper.",
            positive=("COV+",),
            negative=("COV-",),
            loader="cohorts:saliva_raman",
            files=_SALIVA_FILES,
            credit="Carlomagno et al. (2021), doi:10.1038/s41598-021-84565-3. Recorded at "
            "Fondazione Don Carlo Gnocchi and shared by MIND-Lab.",
            caveat="In this cohort, class is confounded with acquisition batch: eight of its nine "
            "wavenumber axes hold a single class. Accuracy here reflects the recording session "
            "as well as the disease.",
        ),
        "tracheal-covid": Entry(
            title="Tracheal RNA-seq, COVID-19",
            description="Raw counts of 19,939 genes in 52 ventilated patients: ARDS from COVID-19, "
            "ARDS from other causes, and no ARDS.",
            positive=("COVID",),
            negative=("ARDS", "No ARDS"),
            loader="cohorts:tracheal_covid",
            files=_TRACHEAL_FILES,
            credit="Sarma et al. (2021), GEO GSE163426.",
            caveat="The COVID-19 samples come from one study (COMET) and all others from another "
            "(MBAL), so a difference between the studies would pass for one of disease.",
        ),
        "airway-covid": Entry(
            title="Upper airway RNA-seq, COVID-19",
            description="Raw counts from 234 swabs: SARS-CoV-2 (SC2), another virus, or no virus. "
            "The cohort of the robust logistic paper, less four samples since withdrawn.",
            positive=("SC2",),
            negative=("no_virus", "other_virus"),
            loader="cohorts:airway_covid",
            files=_AIRWAY_FILES,
            credit="Mick et al. (2020), doi:10.1038/s41467-020-19587-y, GEO GSE156063.",
        ),
        "simulated-raman": Entry(
            title="Simulated Raman spectra",
            description="320 simulated raw spectra of 40 patients, with fluorescence, cosmic "
            "spikes and a few failed recordings.",
            positive=("disease",),
            negative=("control",),
            loader="simulate:simulate_raman",
        ),
        "simulated-counts": Entry(
            title="Simulated RNA-seq counts",
            description="Simulated counts of 2,000 genes in 100 patients. Ten known genes differ "
            "between the classes.",
            positive=("disease",),
            negative=("control",),
            loader="simulate:simulate_counts",
        ),
        "breast-cancer": Entry(
            title="Breast cancer, Wisconsin",
            description="30 measures of cell nuclei in 569 needle biopsies, malignant or benign.",
            positive=("malignant",),
            negative=("benign",),
            loader="cohorts:breast_cancer",
            credit="Wolberg, Street and Mangasarian (1995), UCI Machine Learning Repository, "
            "as shipped with scikit-learn.",
        ),
        "bcell-all": Entry(
            title="B-cell leukaemia microarrays",
            description="Log₂ expression of 12,625 probe sets in 79 adults with B-cell acute "
            "lymphoblastic leukaemia: BCR/ABL fusion against no known abnormality (NEG).",
            positive=("BCR/ABL",),
            negative=("NEG",),
            loader="cohorts:bcell_all",
            credit="Chiaretti et al. (2004), Blood 103(7), from Xiaochun Li's Bioconductor "
            "package ALL (Artistic-2.0).",
        ),
    }
)


def load(name: str) -> "Dataset":
    """The cohort of that name in `CATALOG`, downloaded first if need be."""
    if name not in CATALOG:
        raise InputError(f"No dataset is called {name!r}. Choose from {', '.join(CATALOG)}.")
    entry = CATALOG[name]
    paths = [file.fetch() for file in entry.files]
    module, function = entry.loader.split(":")
    data = getattr(import_module(f"robustsvm.data.{module}"), function)(*paths)
    return replace(data, name=name, credit=entry.credit or data.credit, caveat=entry.caveat)
