"""Each kind of layout, from a file small enough to check by eye."""

import io
import struct

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from robustsvm import read
from robustsvm.errors import AmbiguousInputError

NAN = np.nan
AXIS = [400.5, 402.5, 404.5]
ONE = [[7, 9, 8]]
TWO = [[7, 9, 8], [4, 6, 5]]
SPECTRA = {
    "bare pairs": ("400.5 7\n402.5 9\n404.5 8\n", ONE),
    "bare pairs, decimal commas": ("400,5 7\n402,5 9\n404,5 8\n", ONE),
    "aligned with spaces": ("  400.5    7\n  402.5    9\n  404.5    8\n", ONE),
    "numpy header": ("# shift intensity\n400.5 7\n402.5 9\n404.5 8\n", ONE),
    "settings above": ("Laser,785\nTime,10\nWavenumber,Intensity\n400.5,7\n402.5,9\n404.5,8", ONE),
    "settings, no header": ("Name\tabc\nLaser\t785\n400.5\t7\n402.5\t9\n404.5\t8", ONE),
    "Horiba": ("#Acq. time (s)=\t10\n#Unit=\t1/cm\n404.5\t8\n402.5\t9\n400.5\t7\n", ONE),
    "Horiba map": ("#Acq=\t1\n\t\t400.5\t402.5\t404.5\n0\t1.5\t7\t9\t8\n0\t2.5\t4\t6\t5\n", TWO),
    "Horiba series": ("\t400.5\t402.5\t404.5\n0\t7\t9\t8\n10.2\t4\t6\t5\n", TWO),
    "Renishaw series": (
        "#Time\t\t#Wave\t\t#Intensity\n"
        "0\t404.5\t8\n0\t402.5\t9\n0\t400.5\t7\n5\t404.5\t5\n5\t402.5\t6\n5\t400.5\t4\n",
        TWO,
    ),
    "WITec with sections": (
        "//Exported ASCII-File\n[Header]\nSizeX = 2\n\n[Data]\nX-Axis,a (0),a (1)\n"
        "rel. 1/cm,CCD cts,CCD cts\n400.5,7,4\n402.5,9,6\n404.5,8,5\n",
        TWO,
    ),
    "B&W Tek": (
        "File Version;BWRam4\nlaser;785,1\nPixel;Wavelength;Raman Shift;Dark;Raw data #1;Dark "
        "Subtracted #1;\n"
        "0;  ;  ;1;3;2;\n1;810,1;400,5;1;8;7;\n2;810,2;402,5;1;10;9;\n3;810,3;404,5;1;9;8;\n",
        ONE,
    ),
    "axis in the first row": ("400.5,402.5,404.5\n7,9,8\n4,6,5\n", TWO),
    "axis in the first column": ("400.5,7,4\n402.5,9,6\n404.5,8,5\n", TWO),
    "named axis row": ("wavenumber,400.5,402.5,404.5\na,7,9,8\nb,4,6,5\n", TWO),
    "axis last": ("a,b,Raman shift (cm-1)\n7,4,400.5\n9,6,402.5\n8,5,404.5\n", TWO),
    "an axis for each": (
        "shift,a,shift,b\n400.5,7,400.5,4\n402.5,9,402.5,6\n404.5,8,404.5,5\n",
        TWO,
    ),
    "numbered samples": ("wavenumber,1,2\n400.5,7,4\n402.5,9,6\n404.5,8,5\n", TWO),
    "R names": ('"X400.5","X402.5","X404.5"\n"1",7,9,8\n"2",4,6,5\n', TWO),
    "metadata on both sides": ("age,400.5,402.5,404.5,score\n61,7,9,8,3\n47,4,6,5,2\n", TWO),
    "one sample": ("id,400.5,402.5,404.5\nnew,7,9,8\n", ONE),
    "pasted together": ("id,400.5,402.5,404.5\na,7,9,8\nid,400.5,402.5,404.5\nb,4,6,5\n", TWO),
    "footnote and total": (
        "id,400.5,402.5,404.5\na,7,9,8\nb,4,6,5\nTotal,11,15,13\n\nby JS\n",
        TWO,
    ),
    "IDs with a hash": ("id,400.5,402.5,404.5\n#1,7,9,8\n#2,4,6,5\n", TWO),
    "JCAMP-DX": (
        "##TITLE=t\n##JCAMP-DX=4.24\n##FIRSTX=400.5\n##LASTX=404.5\n##NPOINTS=3\n##YFACTOR=0.5\n"
        "##XYDATA=(X++(Y..Y))\n400.5 14 18 16\n##END=\n",
        ONE,
    ),
}
GENES = {
    "HTSeq": ("A\t7\nB\t9\nC\t8\n__no_feature\t99\n__ambiguous\t3\n", ONE),
    "STAR": (
        "N_unmapped\t5\t5\t5\nN_multimapping\t5\t5\t5\nN_noFeature\t1\t2\t3\nN_ambiguous\t1\t1\t1\n"
        "A\t7\t1\t6\nB\t9\t0\t9\nC\t8\t1\t7\n",
        ONE,
    ),
    "STAR from the GDC": (
        "# gene-model: "
        "v36\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded\n"
        "N_unmapped\t\t5\t5\t5\t\nN_ambiguous\t\t5\t5\t5\t\n"
        "A\ta\t7\t1\t6\t.5\nB\tb\t9\t0\t9\t.2\nC\tc\t8\t1\t7\t.1\n",
        ONE,
    ),
    "featureCounts": (
        "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx/a.bam\tx/b.bam\n"
        "A\t1\t10\t20\t+\t11\t7\t4\nB\t1;1\t3;9\t5;12\t-;-\t7\t9\t6\nC\t2\t1\t5\t+\t5\t8\t5\n",
        TWO,
    ),
    "Salmon": (
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\nA\t9\t8\t.1\t7\nB\t9\t8\t.2\t9\n"
        "C\t9\t8\t.3\t8\n",
        ONE,
    ),
    "index before the genes": (",gene,a,b\n0,A,7,4\n1,B,9,6\n2,C,8,5\n", TWO),
    "repeated symbols are summed": ("symbol,a,b\nA,3,4\nB,9,6\nA,4,0\nC,8,5\nNA,1,1\n", TWO),
    "long, by gene": ("gene,sample,count\nA,a,7\nA,b,4\nB,a,9\nB,b,6\nC,b,5\nC,a,8\n", TWO),
}


