"""The controls of the spectral chain, each step beside the place for its figure."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from pydantic import ValidationError
from streamlit.delta_generator import DeltaGenerator

from robustsvm.errors import InputError
from robustsvm.preprocess.settings import MOST_POINTS, PUBLISHED_SPECTRA, SpectraSettings
from robustsvm.ui.controls import choice, preset, recall, remembered

# A control is a label with a switch (None), a mapping of choices, or (lowest, highest, step).
Control = tuple[str, Mapping[Any, str] | tuple[Any, Any, Any] | None]
QUALITY = "Bad spectra"
STEPS: dict[str, dict[str, Control]] = {
    QUALITY: {
        "drop_bad": ("Drop bad spectra", None),
        "saturated_share": ("Saturated share", (0.005, 1.0, 0.01)),
        "zero_share": ("Share of zeros", (0.0, 1.0, 0.05)),
        "zeros": ("Zeros that count", {"dropouts": "Dropouts", "all": "All"}),
    },
    "Spike removal": {
        "spikes": (
            "Method",
            {"narrow": "Narrow spikes only", "whitaker-hayes": "Whitaker–Hayes", "off": "Off"},
        ),
        "spike_threshold": ("Threshold, noise SDs", (1.0, 100.0, 0.5)),
    },
    "Cropping and resampling": {
        "crop_from": ("From, cm⁻¹", (-1e5, 1e5, 50.0)),
        "crop_to": ("To, cm⁻¹", (-1e5, 1e5, 50.0)),
        "n_points": ("Points", (2, MOST_POINTS, 50)),
    },
    "Baseline removal": {
        "baseline": (
            "Method",
            {"imodpoly": "IModPoly", "modpoly": "ModPoly", "arpls": "arPLS", "off": "Off"},
        ),
        "baseline_degree": ("Degree", (0, 15, 1)),
        "baseline_tolerance": ("Tolerance", (1e-12, 0.1, 1e-3)),
        "baseline_stiffness": ("Stiffness of arPLS", (1.0, 1e12, 1e5)),
    },
    "Savitzky–Golay filter": {
        "smooth": ("Smooth", None),
        "smooth_window": ("Window, points", (3, 201, 2)),
        "smooth_degree": ("Degree", (1, 6, 1)),
        "smooth_derivative": ("Derivative", (0, 2, 1)),
    },
    "Normalisation": {
        "normalise": (
            "Method",
            {
                "snv": "Standard normal variate (SNV)",
                "vector": "Vector",
                "area": "Area",
                "off": "Off",
            },
        ),
    },
}
_ONLY_WITH: dict[str, tuple[str, tuple[Any, ...]]] = {
    **dict.fromkeys(["saturated_share", "zero_share", "zeros"], ("drop_bad", (True,))),
    "spike_threshold": ("spikes", ("narrow", "whitaker-hayes")),
    **dict.fromkeys(
        ["baseline_degree", "baseline_tolerance"], ("baseline", ("modpoly", "imodpoly"))
    ),
    "baseline_stiffness": ("baseline", ("arpls",)),
    **dict.fromkeys(["smooth_window", "smooth_degree", "smooth_derivative"], ("smooth", (True,))),
}


def setting_key(name: str, digest: str) -> str:
    """The key of the widget for a field of a dataset's preprocessing."""
    return f"{name} {digest}"


def preset_buttons(digest: str) -> None:
    def adopt(settings: SpectraSettings) -> None:
        for name, value in settings:
            preset(setting_key(name, digest), value)

    st.button("Default settings", on_click=adopt, args=(SpectraSettings(),))
    st.button(
        "Published settings",
        on_click=adopt,
        args=(PUBLISHED_SPECTRA,),
        help="Those of the Raman paper.",
    )


def spectra_form(digest: str) -> dict[str, DeltaGenerator]:
    places = {}
    for title, controls in STEPS.items():
        left, places[title] = st.container(border=True).columns([1, 2.8], gap="medium")
        with left:
            st.subheader(title, anchor=False)
            for name, control in controls.items():
                if _applies(name, digest):
                    _control(name, *control, digest)
    return places


def chosen_spectra(digest: str) -> SpectraSettings:
    names = [name for controls in STEPS.values() for name in controls if _applies(name, digest)]
    try:
        return SpectraSettings(**{name: _value(name, digest) for name in names})
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"A setting of the Preprocessing page cannot work. {reason}") from None


def _value(name: str, digest: str) -> Any:
    return recall(setting_key(name, digest), SpectraSettings.model_fields[name].default)


def _applies(name: str, digest: str) -> bool:
    return name not in _ONLY_WITH or _value(_ONLY_WITH[name][0], digest) in _ONLY_WITH[name][1]


def _control(name: str, label: str, shape: Any, digest: str) -> None:
    field = SpectraSettings.model_fields[name]
    common = {"key": setting_key(name, digest), "default": field.default, "help": field.description}
    if shape is None:
        remembered(st.toggle, label, **common)
    elif isinstance(shape, Mapping):
        choice(st.selectbox, label, shape, **common)
    else:
        lowest, highest, step = shape
        if field.default is None:
            common |= {"value": None, "placeholder": "Automatic"}
        shown_as = "%g" if isinstance(step, float) else None
        remembered(st.number_input, label, lowest, highest, step=step, format=shown_as, **common)
