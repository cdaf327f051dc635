"""The parts of the Predict page: getting a model, and showing its calls."""

import pandas as pd
import streamlit as st

from robustsvm.figures import performance, tables
from robustsvm.figures.glossary import GLOSSARY
from robustsvm.study.methods import METHODS
from robustsvm.study.model import Model, train
from robustsvm.study.prediction import Prediction
from robustsvm.study.spec import Study
from robustsvm.ui import show, study_form
from robustsvm.ui.controls import choice
from robustsvm.ui.datasets import data_and_task
from robustsvm.ui.running import start_button, watch
from robustsvm.ui.session import workspace
from robustsvm.ui.workspace import Source


def training_form() -> Source:
    space = workspace()
    source, (positive, negative) = data_and_task()
    first, second, third = st.columns([1.3, 1, 1])
    with first:
        usual = "dpd-lasso" if source.data.kind in ("counts", "expression") else "robust-svm"
        titles = study_form.METHOD_TITLES
        method = choice(st.selectbox, "Method", titles, key=f"model {usual}", default=usual)
    with second:
        kernels, hint = {"": "Chosen by tuning"} | study_form.KERNELS, study_form.KERNEL_HELP
        idle = METHODS[method].family != "kernel"
        kernel = choice(
            st.selectbox, "Kernel", kernels, key="model kernel", help=hint, disabled=idle
        )
    with third:
        alpha = choice(
            st.selectbox,
            "Robustness, α",
            study_form.ALPHAS,
            key="model alpha",
            default=0.5,
            help=GLOSSARY["α"],
            disabled="dpd" not in method,
        )
    with st.expander("Advanced"):
        advanced = study_form.decisions("model") | study_form.replicates(source)
    sides = {"positive": positive, "negative": negative}
    study = Study(**sides, method=method, kernel=kernel or (), alpha=alpha, **advanced)

    def work(_: object) -> None:
        space.model = train(study, source.data)

    if start_button("Train on all samples", "train", type="primary"):
        space.start("train", "Training", work)
    watch("train")
    return source


def model_uploader() -> None:
    saved = st.file_uploader("Model file")
    if saved and st.session_state.get("opened model") != saved.file_id:
        workspace().model = Model.open(saved)
        st.session_state["opened model"] = saved.file_id


def model_card(model: Model) -> None:
    tuned = tables.chosen_settings(pd.DataFrame([model.settings]))
    details = "".join(f" {name}: {values.iloc[0]}." for name, values in tuned.items())
    origin, classes = tables.data_title(model.about), " from ".join(model.task.classes[::-1])
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = f"{model.title}, trained on {origin} to tell {classes}.{details}"
        st.markdown(show.as_text(text), width="stretch")
        show.download("Save the model", model.to_bytes, "model.rsmodel")
    if model.about.caveat:
        st.caption(show.as_text(model.about.caveat))


def calls_view(prediction: Prediction) -> None:
    samples, classes = prediction.samples, prediction.classes
    counts = samples["predicted"].value_counts()
    called = ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
    st.markdown(f"**{show.as_text(f'Of {len(samples):,} samples, called: {called}.')}**")
    if prediction.notes:
        st.warning("\n\n".join(prediction.notes))
    if len(prediction.metrics):
        show.heading("Against their labels")
        left, right = st.columns(2, gap="medium")
        with left:
            matrix = performance.confusion_matrices({"": prediction.scored}, classes)
            show.chart(matrix, "Confusion")
        with right:
            show.table(tables.validation(prediction), "Validation", export=prediction.metrics)
    if "group" in samples:
        patients = prediction.patients
        show.heading("By patient", "The commonest call of each patient's samples.")
        show.table(tables.calls(patients, classes), "Calls by patient", export=patients)
    show.heading("By sample")
    show.table(tables.calls(samples, classes), "Calls by sample", export=samples)
