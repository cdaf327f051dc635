"""Putting text, figures and tables on a page."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from robustsvm.figures.glossary import GLOSSARY
from robustsvm.study.export import to_csv
from robustsvm.ui.session import workspace

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_SHORTCODE = re.compile(r":(?=[\w+\-/]+:)")
_MOST_ROWS_SEEN = 13  # of a table more than twice as long


def as_text(text: str) -> str:
    """Markdown that shows exactly `text`, whatever markup a user's labels hold."""
    one_line = _SHORTCODE.sub(":\N{WORD JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(lambda match: "\\" + match.group(), one_line)


def heading(title: str, caption: str = "") -> None:
    with st.container(gap=None):
        st.subheader(as_text(title), anchor=False)
        if caption:
            st.caption(as_text(caption))


def chart(figure: go.Figure, name: str, key: str = "") -> None:
    image = {
        "format": workspace().widgets.get("image", "PNG").lower(),
        "filename": _file_name(name),
        "scale": 2,
    }
    buttons = [["toImage", "zoom2d", "pan2d", "resetScale2d"]]
    config = {"displaylogo": False, "modeBarButtons": buttons, "toImageButtonOptions": image}
    st.plotly_chart(figure, config=config, key=f"chart {key} {name}", alt=name)


def table(
    frame: pd.DataFrame,
    name: str,
    key: str = "",
    most_rows: int = _MOST_ROWS_SEEN,
    export: pd.DataFrame | None = None,
) -> None:
    """The CSV button saves the table as shown, or `export` in its place."""
    helps = {
        name: st.column_config.Column(help=GLOSSARY.get(name), alignment="left") for name in frame
    }
    height: Any = "content" if len(frame) <= 2 * most_rows else 35 * (most_rows + 1)
    st.dataframe(frame, hide_index=True, column_config=helps, height=height)
    download(
        "CSV",
        lambda: to_csv(frame if export is None else export),
        f"{_file_name(name)}.csv",
        key=key,
        type="tertiary",
        size="small",
    )


def content(shown: go.Figure | pd.DataFrame, name: str, key: str = "") -> None:
    if isinstance(shown, pd.DataFrame):
        table(shown, name, key)
    else:
        chart(shown, name, key)


def download(
    label: str, build: Callable[[], bytes | str], name: str, key: str = "", **more: Any
) -> None:
    """The file is only built when the button is pressed."""
    st.download_button(
        label,
        build,
        name,
        key=f"download {key} {name}",
        on_click="ignore",
        icon=":material/download:",
        **more,
    )


def _file_name(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")
