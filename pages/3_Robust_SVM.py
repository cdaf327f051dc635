import streamlit as st

from robustsvm.study.methods import SVM_COMPARISON
from robustsvm.study.spec import Study
from robustsvm.ui import study_form
from robustsvm.ui.controls import switcher
from robustsvm.ui.datasets import data_and_task
from robustsvm.ui.page import page
from robustsvm.ui.result_view import result_view
from robustsvm.ui.running import current_run, run_button
from robustsvm.ui.svm_views import every_task_button, playground_view, task_by_kernel

with page(
    "Robust SVM",
    "A robust support vector machine allows for every sample being measured a little wrong. "
    "Does that beat taking the samples as they are?",
):
    if switcher("View", ["On data", "Playground"], "svm view") == "Playground":
        playground_view()
        st.stop()

    source, (positive, negative) = data_and_task()
    left, right = st.columns([2.34, 1])
    with left:
        methods = study_form.methods("svm", SVM_COMPARISON)
    with right:
        kernels = study_form.kernels("svm")
    with st.expander("Advanced"):
        advanced = (
            study_form.folds("svm", source)
            | study_form.svm_tuning("svm")
            | study_form.replicates(source)
            | study_form.decisions("svm")
            | study_form.checks("svm")
        )
    study = Study(
        positive=positive,
        negative=negative,
        method=methods,
        kernel=kernels,
        rho_curve=True,
        **advanced,
    )
    with st.container(horizontal=True):
        run_button("svm", study, source)
        every_task_button("svm", study, source)

    if run := current_run("svm", study, source):
        result_view(run, "svm")
        task_by_kernel(study, source)
