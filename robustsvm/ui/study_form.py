"""The controls that the pages build a Study from. Each returns the fields that it sets."""

import math
from collections.abc import Sequence
from typing import Any

import streamlit as st

from robustsvm.figures.glossary import GLOSSARY
from robustsvm.figures.tables import sentence
from robustsvm.preprocess.settings import SpectraSettings
from robustsvm.study.cohort import batches_in
from robustsvm.study.methods import KERNEL_TITLES, METHODS, PAPER_ALPHAS
from robustsvm.study.spec import Contamination, Preprocessing
from robustsvm.study.training import SPECTRAL_COMPONENTS
from robustsvm.ui.controls import choice, recall, remembered, several
from robustsvm.ui.spectra_form import chosen_spectra, setting_key
from robustsvm.ui.workspace import Source

Fields = dict[str, Any]
METHOD_TITLES = {name: method.title for name, method in METHODS.items()}
KERNELS = {name: sentence(title) for name, title in KERNEL_TITLES.items()}
ALPHAS = {0.0: "0 (control)"} | {a: f"{a:g}" for a in PAPER_ALPHAS} | {"tune": "Tuned"}
NORMS = {2.0: "Sphere, ℓ2", 1.0: "Diamond, ℓ1", math.inf: "Box, ℓ∞"}
KERNEL_HELP = "The shape that the boundary between the classes can take."
NORM_HELP = (
    "The shape of the region in which each sample may truly lie. The model guards against the "
    "sphere around it, so a diamond acts as a sphere does."
)


def methods(slot: str, default: Sequence[str]) -> list[str]:
    hint = "Robust SVM and the DPD (density power divergence) methods are the robust ones."
    chosen = several(
        "Methods",
        METHOD_TITLES,
        key=f"{slot} methods",
        default=default,
        help=hint,
        placeholder="The usual ones",
    )
    return chosen or list(default)


def kernels(slot: str) -> list[str]:
    hint = f"{KERNEL_HELP} Each one chosen gets its own row."
    return several(
        "Kernels", KERNELS, key=f"{slot} kernels", placeholder="Chosen by tuning", help=hint
    )


def alphas(slot: str) -> list[float | str]:
    hint = f"{GLOSSARY['α']} 0 is maximum likelihood with the robust methods' preprocessing."
    return several(
        "Robustness, α", ALPHAS, key=f"{slot} alphas", default=[0.5], help=hint, placeholder="0.5"
    )


def preprocessing(source: Source) -> Preprocessing:
    """This dataset's settings, straight from their widgets: a page may be left half drawn."""
    spectra = chosen_spectra(source.digest)
    fields = {
        name: recall(setting_key(name, source.digest), default) for name, default in Preprocessing()
    }
    fields["spectra"] = None if spectra == SpectraSettings() else spectra
    if fields["components"] == usual_components(source):
        fields["components"] = "auto"
    return Preprocessing(**fields)


def usual_components(source: Source) -> int | str:
    return SPECTRAL_COMPONENTS if source.data.kind == "spectra" else "off"


def replicates(source: Source) -> Fields:
    """Settings for data with several samples a patient; the same on every page."""
    if source.data.groups is not None:
        left, right, _ = st.columns(3)
        with left:
            titles = {False: "Complete: every sample", True: "Averaged by patient"}
            hint = "Averaging removes noise, and leaves one row for each patient."
            key = setting_key("average", source.digest)
            choice(st.selectbox, "Data", titles, key=key, help=hint)
        with right:
            titles_of_scaling = {"auto": "Chosen by tuning", "on": "Always", "off": "Never"}
            hint = (
                "Shrinks the directions in which one patient's own samples differ. Baselines get "
                "the same choice."
            )
            key = setting_key("replicate_scaling", source.digest)
            choice(st.selectbox, "Replicate-noise scaling", titles_of_scaling, key=key, help=hint)
    return {"preprocessing": preprocessing(source)}


def folds(slot: str, source: Source, repeats: int = 1) -> Fields:
    designs: dict[int | str, str] = {n: f"{n} folds of patients" for n in (5, 3, 10)}
    designs["lopo"] = "Leave one patient out"
    if batches_in(source.data) is not None:
        designs["batch"] = "Hold out whole batches"
    if source.data.folds is not None:
        designs["predefined"] = "The dataset's own folds"
    first, second, third = st.columns(3)
    with first:
        hint = "Each fold is tested by a model that saw none of its patients."
        cv = choice(st.selectbox, "Folds", designs, key=f"{slot} cv", help=hint)
    fixed = cv in ("lopo", "predefined") and repeats == 1
    with second:
        hint = "Deal the folds again this many times. Repeats narrow the interval of a difference."
        count = remembered(
            st.number_input,
            "Repeats",
            1,
            20,
            key=f"{slot} repeats",
            default=repeats,
            help=hint,
            disabled=fixed,
        )
    with third:
        hint = "The same seed gives the same folds and the same result."
        seed = remembered(
            st.number_input, "Seed", 0, 10**6, key=f"{slot} seed", default=0, help=hint
        )
    return {"cv": cv, "repeats": 1 if fixed else count, "seed": seed}


