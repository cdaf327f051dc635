"""The parts of the Robust SVM page beyond a single result."""

from itertools import combinations

import streamlit as st

from robustsvm.figures import tables
from robustsvm.figures.glossary import GLOSSARY
from robustsvm.figures.playground import playground, toy_points
from robustsvm.study.spec import Study
from robustsvm.ui import show
from robustsvm.ui.controls import choice, remembered
from robustsvm.ui.running import start_button, start_studies
from robustsvm.ui.session import workspace
from robustsvm.ui.study_form import KERNEL_HELP, KERNELS, NORM_HELP, NORMS
from robustsvm.ui.workspace import Source

_MOST_CLASSES = 4  # every pair of more would push results out of the workspace


def every_task_button(slot: str, study: Study, source: Source) -> None:
    labels = source.data.classes
    hint = "Every pair of classes, and all of them together, with these settings."
    if 2 < len(labels) <= _MOST_CLASSES and start_button("Run every task", slot, help=hint):
        sides = [*combinations(labels, 2), ((), ())]
        own = {frozenset(study.positive), frozenset(study.negative)}
        others = [study.replace(positive=first, negative=second) for first, second in sides]
        others = [s for s in others if {frozenset(s.positive), frozenset(s.negative)} != own]
        start_studies(workspace(), slot, [study, *others], source)


def task_by_kernel(study: Study, source: Source) -> None:
    """This visitor's results on this data that differ only in task, kernels or methods."""

    def design(other: Study) -> Study:
        return other.replace(positive=(), negative=(), kernel=(), method=("svm",)).resolved(
            source.data.kind
        )

    results = [
        run.result for run in workspace().runs.values() if run.result.about.digest == source.digest
    ]
    results = [result for result in results if design(result.study) == design(study)]
    if len({tables.task_title(r) for r in results}) > 1 or any(
        len(r.study.kernel) > 1 for r in results
    ):
        show.heading(
            "Task by kernel",
            "Every run so far with these settings. The best cell, picked afterwards, flatters.",
        )
        metric = choice(
            st.selectbox,
            "Measure",
            tables.METRIC_TITLES,
            key="by kernel",
            default="group_accuracy",
            width=260,
        )
        show.table(tables.task_by_kernel(results, metric), "Task by kernel")


@st.fragment
def playground_view() -> None:
    left, right = st.columns([1, 2.4], gap="large")
    with left:
        kernel = choice(
            st.selectbox, "Kernel", KERNELS, key="toy kernel", default="gaussian", help=KERNEL_HELP
        )
        hint = "How far each sample may be from where it was measured. 0 is the deterministic SVM."
        eta = remembered(
            st.slider, "Uncertainty, η", 0.0, 0.4, step=0.01, key="toy eta", default=0.1, help=hint
        )
        costs = [0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
        nu = choice(
            st.select_slider,
            "Cost of an error, ν",
            costs,
            key="toy nu",
            default=3,
            help=GLOSSARY["ν"],
        )
        norm = choice(st.selectbox, "Uncertainty set", NORMS, key="toy norm", help=NORM_HELP)
        noise = remembered(
            st.slider, "Noise in the points", 0.1, 0.7, step=0.05, key="toy noise", default=0.5
        )
        classes = choice(st.segmented_control, "Classes", [2, 3], key="toy classes", required=True)
    figure, fit = playground(*toy_points(classes, noise), kernel, nu, eta, norm)
    with right:
        support = len(fit.expansion.support_vectors)
        if support:
            st.markdown(
                f"**{1 - fit.training_error:.0%} of these simulated points are called right, with "
                f"{support} support vectors.**"
            )
        else:
            st.markdown(
                "**No boundary is worth its cost, so the model calls one class.** Lower "
                "η or raise ν."
            )
        show.chart(figure, "Playground")
        st.caption("The shifted surfaces pass through each class's worst training error.")
