"""Choosing the dataset, and the task on it."""

from collections.abc import Sequence
from functools import cache

import streamlit as st

from robustsvm.data.catalog import CATALOG, load
from robustsvm.errors import InputError
from robustsvm.study.task import MAX_CLASSES, ordered_classes
from robustsvm.ui.controls import choice, several
from robustsvm.ui.running import start_button, watch
from robustsvm.ui.session import workspace
from robustsvm.ui.workspace import Source

UPLOAD = "upload"
Sides = tuple[Sequence[str], Sequence[str]]


@cache
def catalog_source(name: str) -> Source:
    """Public data, so one copy serves every visitor."""
    data = load(name)
    return Source(data, data.digest, (name,))


def pick_dataset(default: str = "simulated-raman") -> str:
    upload = workspace().uploads.get("data")
    own = {UPLOAD: f"Your upload: {upload.source.data.name}"} if upload and upload.source else {}
    titles = own | {name: entry.title for name, entry in CATALOG.items()}
    hint = "Public and simulated cohorts. Upload your own on the Data page."
    return choice(st.selectbox, "Dataset", titles, key="dataset", default=default, help=hint)


def source_of(name: str) -> Source | None:
    """The dataset; or, while it needs a download, the button for that and None."""
    if name == UPLOAD:
        return workspace().uploads["data"].source
    if CATALOG[name].is_available():
        with st.spinner("Loading…"):
            return catalog_source(name)

    def fetch(_: object) -> None:
        catalog_source(name)

    st.info(f"{CATALOG[name].description} It is fetched once from its authors' repository.")
    slot = f"download {name}"
    if start_button("Download", slot, icon=":material/download:"):
        workspace().start(slot, "Downloading", fetch)
    watch(slot)
    return None


def data_and_task(default: str = "simulated-raman") -> tuple[Source, Sides]:
    """The top row of a page that fits models. It ends the page if the data is not there yet."""
    first, *rest = st.columns([1.3, 1, 1])
    with first:
        name = pick_dataset(default)
    source = source_of(name) or st.stop()
    labels = ordered_classes(source.data.classes)
    if len(labels) < 2:
        raise InputError(
            "This dataset has fewer than two classes. Choose its label on the Data page."
        )
    if len(labels) > 10 * MAX_CLASSES:
        raise InputError(
            "This label looks like an ID or a measurement. Choose another on the Data page."
        )
    defaults: Sides = (labels[1:], labels[:1]) if len(labels) == 2 else ((), ())
    if name in CATALOG:
        defaults = CATALOG[name].positive, CATALOG[name].negative
    hint = (
        "Several labels on a side form one class. With both sides empty, all classes are compared."
    )
    with rest[0]:
        key = f"positive {source.digest}"
        positive = several(
            "Positive class",
            labels,
            key=key,
            default=defaults[0],
            help=hint,
            placeholder="All classes",
        )
    with rest[1]:
        others = [label for label in labels if label not in positive]
        negative = several(
            "Negative class",
            others,
            key=f"negative {source.digest}",
            default=[label for label in defaults[1] if label in others],
            placeholder="All the others" if positive else "All classes",
        )
    return source, (positive, negative)
