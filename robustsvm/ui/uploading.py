"""Uploading files, and overriding what the reader decided."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import read
from robustsvm.errors import AmbiguousInputError, InputError
from robustsvm.ui.controls import preset
from robustsvm.ui.datasets import UPLOAD
from robustsvm.ui.session import workspace
from robustsvm.ui.show import as_text
from robustsvm.ui.workspace import WORKSPACES, Source, Upload, UploadedFile

_KINDS = {
    "spectra": "Spectra",
    "counts": "Raw counts",
    "expression": "Normalised expression",
    "table": "Plain table",
}
_LAYOUTS = {"rows": "Samples in rows", "columns": "Samples in columns", "long": "One long table"}
_ROLES = {
    "label": ("Label column", "The class to predict."),
    "group": (
        "Patient column",
        "One patient's samples are never split between training and testing.",
    ),
    "batch": ("Batch column", "The instrument, day or site. It is checked against the class."),
}
_MOST_FEATURES_OFFERED = 200


def uploader(slot: str, reader: Callable[..., Dataset] = read) -> Upload:
    """The upload boxes. Files are read as soon as they, or an option, change."""
    upload = workspace().uploads.setdefault(slot, Upload())
    left, right = st.columns([1.6, 1])
    folder = st.session_state.get(f"{slot} folder", False)
    left.file_uploader(
        "Data files",
        accept_multiple_files="directory" if folder else True,
        key=f"{slot} files {upload.generation}",
        on_change=_take_files,
        args=(slot,),
        help=(
            "CSV, TSV, TXT, XLSX, SPC, WDF or JCAMP-DX, also gzipped or zipped. They stay in the "
            "server's memory."
        ),
    )
    right.file_uploader(
        "Sample sheet (optional)",
        key=f"{slot} sheet {upload.generation}",
        on_change=_take_sheet,
        args=(slot,),
        help="A table of sample IDs with their labels, patients or batches.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Choose a whole folder", key=f"{slot} folder")
        if upload.files:
            names = [file.name for file in [*upload.files, upload.sheet] if file]
            st.caption(
                as_text(
                    "In use: "
                    f"{', '.join(names[:3])}{f' and {len(names) - 3} more' * (len(names) > 3)}"
                )
            )
            st.button(
                "Forget these files",
                on_click=_forget,
                args=(slot,),
                type="tertiary",
            )
    read_if_changed(slot, reader)
    if upload.problem:
        _explain(upload, slot)
    return upload


def read_if_changed(slot: str, reader: Callable[..., Dataset] = read) -> None:
    upload = workspace().uploads.get(slot)
    if upload and upload.files and upload.read_edition != upload.edition:
        with st.spinner("Reading…"):
            _read(upload, slot, reader)


def overrides(upload: Upload, slot: str) -> None:
    decided = upload.source.data.decisions if upload.source and not upload.problem else {}
    columns = {"": "None"} | {name: name for name in upload.columns}
    for place, (option, (label, hint)) in zip(st.columns(3), _ROLES.items(), strict=True):
        with place:
            _select(upload, slot, option, label, columns, decided.get(option), hint)
    with st.expander("More ways to read it"):
        first, second, third = st.columns(3)
        with first:
            hint = "It decides the preprocessing."
            _select(upload, slot, "kind", "Kind of data", _KINDS, decided.get("kind"), hint)
            _many(upload, slot, "ignore", "Columns to ignore")
        with second:
            _select(upload, slot, "orientation", "Layout", _LAYOUTS, decided.get("orientation"))
            _many(upload, slot, "keep", "Columns to keep as features")
        with third:
            _select(upload, slot, "decimal", "Decimal mark", {".": "Point", ",": "Comma"}, None)
            _text(upload, slot, "name_pattern", "Fields in file names", "{label}/{patient}_*")


def _forget(slot: str) -> None:
    uploads = workspace().uploads
    uploads[slot] = Upload(generation=uploads[slot].generation + 1)


def _take_files(slot: str) -> None:
    upload = workspace().uploads.setdefault(slot, Upload())
    if files := st.session_state.get(f"{slot} files {upload.generation}"):
        upload.files = [UploadedFile(file.name, file.getvalue()) for file in files]
        upload.options, upload.columns = {}, []
        _take_sheet(slot)


def _take_sheet(slot: str) -> None:
    upload = workspace().uploads.setdefault(slot, Upload())
    sheet = st.session_state.get(f"{slot} sheet {upload.generation}")
    upload.sheet = sheet and UploadedFile(sheet.name, sheet.getvalue())
    upload.edition += 1


def _read(upload: Upload, slot: str, reader: Callable[..., Dataset]) -> None:
    sheet = upload.sheet.open() if upload.sheet else None
    streams = [file.open() for file in upload.files]
    try:
        data = reader(*streams, metadata=sheet, **upload.options)
    except AmbiguousInputError as question:
        upload.problem = str(question), question.option, question.choices
    except InputError as error:
        upload.problem = str(error), "", ()
    except Exception:  # left pending, these files would stop every page
        logging.getLogger(__name__).exception("Reading an upload failed")
        upload.problem = "The files could not be read. The server's log has the details.", "", ()
    else:
        upload.source, upload.problem = Source(data, data.digest, _arguments(upload)), None
        features = (
            [] if data.kind == "spectra" else data.feature_names[:_MOST_FEATURES_OFFERED].tolist()
        )
        upload.columns = list(dict.fromkeys([*upload.columns, *data.annotations, *features]))
        if slot == "data":
            preset("dataset", UPLOAD)
    upload.read_edition = upload.edition
    WORKSPACES.trim()


def _arguments(upload: Upload) -> tuple[str, ...]:
    arguments = list(dict.fromkeys(file.name.split("/")[0] for file in upload.files))
    options = upload.options | ({"metadata": upload.sheet.name} if upload.sheet else {})
    for option, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            arguments += [f"--{option.replace('_', '-')}", value]
    return tuple(arguments)


def _explain(upload: Upload, slot: str) -> None:
    assert upload.problem
    message, option, choices = upload.problem
    (st.warning if option else st.error)(as_text(message))
    if choices:
        _select(
            upload,
            f"{slot} question",
            option,
            "Your answer",
            dict(zip(choices, choices, strict=True)),
            None,
        )
    elif option:
        _text(upload, f"{slot} question", option, "Your answer", "")


def _bound(upload: Upload, slot: str, option: str) -> dict[str, Any]:
    """Widget arguments that store a change as an option of `read`."""
    key = f"{slot} {option} {upload.edition}"

    def store(empty: Sequence[Any]) -> None:
        upload.options[option] = st.session_state[key]
        if upload.options[option] in empty:
            del upload.options[option]
        upload.edition += 1

    return {
        "key": key,
        "on_change": store,
        "args": ((None, []) if option in _ROLES else (None, [], ""),),
    }


def _select(
    upload: Upload,
    slot: str,
    option: str,
    label: str,
    titles: Mapping[str, str],
    decided: str | None,
    hint: str | None = None,
) -> None:
    value, values = upload.options.get(option, decided), list(titles)
    index = values.index(value) if value in values else None
    st.selectbox(
        label,
        values,
        index,
        titles.__getitem__,
        placeholder="Automatic",
        help=hint,
        **_bound(upload, slot, option),
    )


def _many(upload: Upload, slot: str, option: str, label: str) -> None:
    chosen = upload.options.get(option, [])
    names = list(dict.fromkeys([*chosen, *upload.columns]))
    st.multiselect(
        label,
        names,
        chosen,
        accept_new_options=True,
        placeholder="Choose or type a name",
        **_bound(upload, slot, option),
    )


def _text(upload: Upload, slot: str, option: str, label: str, example: str) -> None:
    st.text_input(
        label, upload.options.get(option, ""), placeholder=example, **_bound(upload, slot, option)
    )
