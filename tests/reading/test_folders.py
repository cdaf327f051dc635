"""A file among others reads as it does alone, however little it differs from its neighbour."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robustsvm import InputError, read

POINTS = 40
ODDITIES = ("none", "none", "axis", "name", "date", "label", "gap", "reversed", "separator")


def spectrum_file(number, oddity, label_row):
    axis = np.linspace(400.5, 1600.5, POINTS) + (oddity == "axis")
    values = [f"{value:.2f}" for value in np.random.default_rng(number).normal(900, 50, POINTS)]
    values[7] = "NA" if oddity == "gap" else values[7]
    rows = list(zip(axis.round(2), values, strict=True))[:: -1 if oddity == "reversed" else 1]
    labels = [(label_row, int(oddity == "label"))]
    rows = [
        ("#Date=", f"day {number * (oddity == 'date')}"),
        ("wavenumber", f"probe {'ab'[oddity == 'name']}"),
        *rows,
        *(labels if label_row else []),
    ]
    separator = ";" if oddity == "separator" else "\t"
    return "".join(f"{name}{separator}{value}\n" for name, value in rows)


@given(st.lists(st.sampled_from(ODDITIES), min_size=2, max_size=5), st.sampled_from(["", "class"]))
def test_spectra_together_are_the_spectra_alone(upload, oddities, label_row):
    files = [upload(spectrum_file(n, odd, label_row), f"{n}.txt") for n, odd in enumerate(oddities)]
    together = read(*files)
    for row, file in enumerate(files):
        alone, (recorded,) = read(file), together.take([row]).blocks
        np.testing.assert_array_equal(recorded.axis, alone.axis)
        np.testing.assert_array_equal(recorded.values, alone.X)
        for name, texts in alone.annotations.items():
            assert together.annotations[name][row] == texts[0]


def count_file(genes, counts, unassigned):
    rows = [*zip(genes, counts, strict=True), ("__no_feature", unassigned), ("__ambiguous", 3)]
    return "".join(f"{gene}\t{count}\n" for gene, count in rows)


def test_count_files_keep_their_own_order_of_genes(upload):
    orders = [["TP53", "MYC", "KRAS"], ["TP53", "MYC", "KRAS"], ["KRAS", "TP53", "MYC"]]
    files = [
        upload(count_file(genes, 10 * n + np.arange(3), n), f"{n}.counts")
        for n, genes in enumerate(orders)
    ]
    assert read(*files).X.tolist() == [[0, 1, 2], [10, 11, 12], [21, 22, 20]]
    assert read(*files[:2]).X.tolist() == [[0, 1, 2], [10, 11, 12]]


def test_a_stray_cell_in_a_later_file_is_named(upload):
    good = spectrum_file(0, "none", "")
    bad = spectrum_file(0, "gap", "").replace("NA", "oops")
    with pytest.raises(InputError, match=r"b\.txt: Row 10, column 2 .*'oops'"):
        read(upload(good, "a.txt"), upload(bad, "b.txt"))
