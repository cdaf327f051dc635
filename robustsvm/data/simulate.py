"""Simulated cohorts whose truth is known."""

import numpy as np
from numpy.random import Generator

from robustsvm.arrays import Floats, Ints, Texts
from robustsvm.data.dataset import Dataset
from robustsvm.errors import InputError

_CREDIT = "Simulated by robustsvm. No real patient or measurement is in it."

# Centre and half width in cm⁻¹, and height: roughly the bands of a dried body fluid.
_CENTRES, _HALF_WIDTHS, _HEIGHTS = np.array(
    [
        (445, 14, 0.30), (525, 12, 0.25), (622, 8, 0.25), (645, 8, 0.25), (757, 9, 0.40),
        (828, 9, 0.30), (853, 9, 0.45), (937, 14, 0.45), (1003, 7, 1.00), (1045, 12, 0.40),
        (1125, 12, 0.40), (1207, 9, 0.30), (1250, 22, 0.55), (1335, 20, 0.60), (1450, 16, 0.90),
        (1555, 11, 0.30), (1607, 10, 0.35), (1660, 20, 0.85),
    ]
).T  # fmt: skip
_PATIENT_SD, _REPLICATE_SD = 0.10, 0.10  # of a band's log height
_MARKER_SHIFT = 0.19
_MARKERS_PER_SUBTYPE = 3
_SPIKY_SHARE, _FAILED_SHARE = 0.15, 0.015


def simulate_raman(
    *,
    n_patients: int = 40,
    replicates: int = 8,
    n_points: int = 600,
    n_classes: int = 2,
    effect: float = 1.0,
    n_batches: int = 2,
    seed: int = 0,
) -> Dataset:
    """Raw Raman spectra with fluorescence, shot noise, cosmic spikes and a few failed recordings.

    Each disease has two subtypes, which change overlapping sets of bands in proportion to
    `effect`. `true_features` names the points at those bands' centres.
    """
    if not 2 <= n_classes <= n_patients or min(replicates, n_batches, n_points - 1) < 1:
        raise InputError(
            "Simulate at least two classes, a patient per class, two points, one spectrum per "
            "patient and one batch."
        )
    rng = np.random.default_rng(seed)
    axis = np.linspace(400, 1800, n_points)
    patient = np.repeat(np.arange(n_patients), replicates)
    # Dealing patients out in turn balances batches and subtypes over the classes.
    rank, diagnosis = np.divmod(patient, n_classes)
    turn, batch = np.divmod(rank, n_batches)

    markers = effect * _marker_shifts(rng, n_classes)
    log_heights = markers[diagnosis, turn % 2] + _nuisance(rng, patient, batch)
    bands = 1 / (1 + ((axis - _CENTRES[:, None]) / _HALF_WIDTHS[:, None]) ** 2)
    light = (_HEIGHTS * np.exp(log_heights)) @ bands + _fluorescence(rng, patient, n_points)
    X = rng.poisson(light * rng.lognormal(np.log(1500), 0.35, (len(patient), 1))).astype(float)
    _add_spikes(rng, X)
    _add_failures(rng, X)

    names = np.array([f"{position:.2f}" for position in axis])
    marker_points = np.abs(axis - _CENTRES[markers.any(axis=(0, 1)), None]).argmin(axis=1)
    patient_ids = _numbered("P", n_patients)[patient]
    return Dataset(
        X,
        y=_class_names(n_classes)[diagnosis],
        groups=patient_ids,
        batches=_numbered("batch ", n_batches)[batch],
        sample_ids=patient_ids + np.tile(_numbered("-", replicates), n_patients),
        feature_names=names,
        axis=axis,
        kind="spectra",
        name="simulated-raman",
        credit=_CREDIT,
        simulated=True,
        true_features=tuple(names[np.unique(marker_points)].tolist()),
    )


def _marker_shifts(rng: Generator, n_classes: int) -> Floats:
    """Log changes by class, subtype and band. The subtypes agree on one band only."""
    shifts = np.zeros((n_classes, 2, len(_CENTRES)))
    strong_bands = np.flatnonzero(_HEIGHTS >= 0.4)
    for subtypes in shifts[1:]:
        bands = rng.choice(strong_bands, _MARKERS_PER_SUBTYPE, replace=False)
        subtypes[:, bands] = _MARKER_SHIFT * rng.choice([-1, 1], len(bands))
        subtypes[1, bands[1:]] *= -1
    return shifts


