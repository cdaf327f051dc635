"""Small simulated files that show the layouts which `read` accepts."""

import io
import zipfile
from dataclasses import dataclass

import numpy as np
import pandas as pd

_SIMULATED = "# Simulated data: an example of the layout, not measurements.\n"


@dataclass(frozen=True)
class ExampleFile:
    name: str
    description: str
    content: bytes


def example_files() -> list[ExampleFile]:
    """One file for each layout. The sample sheet goes with the counts; the others stand alone."""
    spectra = _spectra()
    counts, sheet = _counts_and_sheet()
    long = spectra.stack().rename("intensity")
    files = [
        ("spectra-in-rows.csv", "A spectrum in each row, under its wavenumbers.", _csv(spectra)),
        (
            "spectra-in-columns.csv",
            "A spectrum in each column, beside its wavenumbers.",
            _csv(spectra.T.rename_axis(None)),
        ),
        ("spectra-long.csv", "A row for each spectrum and wavenumber.", _csv(long)),
        (
            "spectra-folders.zip",
            "A file for each spectrum, in folders by class and patient.",
            _folders(spectra),
        ),
        (
            "gene-counts.csv",
            "Raw counts, a gene in each row. Its labels are in the sample sheet.",
            _csv(counts),
        ),
        ("sample-sheet.csv", "The sample sheet for the gene counts, in any order.", _csv(sheet)),
    ]
    return [
        ExampleFile(f"simulated-{name}", f"{description} Simulated data.", content)
        for name, description, content in files
    ]


def _spectra() -> pd.DataFrame:
    """Two spectra from each of 20 patients; the cases have a stronger band at 1004 cm⁻¹."""
    rng = np.random.default_rng(0)
    axis = np.arange(600, 1700, 5.5)
    patients = np.arange(20).repeat(2)
    is_case = patients % 2 == 1
    bands = np.exp(-0.5 * ((axis - np.array([[850], [1004], [1450], [1660]])) / 18) ** 2)
    heights = rng.normal(300, 25, (20, len(bands)))[patients] + np.outer(is_case, [0, 70, 0, 0])
    values = 200 + heights @ bands + rng.normal(0, 8, (len(patients), len(axis)))
    samples = pd.DataFrame(
        {
            "sample": [f"S{number + 1:02}" for number in range(len(patients))],
            "patient": [f"P{number + 1:02}" for number in patients],
            "label": np.where(is_case, "case", "control"),
        }
    )
    return pd.DataFrame(
        values.round(1), pd.MultiIndex.from_frame(samples), pd.Index(axis, name="wavenumber")
    )


def _counts_and_sheet() -> tuple[pd.DataFrame, pd.DataFrame]:
    """200 genes in 24 samples; the first ten are three times as high in the cases."""
    rng = np.random.default_rng(0)
    samples = pd.Index([f"S{number + 1:02}" for number in range(24)], name="sample")
    genes = pd.Index([f"gene{number + 1}" for number in range(200)], name="gene")
    is_case = np.arange(len(samples)) % 2 == 1
    means = rng.lognormal(5, 1, (len(genes), 1)) * np.ones(len(samples))
    means[:10, is_case] *= 3
    counts = pd.DataFrame(rng.negative_binomial(8, 8 / (8 + means)), genes, samples)
    sheet = pd.DataFrame(
        {"label": np.where(is_case, "case", "control"), "age": rng.integers(30, 80, len(samples))},
        samples,
    )
    return counts, sheet.sort_values("label", kind="stable")


def _csv(table: pd.DataFrame | pd.Series) -> bytes:
    return (_SIMULATED + table.to_csv(lineterminator="\n")).encode()


def _folders(spectra: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for (sample, patient, label), spectrum in spectra.iterrows():
            entry = zipfile.ZipInfo(f"{label}/{patient}/{sample}.csv")  # with a fixed date
            archive.writestr(entry, _csv(spectrum.rename("intensity")), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
