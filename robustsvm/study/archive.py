"""The container of saved results and models: a zip of JSON, arrays and tables, with no pickle."""

import io
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from robustsvm.errors import InputError

FORMAT = 1
MAX_UNPACKED_BYTES = 2 * 2**30
Source = str | Path | BinaryIO
_MANIFEST = "manifest.json"


def pack(kind: str, manifest: Mapping[str, Any], members: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        head = {"kind": f"robustsvm {kind}", "format": FORMAT, **manifest}
        archive.writestr(_MANIFEST, json.dumps(head, indent=1))
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@contextmanager
def unpack(source: Source, kind: str) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """The manifest and the open archive. Any failure to read it becomes one plain message."""
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"This {kind} file unpacks to more than the limit of 2 GB.")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["kind"] != f"robustsvm {kind}":
                raise InputError(f"This file holds a {manifest['kind']}, not a {kind}.")
            if manifest["format"] > FORMAT:
                raise InputError(f"This {kind} was saved by a newer robustsvm. Upgrade to open it.")
            yield manifest, archive
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # zip, JSON, npy and Parquet readers each have errors of their own
        raise InputError(f"This file is damaged, or is not a robustsvm {kind}.") from error


def require_writable(folder: Path) -> None:
    """Fail before a long run, not after it."""
    nearest = next(
        path for path in (folder.absolute(), *folder.absolute().parents) if path.exists()
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to {folder}: {nearest} is not a writable folder.")


def write_atomically(path: str | Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever interrupts the write."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
