"""Bad files and files past a limit get a message that names the cause."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import openpyxl
import pytest

from robustsvm import InputError, read
from robustsvm.data.reading import limits

GOOD = b"id,label,a,b\nr,x,1.5,2\ns,y,3,4\nt,x,5,6\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


BAD = {
    "nothing.csv": (b"", "empty"),
    "spaces.csv": (b" \n\n", "empty"),
    "names.csv": (b"id,label,a,b\n", "only a header"),
    "axis.csv": (b"id,label,400.5,401.5,402.5\n", "header but no rows"),
    "cut.csv": (GOOD[:-3], "Row 4 has fewer cells.*truncated"),
    "cut-early.csv": (GOOD[:20], "fewer cells.*truncated"),
    "comma.csv": (GOOD.replace(b"3,4", b"3,1,4"), "Row 3 has more cells"),
    "stray.csv": (
        b"Title\n\n" + GOOD.replace(b"3,4", b"3,oops"),
        r"Row 5, column 4 \('b'\) holds 'oops'",
    ),
    "stray-first.csv": (GOOD.replace(b"1.5", b"<LOD"), r"Row 2, column 3 \('a'\) holds '<LOD'"),
    "stray-gene.csv": (b"gene,p,q\nA,1,2\nB,x,4\nC,5,6\n", r"Row 3, column 2 \('B'\) holds 'x'"),
    "stray-axis.csv": (b"shift,p\n400,1\n4O1,2\n402,3\n403,4\n", "Row 3, column 1.*'4O1'"),
    "infinite.csv": (GOOD.replace(b"3,4", b"3,1e999"), "Row 3, column 4"),
    "two-labels.csv": (
        b"sample,label,gene,count\np,x,A,1\np,y,B,2\nq,x,A,3\nq,x,B,4\n",
        "Row 3.*another 'label'",
    ),
    "noise.csv": (np.random.default_rng(0).bytes(3000), "binary"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\6\0\0\0", "binary"),
    "cut.csv.gz": (gzip.compress(GOOD)[:-12], "truncated"),
    "cut.zip": (zipped({"a.csv": GOOD})[:-30], "truncated"),
    "photos.zip": (zipped({"a.png": b"1"}), "No data files"),
    "deep.gz": (gzip.compress(gzip.compress(gzip.compress(gzip.compress(GOOD)))), "archives"),
    "hollow.xlsx": (zipped({"xl/workbook.xml": b"<"}), "workbook is damaged"),
    "cut.spc": (b"\0K" + bytes(100), "SPC file is damaged"),
    "endless.wdf": (b"WDF1" + bytes(600), "WDF file is damaged"),
    "cut.jdx": (b"##TITLE=t\n##XYDATA=(XY..XY)\n1,2\n3,4\n", "truncated"),
}


@pytest.mark.parametrize("name", BAD)
def test_the_message_names_the_cause(upload, name):
    content, cause = BAD[name]
    with pytest.raises(InputError, match=cause):
        read(upload(content, name))


def test_a_missing_path(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv cannot be opened"):
        read(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("limit", "value", "content", "cause"),
    [
        ("MAX_BYTES", 20, GOOD, "MB"),
        ("MAX_UNPACKED_BYTES", 20, gzip.compress(GOOD), "unpacked"),
        ("MAX_UNPACKED_BYTES", 20, zipped({"a.csv": GOOD}), "unpacked"),
        ("MAX_FILES", 2, zipped(dict.fromkeys(["a.csv", "b.csv", "c.csv"], GOOD)), "2 files"),
        ("MAX_CELLS", 15, GOOD, "15 cells"),
    ],
    ids=["size", "gzip", "zip", "files", "cells"],
)
def test_limits(upload, monkeypatch, limit, value, content, cause):
    assert len(read(upload(content))) >= 3
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"over the limit.*{cause}"):
        read(upload(content))


def test_a_far_off_cell_is_refused_before_the_sheet_is_built(upload):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(buffer)
    with pytest.raises(InputError, match="over the limit"):
        read(upload(buffer.getvalue(), "far.xlsx"))


def test_archives_are_read_in_memory_whatever_their_paths(tmp_path, monkeypatch):
    inner = tmp_path / "inner"
    inner.mkdir()
    monkeypatch.chdir(inner)
    (inner / "a.zip").write_bytes(zipped({"../escaped.csv": GOOD}))
    with tarfile.open(inner / "b.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo(str(tmp_path / "absolute.csv"))
        entry.size = len(GOOD)
        archive.addfile(entry, io.BytesIO(GOOD))
    assert len(read("a.zip", "b.tar.gz")) == 6
    assert {path.name for path in tmp_path.rglob("*")} == {"inner", "a.zip", "b.tar.gz"}