@pytest.mark.parametrize("layout", SPECTRA)
def test_spectra(upload, layout):
    text, expected = SPECTRA[layout]
    data = read(upload(text))
    assert data.kind == "spectra"
    assert_array_equal(data.axis, AXIS)
    assert_array_equal(data.X, expected)


@pytest.mark.parametrize("layout", GENES)
def test_counts(upload, layout):
    text, expected = GENES[layout]
    data = read(upload(text))
    assert (data.kind, data.feature_names.tolist()) == ("counts", ["A", "B", "C"])
    assert_array_equal(data.X, expected)


def test_another_star_column_can_be_chosen(upload):
    assert_array_equal(read(upload(GENES["STAR"][0]), keep="Reverse").X, [[6, 9, 7]])


def test_repeated_symbols_of_normalised_genes_are_averaged(upload):
    data = read(upload("gene,a,b\nA,1.5,2\nB,9,6\nA,2.5,NA\n"))
    assert_array_equal(data.X, [[2, 9], [2, 6]])
    assert "averaged" in " ".join(data.notes)


def test_geo_characteristics_follow_their_key_and_not_their_line(upload):
    data = read(
        upload(
            '!Series_title\t"t"\n!Sample_title\t"one"\t"two"\n'
            '!Sample_characteristics_ch1\t"age: 5"\t"disease state: well"\n'
            '!Sample_characteristics_ch1\t"disease state: ill"\t""\n!series_matrix_table_begin\n'
            '"ID_REF"\t"GSM1"\t"GSM2"\n400\t1.5\t2\n401\tnull\t3\n402\t1\t4\n!series_matrix_table_end\n'
        )
    )
    assert (data.kind, data.y.tolist()) == ("expression", ["ill", "well"])
    assert data.annotations["age"].tolist() == ["5", ""]
    assert_array_equal(data.X, [[1.5, NAN, 1], [2, 3, 4]])


def wide(header, rows):
    lines = [["label", *header], *(["AB"[i % 2], *row] for i, row in enumerate(rows))]
    return "\n".join(",".join(map(str, line)) for line in lines)


def test_numbers_in_a_header_are_gene_ids_or_an_axis_or_a_question(upload):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(4, 2, 40), (6, 40))
    smooth = rng.poisson(1000 + 10 * np.arange(40), (6, 40))
    entrez, even = np.sort(rng.choice(9000, 40, replace=False)), range(400, 440)
    assert read(upload(wide(entrez, counts))).kind == "counts"
    assert read(upload(wide(entrez, np.log2(counts + 1)))).axis is None
    assert read(upload(wide(even, smooth))).kind == "spectra"
    with pytest.raises(AmbiguousInputError) as question:
        read(upload(wide(even, counts)))
    assert question.value.option == "kind"
    for kind in question.value.choices:
        assert read(upload(wide(even, counts)), kind=kind).kind == kind


