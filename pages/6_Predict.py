from functools import partial

import pandas as pd
import streamlit as st

from robustsvm.figures import performance, tables
from robustsvm.study.methods import METHODS
from robustsvm.study.model import Model, train
from robustsvm.study.spec import Study
from robustsvm.ui import show, study_form
from robustsvm.ui.controls import choice
from robustsvm.ui.datasets import data_and_task
from robustsvm.ui.page import page
from robustsvm.ui.running import watch
from robustsvm.ui.uploading import overrides, uploader

with page("Predict", "What does a model say about new samples, and how surely?") as space:
    st.header("1. The model", anchor=False)
    source, (positive, negative) = data_and_task()
    first, second, third = st.columns([1.3, 1, 1])
    with first:
        usual = "ad-dpd-lasso" if source.data.kind in ("counts", "expression") else "robust-svm"
        method = choice(
            st.selectbox, "Method", study_form.METHOD_TITLES, key=f"model {usual}", default=usual
        )
    with second:
        kernels = {"": "Chosen by tuning"} | study_form.KERNELS
        kernel = choice(
            st.selectbox,
            "Kernel",
            kernels,
            key="model kernel",
            help=study_form.KERNEL_HELP,
            disabled=METHODS[method].family != "kernel",
        )
    with third:
        alpha = choice(
            st.selectbox,
            "Robustness, α",
            study_form.ALPHAS,
            key="model alpha",
            default=0.5,
            help=tables.GLOSSARY["α"],
            disabled="dpd" not in method,
        )
    with st.expander("Advanced"):
        advanced = study_form.decisions("model") | study_form.replicates(source)
    study = Study(
        positive=positive,
        negative=negative,
        method=method,
        kernel=kernel or (),
        alpha=alpha,
        **advanced,
    )

    def train_model(_: object) -> None:
        space.model = train(study, source.data)

    with st.container(horizontal=True):
        if st.button("Train on all samples", type="primary", disabled=space.busy("train")):
            space.start("train", "Training", train_model)
        saved = st.popover("Or open a saved model").file_uploader("Model file")
    if saved and st.session_state.get("opened model") != saved.file_id:
        space.model = Model.open(saved)
        st.session_state["opened model"] = saved.file_id
    watch("train")
    if space.model is None:
        st.info("Train a model or open a saved one, then upload the new samples.")
        st.stop()

    model = space.model
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        tuned = tables.chosen_settings(pd.DataFrame([model.settings])).iloc[:1]
        details = "".join(f" {name}: {values.iloc[0]}." for name, values in tuned.items())
        origin = tables.data_title(model.about)
        st.markdown(
            show.as_text(
                f"{model.title}, trained on {origin} to tell "
                f"{' from '.join(model.task.classes[::-1])}.{details}"
            ),
            width="stretch",
        )
        show.download("Save the model", model.to_bytes, "model.rsmodel")

    st.header("2. New samples", anchor=False)
    upload = uploader("new", model.read)
    if upload.files:
        overrides(upload, "new")
    elif not st.toggle("No files at hand? Try the model on the dataset above"):
        st.stop()
    new = (upload.source if upload.files else source) if not upload.problem else None
    if new is None:
        st.stop()
    with st.spinner("Predicting…"):
        prediction = space.view(("prediction", model, new.digest), partial(model.predict, new.data))

    st.header("3. The calls", anchor=False)
    counts = prediction.samples["predicted"].value_counts()
    called = ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
    st.markdown(f"**{show.as_text(f'Of {len(new.data):,} samples, called: {called}.')}**")
    if prediction.notes:
        st.warning("\n\n".join(prediction.notes))
    if len(prediction.metrics):
        show.heading("Against their labels")
        left, right = st.columns(2, gap="medium")
        with left:
            show.chart(
                performance.confusion_matrices({"": prediction.scored}, prediction.classes),
                "Confusion",
            )
        with right:
            show.table(tables.validation(prediction), "Validation")
    if new.data.groups is not None:
        show.heading("By patient", "The commonest call of each patient's samples.")
        show.table(tables.calls(prediction.patients, prediction.classes), "Calls by patient")
    show.heading("By sample")
    show.table(tables.calls(prediction.samples, prediction.classes), "Calls by sample")
