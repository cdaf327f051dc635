import streamlit as st

from robustsvm.study.methods import LOGISTIC_COMPARISON, PAPER_ALPHAS, PAPER_METHODS
from robustsvm.study.spec import Study
from robustsvm.ui import study_form
from robustsvm.ui.controls import preset, remembered
from robustsvm.ui.datasets import data_and_task
from robustsvm.ui.page import page
from robustsvm.ui.result_view import result_view
from robustsvm.ui.running import current_run, run_button


def choose_the_papers_methods() -> None:
    preset("logistic methods", list(PAPER_METHODS))
    preset("logistic alphas", list(PAPER_ALPHAS))


with page(
    "Robust logistic",
    "Density power divergence (DPD) discounts samples that do not fit. Does it select better "
    "genes than maximum likelihood, and which labels does it doubt?",
):
    source, (positive, negative) = data_and_task("bcell-all")
    left, right = st.columns([2.34, 1])
    with left:
        methods = study_form.methods("logistic", LOGISTIC_COMPARISON)
    with right:
        alphas = study_form.alphas("logistic")
    with st.expander("Advanced"):
        contaminate = remembered(
            st.toggle,
            "Also train on contaminated data",
            key="logistic contaminate",
            default=True,
            help="The test samples always stay clean.",
        )
        advanced = (
            {"contamination": study_form.contamination("logistic") if contaminate else None}
            | study_form.folds("logistic", source)
            | study_form.penalty_rule("logistic")
            | study_form.replicates(source)
            | study_form.decisions("logistic")
            | study_form.checks("logistic")
        )
    study = Study(positive=positive, negative=negative, method=methods, alpha=alphas, **advanced)
    with st.container(horizontal=True):
        run_button("logistic", study, source)
        st.button("Choose the paper's 13 methods", on_click=choose_the_papers_methods)

    if run := current_run("logistic", study, source):
        result_view(run, "logistic")
