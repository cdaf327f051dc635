import streamlit as st

from robustsvm.study.spec import Stress, Study
from robustsvm.study.stress import DAMAGE
from robustsvm.ui import study_form
from robustsvm.ui.controls import choice, remembered, several
from robustsvm.ui.datasets import data_and_task
from robustsvm.ui.page import page
from robustsvm.ui.result_view import result_view
from robustsvm.ui.running import current_run, run_button

with page("Stress test", "What happens to each method as the data gets worse?"):
    source, (positive, negative) = data_and_task()
    kind = source.data.kind
    first, second, third = st.columns([1.3, 1, 1])
    with first:
        methods = study_form.methods(f"stress {kind}", Study().resolved(kind).method)
    with second:
        target = choice(
            st.selectbox,
            "Damage",
            {"training": "The training data", "new": "The new samples"},
            key=f"stress target {kind}",
            default="new" if kind == "spectra" else "training",
            help=(
                "Damage to the training data means tuning again at every level, which takes longer."
            ),
        )
    with third:
        possible = {
            name: damage.title
            for name, damage in DAMAGE.items()
            if (kind == "spectra" or not damage.spoil) and (target == "training" or name != "flips")
        }
        usual: list = ["noise", "drift", "shift"] if kind == "spectra" else list(possible)[:2]
        kinds = several(
            "With",
            possible,
            key=f"stress kinds {kind} {target}",
            default=usual,
            placeholder="The usual kinds",
            help="A leverage point is a sample whose telling features point to the wrong class.",
        )
    with st.expander("Advanced"):
        first, second, _ = st.columns(3)
        with first:
            steps = remembered(st.slider, "Levels", 1, 8, key="stress steps", default=3)
        with second:
            strength = remembered(
                st.slider,
                "Strength, %",
                10,
                150,
                step=10,
                key="stress strength",
                default=100,
                help="Scales every level.",
            )
        advanced = study_form.folds("stress", source, repeats=2) | study_form.replicates(source)
        left, right = st.columns(2)
        with left:
            kernels = study_form.kernels("stress")
        with right:
            alphas = study_form.alphas("stress")
    stress = Stress(
        kinds=tuple(kinds or usual), target=target, steps=steps, strength=strength / 100
    )
    study = Study(
        positive=positive,
        negative=negative,
        method=methods,
        kernel=kernels,
        alpha=alphas,
        stress=stress,
        **advanced,
    )
    run_button("stress", study, source)

    if run := current_run("stress", study, source):
        result_view(run, "stress")