def test_an_unclear_orientation_is_asked(upload):
    text = ",oak,elm\nred,1.5,2\nblue,3,4\ngreen,5,6\n"
    with pytest.raises(AmbiguousInputError) as question:
        read(upload(text))
    assert (question.value.option, question.value.choices) == ("orientation", ("rows", "columns"))
    assert_array_equal(
        read(upload(text), orientation="rows").X.T, read(upload(text), orientation="columns").X
    )
    sheet = upload("id,label\nelm,a\noak,b\n")
    assert read(upload(text), metadata=sheet).y.tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,5;1.234,5", [1.5, 1234.5]),
        ("1.5;1,234.5", [1.5, 1234.5]),
        ("1 234,5;−2", [1234.5, -2]),
        ("1,234;2,500", [1.234, 2.5]),
        ("1E-3;+2", [0.001, 2]),
        ("n/a;2", [NAN, 2]),
        ("0.1234567890123456789;2", [0.1234567890123456789, 2]),
    ],
)
def test_numbers(upload, cells, expected):
    assert_array_equal(read(upload(f"label;a;b\nA;{cells}\nB;1;2\n")).X, [expected, [1, 2]])


def test_a_mark_that_may_group_thousands_is_asked(upload):
    text = "label;a;b\nA;1.234;987\nB;12.500;3\n"
    with pytest.raises(AmbiguousInputError, match=r"1\.234"):
        read(upload(text))
    assert read(upload(text), decimal=",").X[0, 0] == 1234
    assert read(upload(text), decimal=".").X[0, 0] == 1.234


def test_quoted_separators_quotes_and_line_breaks(upload):
    data = read(upload('id,label,a\n5" disc,"x, ""y""",1\nb,"two\nlines",2\n'))
    assert data.y.tolist() == ['x, "y"', "two lines"]
    assert data.sample_ids.tolist() == ['5" disc', "b"]


def test_differing_axes_are_resampled_on_their_overlap(upload):
    axes = np.arange(400.5, 420), np.arange(425, 404, -1.0)
    files = [
        upload("".join(f"{x},{2 * x}\n" for x in axis), f"{i}.txt") for i, axis in enumerate(axes)
    ]
    data = read(*files, kind="spectra")
    assert 405 <= data.axis[0] < data.axis[-1] <= 419.5
    np.testing.assert_allclose(data.X, [2 * data.axis] * 2)
    assert len(data.recorded) == 2
    assert "400.5 to 425" in " ".join(data.notes)


def test_count_files_are_aligned_by_gene(upload):
    data = read(
        upload("gene,count\nA,1\nB,2\nC,3\n", "a.csv"), upload("gene,count\nB,5\nA,4\n", "b.csv")
    )
    assert_array_equal(data.X, [[1, 2], [4, 5]])
    assert data.sample_ids.tolist() == ["a", "b"]
    assert "some files lack: 'C'" in " ".join(data.notes)


def test_spc_integers_are_scaled_by_the_main_header(upload):
    header = struct.pack("<BBBbIddI", 0, 0x4B, 0, 31, 3, 404.5, 400.5, 1).ljust(512, b"\0")
    data = read(upload(header + bytes(32) + struct.pack("<3i", 16, 18, 14), "a.spc"))
    assert_array_equal(data.axis, AXIS)
    assert_array_equal(data.X, ONE)


def test_workbook_with_several_sheets_and_merged_cells(upload):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    for name, scale in (("raw", 1), ("scaled", 10)):
        sheet = book.create_sheet(name)
        for row in (["patient", "a", "b"], [7, scale, 2], [None, 3, 4], [8, 5, 6]):
            sheet.append(row)
        sheet.merge_cells("A2:A3")
    about = book.create_sheet("about")
    for row in (["patient", "label"], [8, "ill"], [7, "well"]):
        about.append(row)
    book.save(buffer)
    file = upload(buffer.getvalue(), "book.xlsx")
    with pytest.raises(AmbiguousInputError) as question:
        read(file)
    assert (question.value.option, question.value.choices) == ("sheet", ("raw", "scaled"))
    data = read(file, sheet="Scaled", metadata=file)
    assert (data.X[0, 0], data.groups.tolist()) == (10, ["7", "7", "8"])
    assert data.y.tolist() == ["well", "well", "ill"]


def test_genes_with_names_like_bookkeeping_stay(upload):
    genes = ["IDS", "ID1", "BID", "BMI1", "PID1", "REP15"]
    data = read(upload("gene,a,b\n" + "".join(f"{gene},1,2\n" for gene in genes)))
    assert data.feature_names.tolist() == genes
