"""The demos, each started by a link to its page with `?demo=`."""

from dataclasses import dataclass

import streamlit as st

from robustsvm.ui.controls import preset
from robustsvm.ui.session import workspace


@dataclass(frozen=True)
class Demo:
    title: str
    text: str
    dataset: str
    page: str
    slot: str


DEMOS = (
    Demo(
        "Raman spectra",
        "From simulated raw spectra to a verdict: deterministic against robust SVM.",
        "simulated-raman",
        "Robust SVM",
        "svm",
    ),
    Demo(
        "Gene selection",
        "Which genes mark a leukaemia, and do they survive contaminated data?",
        "bcell-all",
        "Robust logistic",
        "logistic",
    ),
    Demo(
        "Stress test",
        "What flipped labels and outliers do to each method, on simulated counts.",
        "simulated-counts",
        "Stress test",
        "stress",
    ),
)


def start_linked_demo() -> None:
    for demo in DEMOS:
        if st.query_params.get("demo") == demo.slot:
            preset("dataset", demo.dataset)
            preset("svm view", "On data")
            workspace().pressed.add(("Run", demo.slot))
            del st.query_params["demo"]  # or a reload would choose the dataset again
