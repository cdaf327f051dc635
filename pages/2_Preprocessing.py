import streamlit as st

from robustsvm.ui import show, study_form
from robustsvm.ui.datasets import pick_dataset, source_of
from robustsvm.ui.page import link, page
from robustsvm.ui.preprocessing_view import compression_step, feature_steps, spectra_steps

with page(
    "Preprocessing",
    "What each step does to the data. Every page uses these settings, and steps that learn "
    "are fitted again inside each training fold.",
):
    with st.container(width=460):
        name = pick_dataset()
    source = source_of(name) or st.stop()
    if source.data.kind == "spectra":
        spectra_steps(source)
    else:
        feature_steps(source)
    compression_step(source)
    if source.data.groups is not None:
        show.heading("Replicates")
        study_form.replicates(source)
    with st.container(horizontal=True):
        link("Robust SVM", "Compare SVMs")
        link("Robust logistic", "Select features")
