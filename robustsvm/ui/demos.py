"""The demos, each started by a link to its page with `?demo=`."""

from dataclasses import dataclass

import streamlit as st

from robustsvm.ui.controls import preset, recall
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
    """Once on arrival. The address keeps `?demo=`, since removing it would trap the Back button."""
    slot = st.query_params.get("demo")
    before = st.session_state.get("demo", recall("demo", None))  # this tab's, or before a reload
    for demo in DEMOS:
        if demo.slot == slot != before:
            preset("dataset", demo.dataset)
            preset("svm view", "On data")
            workspace().pressed.add(("Run", slot))
    st.session_state["demo"] = slot
    preset("demo", slot)
