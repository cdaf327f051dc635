from functools import partial

import streamlit as st

from robustsvm.ui.controls import switcher
from robustsvm.ui.page import page
from robustsvm.ui.prediction_view import calls_view, model_card, model_uploader, training_form
from robustsvm.ui.uploading import overrides, uploader

with page("Predict", "What does a model say about new samples, and how surely?") as space:
    st.header("1. The model", anchor=False)
    source = None
    if switcher("Model", ["Train a model", "Open a saved model"], "model from") == "Train a model":
        source = training_form()
    else:
        model_uploader()
    model = space.model
    if model is None:
        st.info("Train a model or open a saved one, then upload the new samples.")
        st.stop()
    model_card(model)

    st.header("2. New samples", anchor=False)
    upload = uploader("new", model.read)
    if upload.files:
        overrides(upload, "new")
        source = None if upload.problem else upload.source
    elif source and not st.toggle("No files at hand? Try the model on the dataset above"):
        source = None

    if source:
        key = "prediction", model, source.digest
        with st.spinner("Predicting…"):
            prediction = space.views.once(key, partial(model.predict, source.data))
        st.header("3. The calls", anchor=False)
        calls_view(prediction)
