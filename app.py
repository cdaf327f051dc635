import streamlit as st

from robustsvm.ui.demos import DEMOS
from robustsvm.ui.home import demo_card, live_comparison
from robustsvm.ui.page import link, page

with page(
    "Home",
    "Compare robust and ordinary classifiers on Raman spectra or gene expression, on patients "
    "that the models never saw. When robustness does not help, it says so.",
    title="Does a robust model help on your data?",
):
    for place, demo in zip(st.columns(len(DEMOS)), DEMOS, strict=True):
        with place.container(border=True, height="stretch", gap="xsmall"):
            demo_card(demo)
    link("Data", "Or upload your own files")
    live_comparison()
