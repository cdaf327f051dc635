"""Paths, folders, uploads and archives, as files in memory. Nothing is written to disk."""

import gzip
import io
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from charset_normalizer import from_bytes

from robustsvm.cancel import checkpoint
from robustsvm.data.reading.limits import MAX_NESTING, Budget
from robustsvm.data.reading.wording import counted, listed
from robustsvm.errors import InputError

Source = str | os.PathLike[str] | IO[bytes]
EXTENSIONS = (
    *("csv", "tsv", "txt", "tab", "dat", "asc", "prn", "dpt", "xy", "counts", "count", "htseq"),
    *("sf", "results", "xlsx", "xlsm", "xls", "spc", "wdf", "jdx", "dx", "jcamp"),
    *("gz", "tgz", "tar", "zip"),
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")
_DOCUMENT = re.compile(r"(^|/)(read_?me|licen[cs]e|notes?\.)[^/]*$", re.IGNORECASE)
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_DAMAGED = (zipfile.BadZipFile, gzip.BadGzipFile, tarfile.TarError, zlib.error, EOFError)


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    content: bytes

    def text(self) -> str:
        # The library scores text as prose and so misjudges tables: give it little to score.
        decoded = from_bytes(
            self.content, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS
        ).best()
        text = "" if decoded is None else str(decoded)
        if decoded is None or 100 * len(_CONTROL.findall(text[:10_000])) > len(text[:10_000]) * 3:
            raise InputError(
                "This is a binary file, or text in an unusual encoding. "
                "Save it as CSV (UTF-8) or XLSX."
            )
        return text


def source_name(source: Source) -> str:
    given = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "data")
    return str(given).replace("\\", "/")


def gather(sources: Sequence[Source], budget: Budget, notes: list[str]) -> list[File]:
    """Every data file in `sources`, unpacked. Those of a folder or archive are in name order."""
    files: list[File] = []
    skipped: list[str] = []
    for source in sources:
        try:
            for file in _stored(source, budget, skipped):
                files += _unpacked(file, budget, skipped, depth=0)
        except _DAMAGED as error:
            raise InputError(
                f"{Path(source_name(source)).name} is a damaged or truncated archive. "
                "Copy or download it again."
            ) from error
        except OSError as error:
            reason = error.strerror or error
            raise InputError(f"{source_name(source)} cannot be opened: {reason}.") from error
    if skipped:
        notes.append(f"Skipped {counted(len(skipped), 'file')} of other kinds: {listed(skipped)}.")
    if not files:
        raise InputError(f"No data files were found. Their names end in {', '.join(EXTENSIONS)}.")
    return files


def _stored(source: Source, budget: Budget, skipped: list[str]) -> Iterator[File]:
    if not isinstance(source, str | os.PathLike):
        budget.add_files(1)
        budget.add_stored(source.seek(0, io.SEEK_END))
        source.seek(0)
        yield File(PurePosixPath(source_name(source)), source.read())
        return
    root = Path(source).expanduser().absolute()
    paths = []
    for path in root.rglob("*") if root.is_dir() else [root]:
        budget.add_files(not path.is_dir())
        if path == root or (path.is_file() and _wanted(path.relative_to(root).as_posix(), skipped)):
            budget.add_stored(path.stat().st_size)
            paths.append(path)
    for path in sorted(paths):
        yield File(PurePosixPath(path.as_posix()), path.read_bytes())


def _wanted(name: str, skipped: list[str]) -> bool:
    """Whether a member of a folder or an archive is data."""
    if _SYSTEM_FILE.search(name):
        return False
    if name.rpartition(".")[2].lower() in EXTENSIONS and not _DOCUMENT.search(name):
        return True
    skipped.append(name)
    return False


def _unpacked(file: File, budget: Budget, skipped: list[str], depth: int) -> Iterator[File]:
    checkpoint()
    if depth > MAX_NESTING:
        raise InputError(f"{file.path.name} is inside more than {MAX_NESTING} archives.")
    if file.content.startswith(b"\x1f\x8b"):
        members = [_gunzipped(file, budget)]
    elif file.content[257:263] in (b"ustar\0", b"ustar "):
        members = _untarred(file, budget, skipped)
    elif file.content.startswith((b"PK\3\4", b"PK\5\6")):
        members = _unzipped(file, budget, skipped)
    else:
        members = [file]
    for member in sorted(members, key=lambda member: member.path):
        yield from [file] if member is file else _unpacked(member, budget, skipped, depth + 1)


def _gunzipped(file: File, budget: Budget) -> File:
    chunks = []
    with gzip.open(io.BytesIO(file.content)) as stream:
        while chunk := stream.read(1 << 24):
            checkpoint()
            budget.add_unpacked(len(chunk))
            chunks.append(chunk)
    return File(PurePosixPath(str(file.path).removesuffix(".gz")), b"".join(chunks))


def _untarred(file: File, budget: Budget, skipped: list[str]) -> list[File]:
    members = []
    with tarfile.open(fileobj=io.BytesIO(file.content)) as archive:
        for entry in archive:
            budget.add_files(1)
            if entry.isfile() and _wanted(entry.name, skipped):
                # Stored bytes are counted already; the holes of a sparse member are not.
                budget.add_unpacked(entry.size if entry.issparse() else 0)
                if stream := archive.extractfile(entry):
                    members.append(File(file.path / entry.name.lstrip("/"), stream.read()))
    return members


def _unzipped(file: File, budget: Budget, skipped: list[str]) -> list[File]:
    """The members of a zip archive. A workbook, which is one too, stays whole."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            budget.add_unpacked(sum(entry.file_size for entry in entries))
            if "xl/workbook.xml" in archive.namelist():
                return [file]
            budget.add_files(len(entries))
            return [
                # Reading no more than the declared size keeps a false declaration harmless.
                File(file.path / name.lstrip("/"), archive.open(entry).read(entry.file_size))
                for entry in entries
                if _wanted(name := entry.filename.replace("\\", "/"), skipped)
            ]
    except InputError:
        raise
    except (RuntimeError, ValueError) as error:
        raise InputError(
            f"{file.path.name} is encrypted, damaged or packed in an unusual way. Unzip it first."
        ) from error
