"""The Home page's own comparison, and its demo cards."""

from threading import Lock

import streamlit as st

from robustsvm.figures import performance
from robustsvm.study.spec import Study
from robustsvm.study.warm_up import compile_solvers
from robustsvm.ui import show
from robustsvm.ui.datasets import catalog_source
from robustsvm.ui.demos import Demo
from robustsvm.ui.page import PAGES
from robustsvm.ui.result_view import verdict
from robustsvm.ui.running import follow, start_studies
from robustsvm.ui.workspace import Workspace

_DATASET = "breast-cancer"
# The baselines need no compiling, so a very first start has something to show at once.
_STUDIES = {
    "baselines": Study(method=("lda", "pls-da")),
    "all": Study(method=("svm", "robust-svm", "lda", "pls-da")),
}
_SHARED = Workspace()  # public data only, computed once for all visitors
_STARTING = Lock()


def demo_card(demo: Demo) -> None:
    st.subheader(demo.title, anchor=False)
    st.caption(demo.text)
    st.space("stretch")
    # Not st.switch_page: a progress tick that crosses it leaves the browser on a blank page.
    st.page_link(
        PAGES[demo.page][0],
        label="**:primary[Run the demo]**",
        icon=":material/play_arrow:",
        query_params={"demo": demo.slot},
    )


def live_comparison() -> None:
    show.heading(
        "A comparison, computed on this machine",
        "569 breast biopsies, called malignant or benign by models that never saw them.",
    )
    with _STARTING:
        if not _SHARED.jobs:
            for slot, study in _STUDIES.items():
                start_studies(_SHARED, slot, [study], catalog_source(_DATASET))
            _SHARED.start("solvers", "Compiling", lambda _: compile_solvers())
    shown = dict(_SHARED.shown)  # the jobs may add to it meanwhile
    if missing := [slot for slot in _STUDIES if slot not in shown]:
        job = _SHARED.jobs[missing[0]]
        follow(job, missing[0], cancellable=False, awaited=job.state != "failed")
    if shown:
        result = list(shown.values())[-1][1].result
        if missing:
            st.caption("The baselines are in. The robust SVM joins them once its solver is ready.")
        verdict(result)
        show.chart(performance.accuracy(result), "Accuracy", "home")
        st.caption(f"Data: {result.about.credit}")
