"""A dataset made ready for one study: cleaned, cut down to the task, and checked."""

from dataclasses import dataclass, replace

import numpy as np

from robustsvm.arrays import Floats, Ints, Texts
from robustsvm.data.dataset import Dataset
from robustsvm.data.spectra import axis_names
from robustsvm.errors import InputError
from robustsvm.preprocess.projection import Projection
from robustsvm.study.classifier import Normaliser
from robustsvm.study.cleaning import averaged, cells_of, clean
from robustsvm.study.folds import numbered, require_enough, units_of
from robustsvm.study.methods import METHODS
from robustsvm.study.spec import Study
from robustsvm.study.task import Task, task_of
from robustsvm.study.training import Training, compression, scaled_features
from robustsvm.svm.columns import MAX_SAMPLES


@dataclass(frozen=True, eq=False)
class Cohort:
    """`data` holds the rows that the study scores, labelled with the task's classes.

    `raw` keeps their spectra as recorded where a stress test needs them, and `row_of_raw` says
    which row of `data` each one went into. `frozen` holds what the published protocol fits once.
    """

    study: Study
    task: Task
    data: Dataset
    codes: Ints
    patients: Ints
    units: Ints
    dropped: list[tuple[str, str]]
    raw: Dataset | None
    row_of_raw: Ints
    frozen: tuple[Normaliser, Projection] | None

    def training(
        self, rows: Ints, seed: int, X: Floats | None = None
    ) -> tuple[Training, Normaliser]:
        """The given rows, or damaged values `X` in their place, normalised by themselves."""
        X = self.data.X[rows] if X is None else X
        if self.frozen:
            normaliser, projection = self.frozen
            X = normaliser.apply(X)
        else:
            (normaliser, X), projection = Normaliser.fit(X, self.data.kind), None
        parts = self.codes[rows], self.units[rows], self.patients[rows]
        return Training(self.study, self.data.kind, X, *parts, seed, projection), normaliser


def prepare(study: Study, data: Dataset) -> Cohort:
    """Raises InputError for anything that would stop the study, before any model is fitted."""
    study = study.resolved(data.kind)
    task = _checked_task(study, data)
    codes = task.codes(np.asarray(data.y))
    cleaned = clean(data, study.preprocessing.spectra)
    in_task = codes >= 0
    dropped = [(str(data.sample_ids[r]), why) for r, why in cleaned.dropped.items() if in_task[r]]
    rows = cleaned.kept[in_task[cleaned.kept]]
    if len(rows) == 0:
        raise InputError(f"Preprocessing dropped every sample. The first: {dropped[0][1]}")

    codes, batches = codes[rows], batches_in(data)
    chosen = replace(
        cleaned.data.take(in_task[cleaned.kept]),
        y=np.array(task.classes)[codes],
        batches=None if batches is None else batches[rows],
    )
    cells = np.arange(len(chosen))
    units = units_of(chosen.X, numbered(chosen.groups) if chosen.groups is not None else cells)
    if study.preprocessing.average:
        cells = cells_of(chosen)
        firsts = np.unique(cells, return_index=True)[1]
        chosen, codes, units = averaged(chosen, cells), codes[firsts], units[firsts]
    require_enough(codes, units, numbered(chosen.patients), task.classes)
    patients = units if chosen.groups is None else numbered(chosen.groups)
    raw = data.take(rows) if study.stress and data.kind == "spectra" else None
    frozen = _fit_once(study, cleaned.data, chosen, codes) if study.published else None
    return Cohort(study, task, chosen, codes, patients, units, dropped, raw, cells, frozen)


def batches_in(data: Dataset) -> Texts | None:
    """Batches as given or, for spectra, the distinct axes that they were recorded on."""
    if data.batches is not None or len(data.recorded) < 2:
        return data.batches
    return axis_names(data.recorded)


def _checked_task(study: Study, data: Dataset) -> Task:
    if data.y is None:
        raise InputError("The data has no labels. Say which column holds the class (--label).")
    if np.isinf(data.X).any():
        row, column = np.argwhere(np.isinf(data.X))[0]
        raise InputError(
            f"Sample {data.sample_ids[row]} has an infinite value for {data.feature_names[column]}."
        )
    task = task_of([label for label in data.classes if label], study.positive, study.negative)
    if len(task.classes) > 2 and (study.sensitivity or study.specificity):
        raise InputError(
            "A wanted sensitivity or specificity needs two classes. Name the positive."
        )
    samples = np.count_nonzero(task.codes(data.y) >= 0)
    kernels = any(METHODS[name].family == "kernel" for name in study.method)
    if kernels and samples > MAX_SAMPLES and not study.preprocessing.average:
        raise InputError(
            f"The SVMs take at most {MAX_SAMPLES:,} samples, and this task has {samples:,}. "
            "Average each patient's samples, or use fewer."
        )
    spectral = {"spikes", "drift", "shift"} & set(study.stress.kinds if study.stress else ())
    if spectral and data.kind != "spectra":
        raise InputError(f"The stress {min(spectral)!r} applies to spectra only.")
    return task


def _fit_once(
    study: Study, everything: Dataset, chosen: Dataset, codes: Ints
) -> tuple[Normaliser, Projection]:
    """The papers fit PCA and the count transform on all samples, even of classes left out."""
    normaliser, X = Normaliser.fit(everything.X, everything.kind)
    steps, kind = study.preprocessing, everything.kind
    if kind == "table" and steps.components == "auto":  # scores, taken as they are
        return normaliser, Projection.select(np.arange(X.shape[1]))
    if kind != "spectra":
        X = normaliser.apply(chosen.X)
    projection = scaled_features(X, codes, kind, steps)
    axes = compression(projection.apply(X), kind, steps, exact=True)
    return normaliser, projection if axes is None else projection.then(axes)
