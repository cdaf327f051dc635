"""What every page starts with. Each page calls it, so each works as the first one opened."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from robustsvm.errors import InputError
from robustsvm.ui.controls import choice
from robustsvm.ui.demos import start_linked_demo
from robustsvm.ui.server import has_sign_in
from robustsvm.ui.session import leave_cookie, require_sign_in, workspace
from robustsvm.ui.show import as_text
from robustsvm.ui.uploading import read_if_changed
from robustsvm.ui.workspace import Workspace

PAGES = {
    "Home": ("app.py", "home"),
    "Data": ("pages/1_Data.py", "table"),
    "Preprocessing": ("pages/2_Preprocessing.py", "tune"),
    "Robust SVM": ("pages/3_Robust_SVM.py", "scatter_plot"),
    "Robust logistic": ("pages/4_Robust_logistic.py", "genetics"),
    "Stress test": ("pages/5_Stress_test.py", "thunderstorm"),
    "Predict": ("pages/6_Predict.py", "labs"),
    "Results": ("pages/7_Results.py", "folder_open"),
    "Papers": ("pages/8_Papers.py", "menu_book"),
}
# Streamlit's own margins leave too little room for a table on a laptop.
_MARGINS = "<style>.stMainBlockContainer {padding-inline: clamp(1rem, 3vw, 5rem)}</style>"


@contextmanager
def page(name: str, question: str, title: str | None = None) -> Iterator[Workspace]:
    """The frame of a page. Bad input inside it ends the page with a plain message."""
    st.set_page_config(f"{name} · robustsvm", "🔬", layout="wide", initial_sidebar_state=210)
    st.html(_MARGINS)
    require_sign_in()
    start_linked_demo()
    with st.sidebar:
        st.header("robustsvm", anchor=False)
        for other in PAGES:
            link(other)
        st.space("small")
        hint = "The camera button of each figure saves it in this format."
        choice(
            st.segmented_control,
            "Save figures as",
            ["PNG", "SVG"],
            key="image",
            required=True,
            help=hint,
        )
        if has_sign_in():
            st.button("Sign out", on_click=st.logout)
        leave_cookie()
    with st.container(gap=None):
        st.title(title or name, anchor=False)
        st.caption(question)
    read_if_changed("data")  # the Data page may have been left before it got that far
    try:
        yield workspace()
    except InputError as error:
        st.error(as_text(str(error)))


def link(name: str, label: str | None = None) -> None:
    script, icon = PAGES[name]
    st.page_link(script, label=label or name, icon=f":material/{icon}:")
