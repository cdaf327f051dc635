"""What preprocessing does to spectra, and to other data."""

import numpy as np
import pandas as pd
import streamlit as st

from robustsvm.figures import cohort
from robustsvm.preprocess.chain import trace_spectrum
from robustsvm.preprocess.projection import class_correlations, most_discriminating
from robustsvm.study.folds import numbered
from robustsvm.study.preview import Preview, preview
from robustsvm.study.spec import Preprocessing
from robustsvm.study.task import MAX_CLASSES
from robustsvm.ui import show, study_form
from robustsvm.ui.controls import choice, recall, remembered
from robustsvm.ui.session import workspace
from robustsvm.ui.spectra_form import (
    QUALITY,
    chosen_spectra,
    preset_buttons,
    setting_key,
    spectra_form,
)
from robustsvm.ui.workspace import Source


def preview_of(source: Source) -> Preview:
    settings = study_form.preprocessing(source).spectra
    with st.spinner("Preprocessing…"):
        return workspace().views.once(
            ("preview", source.digest, settings), lambda: preview(source.data, settings)
        )


def spectra_steps(source: Source) -> None:
    data, summary = source.data, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"spectrum {source.digest}"
        first = recall(key, None) or _spikiest(data.X) + 1
        row = (
            remembered(
                st.number_input,
                "Spectrum to follow",
                1,
                len(data),
                key=key,
                default=first,
                width=200,
            )
            - 1
        )
        preset_buttons(source.digest)
        st.caption(show.as_text(f"Following {data.sample_ids[row]}"))
    places = spectra_form(source.digest)
    settings = chosen_spectra(source.digest)
    stages = {stage.title: stage for stage in trace_spectrum(data, settings, row)}
    for title, place in places.items():
        with place:
            if title in stages:
                show.chart(cohort.before_and_after(stages[title]), title)
            elif title != QUALITY:
                st.caption("This step leaves the spectrum as it is.")
    seen = preview_of(source)
    cleaned, dropped = seen.cleaned.data, seen.cleaned.dropped
    summary.success(
        f"{len(cleaned):,} of {len(data):,} spectra are kept, on {cleaned.X.shape[1]:,} points."
    )
    with places[QUALITY]:
        if dropped:
            columns = {"Number": [n + 1 for n in dropped], "Sample": data.sample_ids[list(dropped)]}
            show.table(
                pd.DataFrame(columns | {"Reason": list(dropped.values())}),
                "Dropped spectra",
                most_rows=6,
            )
        else:
            st.caption("No spectrum is dropped.")
    show.heading("Class means", "After every step. A band is one standard deviation.")
    show.chart(cohort.class_means(cleaned), "Class means")
    if cleaned.groups is not None:
        show.heading("One patient")
        names = np.unique(cleaned.groups).tolist()
        patient = choice(st.selectbox, "Patient", names, key=f"patient {source.digest}", width=300)
        show.chart(cohort.patient_spectra(cleaned, cleaned.groups == patient), "One patient")


def feature_steps(source: Source) -> None:
    seen = preview_of(source)
    data = seen.cleaned.data
    if counts := seen.normaliser.counts:
        st.success(
            f"{len(counts.genes):,} of {data.X.shape[1]:,} genes have 10 counts in 20% of the "
            "samples, and are kept."
        )
        show.heading(
            "Library sizes",
            "A size factor is a sample's sequencing depth against the reference; counts are "
            "divided by it.",
        )
        show.chart(cohort.library_sizes(data, counts.size_factors(data.X)), "Library sizes")
        show.heading(
            "Mean against variance", "The transform keeps highly expressed genes from dominating."
        )
        show.chart(
            cohort.mean_against_variance(data.X[:, counts.genes], seen.X), "Mean against variance"
        )
    else:
        what = (
            "already normalised, so it is not transformed again"
            if data.kind == "expression"
            else "a plain table"
        )
        missing = np.isnan(data.X).sum()
        st.success(
            f"This data is {what}. Each feature is standardised, and {missing:,} missing values "
            "are filled by medians."
        )
    if data.y is not None and 1 < len(data.classes) <= MAX_CLASSES:
        _screen(source, seen, numbered(data.y))


def compression_step(source: Source) -> None:
    show.heading(
        "Principal components",
        "PCA compresses the features for the SVMs and LDA. Sparse methods see the "
        "features themselves.",
    )
    usual = study_form.usual_components(source)
    titles = {count: str(count).capitalize() for count in ("off", 2, 3, 5, 10, 15, 20, 30, 50, 100)}
    key = setting_key("components", source.digest)
    hint = "The directions in which the samples differ most."
    count = choice(st.selectbox, "Components", titles, key=key, default=usual, width=200, help=hint)
    shares = preview_of(source).shares
    show.chart(
        cohort.explained_variance(shares, len(shares) if count == "off" else count),
        "Explained variance",
    )


def _spikiest(spectra: np.ndarray) -> int:
    """A spectrum on which every step has something to show."""
    bends = np.abs(np.nan_to_num(np.diff(spectra[:500], 2, axis=1)))
    return int(np.argmax(bends.max(axis=1, initial=0) / (bends.sum(axis=1) + 1e-300)))


def _screen(source: Source, seen: Preview, codes: np.ndarray) -> None:
    show.heading(
        "The screen",
        "Shown for all samples. Each fold screens its own training samples, and DPD methods do "
        "so robustly.",
    )
    key, hint = (
        setting_key("screen", source.digest),
        "The features most correlated with the class go on to the models.",
    )
    count = remembered(
        st.number_input,
        "Features to keep",
        1,
        100_000,
        step=500,
        key=key,
        default=Preprocessing().screen,
        width=200,
        help=hint,
    )
    strengths, kept = class_correlations(seen.X, codes), most_discriminating(seen.X, codes, count)
    left, right = st.columns([2, 1])
    with left:
        show.chart(cohort.screen(strengths, kept), "Screen")
    with right:
        names = source.data.feature_names[seen.normaliser.columns[kept]]
        table = pd.DataFrame({"Feature": names, "|r|": strengths[kept].round(3)})
        show.table(table.sort_values("|r|", ascending=False), "Screened features", most_rows=8)
