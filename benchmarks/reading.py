"""`read`, told nothing, against `pandas.read_csv`, told the dialect; and how `read` scales."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import timed
from robustsvm.data.reading import read

SHAPES = ((200, 20_000), (20_000, 200))
DIALECTS = {"comma": (",", "."), "semicolon, decimal comma": (";", ",")}
# In a process of its own, since a peak only ever rises. Linux reports it in this file.
_PEAK_GROWTH = """
import re, sys
from robustsvm.data.reading import read
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read(sys.argv[1])
before = peak()
read(sys.argv[2])
print(peak() - before)
"""


def write_table(path: Path, rows: int, columns: int, separator: str = ",", mark: str = ".") -> Path:
    values = np.random.default_rng(0).normal(8, 2, (rows, columns)).round(4)
    with path.open("w") as file:
        print("sample", "label", *(f"g{n}" for n in range(columns)), sep=separator, file=file)
        for row, cells in enumerate(values):
            line = separator.join([f"s{row}", "AB"[row % 2], *map(str, cells.tolist())])
            print(line.replace(".", mark), file=file)
    return path


def peak_memory(path: Path) -> int:
    warm_up = write_table(path.with_name("warm-up.csv"), 10, 10)
    return int(subprocess.check_output([sys.executable, "-c", _PEAK_GROWTH, warm_up, path]))


def compare_with_pandas(folder: Path) -> None:
    print("| table | dialect | time ÷ pandas.read_csv (target 1.5) |\n|---|---|---|")
    for rows, columns in SHAPES:
        for dialect, (separator, mark) in DIALECTS.items():
            path = write_table(folder / "table.csv", rows, columns, separator, mark)
            ours, data = timed(partial(read, path), repeats=5)
            theirs, frame = timed(
                partial(pd.read_csv, path, sep=separator, decimal=mark), repeats=5
            )
            np.testing.assert_allclose(data.X, frame.iloc[:, 2:], rtol=1e-14)
            print(f"| {rows:,} × {columns:,} | {dialect} | {ours / theirs:.2f} |")


def compare_on_folders(folder: Path) -> None:
    print("\n| folder | seconds | time ÷ a loop of pandas.read_csv |\n|---|---|---|")
    rng = np.random.default_rng(0)
    kinds = {
        "spectra of 1,000 points": (1000, np.linspace(400, 1800, 1000).round(3), "wavenumber"),
        "count files of 60,000 genes": (40, [f"ENSG{n:011}" for n in range(60_000)], "gene"),
    }
    for title, (count, names, corner) in kinds.items():
        (folder / corner).mkdir()
        paths = [folder / corner / f"{number:04}.tsv" for number in range(count)]
        for path in paths:
            values = rng.poisson(900, len(names))
            pd.DataFrame({corner: names, "counts": values}).to_csv(path, sep="\t", index=False)
        ours, data = timed(partial(read, folder / corner), repeats=2)
        theirs, frames = timed(partial(read_each, paths), repeats=2)
        np.testing.assert_array_equal(data.X, [frame["counts"] for frame in frames])
        print(f"| {count:,} {title} | {ours:.1f} | {ours / theirs:.1f} |")


def read_each(paths: list[Path]) -> list[pd.DataFrame]:
    return [pd.read_csv(path, sep="\t") for path in paths]


def measure_scaling(folder: Path) -> None:
    print("\n| table | time ÷ a tenth of the rows | memory ÷ a tenth of the rows |\n|---|---|---|")
    for rows, columns in SHAPES:
        small, large = (write_table(folder / f"{n}.csv", n, columns) for n in (rows, 10 * rows))
        time = timed(partial(read, large), 2)[0] / timed(partial(read, small), 5)[0]
        memory = peak_memory(large) / peak_memory(small)
        print(f"| {10 * rows:,} × {columns:,} | {time:.1f} | {memory:.1f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_with_pandas(Path(folder))
        compare_on_folders(Path(folder))
        measure_scaling(Path(folder))


if __name__ == "__main__":
    main()