def _nuisance(rng: Generator, patient: Ints, batch: Ints) -> Floats:
    """Log changes of each band that have nothing to do with the class."""
    n_bands = len(_CENTRES)
    by_patient = rng.normal(0, _PATIENT_SD / 2, (patient.max() + 1, n_bands))
    by_batch = rng.normal(0, _PATIENT_SD / 4, (batch.max() + 1, n_bands))
    # A drop dries unevenly, so its spots differ along a few directions, with heavy tails.
    drying = rng.normal(0, _REPLICATE_SD / 2, (3, n_bands))
    by_spot = rng.standard_t(5, (len(patient), 3)) @ drying
    by_spot += rng.normal(0, _REPLICATE_SD / 2, by_spot.shape)
    return by_patient[patient] + by_batch[batch] + by_spot


def _fluorescence(rng: Generator, patient: Ints, n_points: int) -> Floats:
    n_patients = patient.max() + 1
    strength = rng.lognormal(1.2, 0.4, n_patients)[patient] * rng.lognormal(0, 0.2, len(patient))
    crest = rng.normal(0.1, 0.2, n_patients)[patient]
    position = np.linspace(0, 1, n_points)
    return strength[:, None] * np.exp(-((position - crest[:, None]) ** 2))


def _add_spikes(rng: Generator, X: Floats) -> None:
    for row in np.flatnonzero(rng.random(len(X)) < _SPIKY_SHARE):
        start = rng.integers(X.shape[1])
        hit = X[row, start : start + rng.integers(1, 3)]
        hit += np.round(rng.uniform(20, 150, len(hit)) * np.sqrt(hit))


def _add_failures(rng: Generator, X: Floats) -> None:
    """Some recordings saturate the detector and others are empty."""
    failed = rng.choice(len(X), int(_FAILED_SHARE * len(X)), replace=False)
    for row in failed[0::2]:
        X[row] = np.minimum(np.round(X[row] * 65535 / np.median(X[row])), 65535)
    X[failed[1::2]] = 0


def simulate_counts(
    *, n_samples: int = 100, n_genes: int = 2000, n_true: int = 10, seed: int = 0
) -> Dataset:
    """Negative binomial RNA-seq counts, in which only `true_features` differ between classes."""
    if n_samples < 2 or n_genes < 1 or not 0 <= n_true <= n_genes:
        raise InputError("Simulate at least two samples, and no more true genes than genes.")
    rng = np.random.default_rng(seed)
    diagnosis = np.arange(n_samples) % 2
    means = rng.lognormal(4, 1.8, n_genes)
    true = np.sort(rng.choice(n_genes, n_true, replace=False))
    means[true] = rng.lognormal(5.5, 0.5, n_true)  # well clear of the low-count filter
    dispersions = (0.15 + 3 / means) * rng.lognormal(0, 0.3, n_genes)

    # Shared programmes correlate the genes, as cell types do in real tissue.
    log_change = rng.normal(size=(n_samples, 5)) @ rng.normal(0, 0.1, (5, n_genes))
    slopes = rng.choice([-1, 1], n_true) * rng.uniform(0.45, 0.7, n_true)
    log_change[:, true] += np.outer(diagnosis - 0.5, slopes)
    expected = rng.lognormal(0, 0.4, (n_samples, 1)) * means * np.exp(log_change)

    genes = _numbered("SIM", n_genes)
    return Dataset(
        rng.negative_binomial(1 / dispersions, 1 / (1 + dispersions * expected)).astype(float),
        y=_class_names(2)[diagnosis],
        sample_ids=_numbered("S", n_samples),
        feature_names=genes,
        kind="counts",
        name="simulated-counts",
        credit=_CREDIT,
        simulated=True,
        true_features=tuple(genes[true].tolist()),
    )


def _class_names(n_classes: int) -> Texts:
    diseases = ["disease"] if n_classes == 2 else _numbered("disease ", n_classes - 1).tolist()
    return np.array(["control", *diseases])


def _numbered(prefix: str, count: int) -> Texts:
    return np.array([f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)])
