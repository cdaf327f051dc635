"""Spectrometers' own formats, through their libraries."""

import io
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.data.reading.limits import check_cells
from robustsvm.data.reading.part import Part
from robustsvm.data.reading.sources import File
from robustsvm.errors import InputError

Spectra = list[tuple[ArrayLike, ArrayLike]]


def read_instrument_file(file: File) -> list[Part] | None:
    """The spectra of an SPC, WDF or JCAMP-DX file; None for any other."""
    suffix = file.path.suffix.lower()
    if suffix == ".wdf" or file.content.startswith(b"WDF1\1"):
        return _parts(file, "Renishaw WDF", _wdf)
    if suffix == ".spc":
        return _parts(file, "SPC", _spc)
    if suffix in (".jdx", ".dx", ".jcamp") or b"##JCAMP" in file.content[:1000]:
        return _parts(file, "JCAMP-DX", _jcamp)
    return None


def _parts(file: File, name: str, reader: Callable[[File], Spectra]) -> list[Part]:
    problem = f"This {name} file is damaged, truncated or of an unusual kind. Export it as text."
    try:
        with np.errstate(invalid="ignore"):
            spectra = [(np.array(x, float), np.array(y, float, ndmin=2)) for x, y in reader(file)]
    except InputError:
        raise
    except Exception as error:  # the libraries raise whatever bad bytes lead them into
        raise InputError(problem) from error
    if not spectra or any(
        not y.size or len(x) != y.shape[1] or np.isinf(y).any() for x, y in spectra
    ):
        raise InputError(problem)
    return [Part(values, "columns", axis) for axis, values in spectra]


def _spc(file: File) -> Spectra:
    # The high-level reader logs about dates, and sorts all scans again for each one that it adds.
    from spc_io.low_level.spc_raw import SpcRaw

    spc = SpcRaw.from_bytes_io(io.BytesIO(file.content))
    header = spc.main_header
    if not header.ftflgs.TMULTI:
        spc.subs[0].header.subexp = header.fexp  # a single scan is scaled by the main header
    if header.ftflgs.TXYXYS:
        return [(scan.xarray, scan.yarray) for scan in spc.subs]
    axis = (
        spc.xarray
        if header.ftflgs.TXVALS
        else np.linspace(header.ffirst, header.flast, header.fnpts)
    )
    return [(axis, [scan.yarray for scan in spc.subs])]


def _jcamp(file: File) -> Spectra:
    import jcamp

    text = file.text()
    if "##END" not in text.upper():
        raise EOFError
    check_cells(1, sum(map(int, re.findall(r"(?i)##\s*NPOINTS\s*=\s*(\d+)", text))))
    content = jcamp.read(text.splitlines())
    blocks = content.get("children", [content])
    return [(block["x"], block["y"]) for block in blocks if "peak table" not in block]


class _FewSeeks(io.BytesIO):
    """Ends the WDF library's walk over blocks, which a block of size 0 would make endless."""

    seeks = 0

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self.seeks += 1
        if self.seeks > 10_000:
            raise EOFError
        return super().seek(offset, whence)


def _wdf(file: File) -> Spectra:
    from renishawWiRE import WDFReader
    from renishawWiRE.types import Offsets

    # The constructor opens only paths, and an upload must not reach the disk.
    reader = WDFReader.__new__(WDFReader)
    reader.file_obj, reader.block_info = _FewSeeks(file.content), {}
    reader.application_version = [0] * 4
    reader._WDFReader__locate_all_blocks()
    reader._parse_header()
    axis_at, data_at = (
        reader.block_info[name][1] + Offsets.block_data for name in ("XLST", "DATA")
    )
    points = reader.point_per_spectrum
    axis = np.frombuffer(file.content, "<f4", points, axis_at + 8)  # after its type and its unit
    values = np.frombuffer(file.content, "<f4", reader.count * points, data_at)
    return [(axis, values.reshape(-1, points))]
