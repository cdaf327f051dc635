"""How well the despiker works, and the baselines and the count transform against their peers."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter
from scipy.signal import find_peaks

from benchmarks.common import REAL_DATA, timed
from robustsvm.arrays import Floats
from robustsvm.data.catalog import load
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import read
from robustsvm.preprocess.baseline import PolynomialBaseline
from robustsvm.preprocess.counts import CountTransformer
from robustsvm.preprocess.quality import find_faults
from robustsvm.preprocess.settings import SpectraSettings
from robustsvm.preprocess.spikes import SpikeRemover
from robustsvm.preprocess.whitaker_hayes import WhitakerHayes

Despiker = Callable[[Floats], Floats]


def recorded_spectra(data: Dataset) -> Floats:
    """The usable spectra before any interpolation. All must have as many points."""
    spectra = np.vstack([block.values for block in data.blocks])
    return np.delete(spectra, list(find_faults(spectra, SpectraSettings())), axis=0)


def noise_sd(spectra: Floats, local: bool) -> Floats:
    """At each point, from the median second difference of 81 points or of the whole spectrum."""
    bends = np.pad(np.abs(np.diff(spectra, 2)), ((0, 0), (1, 1)), mode="edge")
    typical = [median_filter(row, 81) if local else 0 * row + np.median(row) for row in bends]
    return np.array(typical) * 1.4826 / np.sqrt(6)


def share_removed(
    despike: Despiker, spectra: Floats, heights: tuple[float, float], local: bool = True
) -> float:
    """Inject spikes of 1, 2 and 3 points anywhere in each row; count those cut by over half.

    Heights are log-uniform in noise SDs. A spike's other points reach 50 to 100% of its peak.
    """
    rng = np.random.default_rng(2024)
    noise = noise_sd(spectra, local)
    rows = np.arange(len(spectra))[:, None]
    removed = []
    for width in (1, 2, 3):
        hit = rng.integers(spectra.shape[1] - width + 1, size=rows.shape) + np.arange(width)
        height = np.exp(rng.uniform(*np.log(heights), rows.shape)) * noise[rows, hit[:, :1]]
        profile = rng.uniform(0.5, 1, hit.shape)
        spiked = spectra.copy()
        spiked[rows, hit] += height * profile / profile.max(axis=1, keepdims=True)
        left = (despike(spiked) - spectra)[rows, hit]
        removed.append((left < height / 2).all(axis=1))
    return float(np.mean(removed))


def band_changes(despike: Despiker, spectra: Floats) -> Floats:
    """For each band over 3 noise SDs in the median spectrum, the mean loss over its prominence."""
    typical = np.median(spectra - spectra.mean(axis=1, keepdims=True), axis=0)
    noise = np.median(noise_sd(spectra, local=True), axis=0)
    bands, shape = find_peaks(typical, prominence=3 * noise)
    return np.abs(spectra - despike(spectra))[:, bands].mean(axis=0) / shape["prominences"]


def pydeseq2_vst(counts: Floats) -> tuple[Floats, Floats]:
    """pydeseq2's size factors and variance-stabilised counts."""
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.default_inference import DefaultInference

    frame = pd.DataFrame(counts.astype(int)).rename(index=str, columns=str)
    model = DeseqDataSet(
        counts=frame,
        metadata=pd.DataFrame({"cohort": 1}, index=frame.index),
        design="~1",
        inference=DefaultInference(n_cpus=1),
        quiet=True,
    )
    model.vst()
    return model.obs["size_factors"].to_numpy(), np.asarray(model.layers["vst_counts"])


def pybaselines_corrected(method: str, axis: Floats, spectra: Floats, degree: int = 6) -> Floats:
    from pybaselines import Baseline

    fit = getattr(Baseline(axis), method)
    return np.array([spectrum - fit(spectrum, poly_order=degree)[0] for spectrum in spectra])


def print_despiking(cohorts: dict[str, Dataset]) -> None:
    print(
        "| spectra | rule | removed, 10–50 local SDs | exactly 10 local SDs "
        "| 10–50 whole-spectrum SDs | bands | worst band change | points changed |"
    )
    print("|---" * 8 + "|")
    for name, data in cohorts.items():
        spectra = recorded_spectra(data)
        for rule, step in {"narrow": SpikeRemover(), "whitaker-hayes": WhitakerHayes()}.items():
            cases = ((10, 50), True), ((10, 10), True), ((10, 50), False)
            shares = [f"{share_removed(step.transform, spectra, *case):.1%}" for case in cases]
            bands = band_changes(step.transform, spectra)
            changed = np.mean(step.transform(spectra) != spectra)
            cells = [name, rule, *shares, str(len(bands)), f"{bands.max():.2%}", f"{changed:.2%}"]
            print(f"| {' | '.join(cells)} |")


def compare_baseline(method: str, data: Dataset) -> str:
    step = PolynomialBaseline(improved=method == "imodpoly", axis=data.axis)
    ours, corrected = timed(lambda: step.transform(data.X), repeats=3)
    theirs, expected = timed(lambda: pybaselines_corrected(method, data.axis, data.X), repeats=2)
    difference = np.abs(corrected - expected).max() / data.X.max()
    return f"pybaselines | {theirs / ours:.1f}x | {difference:.0e} of the highest value"


def compare_vst(data: Dataset) -> str:
    counts = data.X[:, CountTransformer().fit(data.X).transform_.genes]
    ours, stabilised = timed(lambda: CountTransformer().fit_transform(counts), repeats=3)
    theirs, (_, expected) = timed(lambda: pydeseq2_vst(counts))
    return f"pydeseq2 | {theirs / ours:.0f}x | {np.abs(stabilised - expected).max():.3f} log₂ units"


def main() -> None:
    uploads = REAL_DATA / "uploads"
    cohorts = {"saliva": load("saliva-raman"), "E. coli": read(uploads / "spectra/ecoli-raw.csv")}
    print_despiking(cohorts)
    print("\n| step | data | peer | speed-up | largest difference |\n" + "|---" * 5 + "|")
    for name, data in cohorts.items():
        for method in ("modpoly", "imodpoly"):
            print(f"| {method} | {name} | {compare_baseline(method, data)} |")
    blood = read(uploads / "genes/blood-covid-counts.csv.gz")
    for name, data in {"tracheal-covid": load("tracheal-covid"), "blood-covid": blood}.items():
        print(f"| count transform | {name} | {compare_vst(data)} |")


if __name__ == "__main__":
    main()