def decisions(slot: str) -> Fields:
    first, second, third = st.columns(3)
    with first:
        titles = {"none": "Every sample alike", "balanced": "Every class alike"}
        hint = "Weighting the classes alike keeps a rare class from being ignored."
        weight = choice(st.selectbox, "Class weights", titles, key=f"{slot} weights", help=hint)
    with second:
        titles = {
            "": "Fewest errors",
            "sensitivity": "A wanted sensitivity",
            "specificity": "A wanted specificity",
        }
        hint = "Where the score turns into a positive call. It is chosen on training data only."
        aim = choice(st.selectbox, "Threshold", titles, key=f"{slot} aim", help=hint)
    with third:
        hint = GLOSSARY[sentence(aim or "sensitivity")]
        wanted = remembered(
            st.number_input,
            "Wanted rate, %",
            50,
            100,
            key=f"{slot} wanted",
            default=90,
            disabled=not aim,
            help=hint,
        )
    return {"class_weight": weight} | ({aim: wanted / 100} if aim else {})


def svm_tuning(slot: str) -> Fields:
    first, second, _ = st.columns(3)
    with first:
        titles = {"grid": "Grid", "bayes": "Bayesian search"}
        hint = "A grid tries fixed settings. A Bayesian search picks each from the scores so far."
        tuning = choice(st.selectbox, "Tuning", titles, key=f"{slot} tuning", help=hint)
    with second:
        shapes = {0: "As the protocol has it", **NORMS}
        hint = f"{NORM_HELP} A sphere when held out, and a box as published."
        norm = choice(st.selectbox, "Uncertainty set", shapes, key=f"{slot} norm", help=hint)
    return {"tuning": tuning, "norm": norm or None}


def penalty_rule(slot: str) -> Fields:
    titles = {"": "As the protocol has it", "cv": "Inner folds", "hgic": "HGIC"}
    hint = (
        f"{GLOSSARY['λ']} HGIC, the published information criterion, often selects nothing on "
        "small cohorts."
    )
    with st.columns(3)[0]:
        return {
            "lam": choice(
                st.selectbox, "Choice of the penalty, λ", titles, key=f"{slot} lam", help=hint
            )
            or None
        }


def contamination(slot: str) -> Contamination:
    first, second, third = st.columns(3)
    with first:
        hint = "Training patients whose telling features are moved towards the wrong class."
        leverage = remembered(
            st.slider, "Leverage points, %", 0, 30, key=f"{slot} leverage", default=5, help=hint
        )
    with second:
        hint = "Training patients who are given a wrong label."
        flips = remembered(
            st.slider, "Flipped labels, %", 0, 30, key=f"{slot} flips", default=5, help=hint
        )
    with third:
        hint = "How far a leverage point moves, in standard deviations."
        shift = remembered(
            st.slider, "Size of the move, SD", 1, 15, key=f"{slot} shift", default=5, help=hint
        )
    return Contamination(leverage=leverage / 100, flips=flips / 100, shift=shift)


def checks(slot: str) -> Fields:
    first, second, third = st.columns(3, vertical_alignment="bottom")
    with first:
        titles = {"held-out": "Held out", "published": "As published (flatters)"}
        hint = "The papers preprocess all samples at once, and tune or score on training data."
        protocol = choice(st.selectbox, "Protocol", titles, key=f"{slot} protocol", help=hint)
    with second:
        hint = (
            "Rerun everything this many times with the patients' labels shuffled. 99 can "
            "show p = 0.01."
        )
        permutations = remembered(
            st.number_input,
            "Permutations",
            0,
            999,
            key=f"{slot} permutations",
            default=0,
            help=hint,
        )
    with third:
        hint = "Also run with rows shuffled instead of patients, and under the published protocol."
        flattery = remembered(
            st.toggle, "Show what flatters", key=f"{slot} flattery", default=False, help=hint
        )
    return {"protocol": protocol, "permutations": permutations, "flattery": flattery}
