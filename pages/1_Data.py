from functools import partial

import pandas as pd
import streamlit as st

from robustsvm.data.catalog import CATALOG
from robustsvm.data.examples import example_files
from robustsvm.figures import cohort
from robustsvm.ui import show
from robustsvm.ui.datasets import UPLOAD, pick_dataset, source_of
from robustsvm.ui.page import link, page
from robustsvm.ui.preprocessing_view import preview_of
from robustsvm.ui.uploading import overrides, uploader

with page("Data", "Upload your files or pick a cohort, and check that it was read as you meant."):
    upload = uploader("data")
    examples = st.expander("Example files in each layout", key="examples", on_change="rerun")
    for example in example_files() if examples.open else ():
        with examples.container(horizontal=True, vertical_alignment="center"):
            show.download(example.name, partial(bytes, example.content), example.name, width=320)
            st.caption(example.description)

    with st.container(width=460):
        name = pick_dataset()
    if upload.files and (name == UPLOAD or upload.problem):
        overrides(upload, "data")
    source = source_of(name) or st.stop()
    data = source.data

    sizes = {
        "Samples": len(data),
        "Patients": len(set(data.patients.tolist())),
        "Classes": len(data.classes),
        "Points" if data.kind == "spectra" else "Features": data.X.shape[1],
    }
    for place, (title, count) in zip(st.columns(4), sizes.items(), strict=True):
        place.metric(title, f"{count:,}", border=True)
    if data.y is None:
        st.warning("No label was found. Choose its column above, or add a sample sheet.")
    if data.caveat:
        st.warning(data.caveat, icon=":material/warning:")
    described = [CATALOG[name].description] if name in CATALOG else []
    notes = [*described, *data.notes, *([f"Data: {data.credit}"] if data.credit else [])]
    st.markdown("\n".join(f"- {show.as_text(note)}" for note in notes))
    with st.container(horizontal=True):
        link("Preprocessing", "See the preprocessing")
        link("Robust SVM", "Compare SVMs")
        link("Robust logistic", "Select features")

    if data.kind == "spectra":
        show.heading("Raw spectra", "The mean of each class. A band is one standard deviation.")
        show.chart(cohort.class_means(data), "Raw spectra")
    elif data.kind != "table":
        show.heading("Expression by sample", "The median and the middle half of the genes.")
        show.chart(cohort.value_ranges(data), "Expression by sample")
    left, right = st.columns([1, 1.6], gap="medium")
    with left:
        show.heading("Classes", "Before any sample is dropped.")
        show.chart(cohort.class_sizes(data), "Classes")
    with right:
        show.heading("PCA map", "After preprocessing. Similar samples lie close together.")
        seen = preview_of(source)
        show.chart(cohort.pca_map(seen.cleaned.data, seen.scores, seen.shares), "PCA map")

    show.heading("The first rows and columns")
    roles = {
        "Sample": data.sample_ids,
        "Label": data.y,
        "Patient": data.groups,
        "Batch": data.batches,
    }
    head = {title: values[:8] for title, values in roles.items() if values is not None}
    head |= dict(zip(data.feature_names[:8].tolist(), data.X[:8, :8].T, strict=True))
    st.dataframe(pd.DataFrame(head), hide_index=True)
