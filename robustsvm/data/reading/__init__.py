"""Read files as labs have them."""

from typing import Any

import pandas as pd

from robustsvm.data.dataset import Dataset


def read(
    *sources: Any,
    label: str | None = None,
    group: str | None = None,
    batch: str | None = None,
    **options: Any,
) -> Dataset:
    """One wide CSV, a sample to a row."""
    frame = pd.read_csv(sources[0])
    label = label or ("label" if "label" in frame else None)
    group = group or ("patient" if "patient" in frame else None)
    roles = [name for name in (label, group, batch) if name]
    features = frame.drop(columns=roles).select_dtypes("number")
    text = {name: frame[name].to_numpy(dtype=str) for name in frame if name not in features}
    axis = pd.to_numeric(features.columns, errors="coerce")
    spectral = not axis.hasnans and axis.is_monotonic_increasing
    return Dataset(
        features.to_numpy(dtype=float),
        text.get(label),
        text.get(group),
        text.get(batch),
        feature_names=features.columns.to_numpy(dtype=str),
        annotations=text,
        axis=axis.to_numpy(dtype=float) if spectral else None,
        kind="spectra" if spectral else "table",
    )
