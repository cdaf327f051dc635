"""The Home page's own comparison, and its demos."""

from dataclasses import dataclass

import streamlit as st

from robustsvm.figures import performance
from robustsvm.study.spec import Study
from robustsvm.ui import show
from robustsvm.ui.controls import preset
from robustsvm.ui.datasets import catalog_source
from robustsvm.ui.page import PAGES
from robustsvm.ui.result_view import verdict
from robustsvm.ui.running import start_studies, watch
from robustsvm.ui.workspace import Workspace

_SLOT = "home"
_DATASET = "breast-cancer"
_STUDY = Study(method=("svm", "robust-svm", "svc"))
_SHARED = Workspace()  # public data only, computed once for all visitors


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


def demo_card(demo: Demo) -> None:
    st.subheader(demo.title, anchor=False)
    st.caption(demo.text)
    st.space("stretch")
    if st.button("Run the demo", key=f"demo {demo.slot}", icon=":material/play_arrow:"):
        preset("dataset", demo.dataset)
        st.session_state["run at once"] = demo.slot
        st.switch_page(PAGES[demo.page][0])


def live_comparison() -> None:
    show.heading(
        "A comparison, computed on this machine",
        "569 breast biopsies, called malignant or benign by models that never saw them.",
    )
    if _SLOT not in _SHARED.jobs:
        start_studies(_SHARED, _SLOT, [_STUDY], catalog_source(_DATASET))
    watch(_SLOT, _SHARED)
    if _SLOT in _SHARED.shown:
        result = _SHARED.shown[_SLOT][1].result
        verdict(result)
        show.chart(performance.accuracy(result), "Accuracy", _SLOT)
        st.caption(f"Data: {result.about.credit}")
