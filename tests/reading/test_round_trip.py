"""One dataset, written in random mixes of the accepted forms, reads back the same."""

import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robustsvm import InputError, read
from robustsvm.data.examples import example_files

FORMS = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 1000),
        "kind": st.sampled_from(["spectra", "counts", "expression", "table"]),
        "layout": st.sampled_from(["rows", "columns", "long", "files"]),
        "separator": st.sampled_from([",", ";", "\t", "|", " ", "xlsx"]),
        "decimal": st.sampled_from(".,"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "latin-1"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "packing": st.sampled_from(["", ".gz", ".zip"]),
        "axis_style": st.sampled_from(["{}", "X{}", "{} cm-1"]),
        "corner": st.sampled_from(["named", "blank", "short"]),
        **dict.fromkeys(
            ["title", "comment", "units", "gaps", "index", "descending", "sheet", "missing"],
            st.booleans(),
        ),
    }
)


def cohort(form):
    rng = np.random.default_rng(form["seed"])
    n, p = 2 * rng.integers(3, 7), rng.integers(9, 30)
    X = rng.normal(5, 3, (n, p)).round(4)
    if form["kind"] == "counts":
        X = rng.poisson(rng.lognormal(4, 2, p), (n, p)).astype(float)
    if form["missing"]:
        X[rng.integers(n), rng.integers(1, p - 1)] = np.nan
    features = {
        "spectra": [400.5 + 2.25 * j for j in range(p)],
        "table": [f"PC{j + 1}" for j in range(p)],
    }.get(form["kind"], [f"ENSG{j:011}" for j in range(p)])
    about = {
        "sample": [f"{i + 1:03}" for i in range(n)],
        "label": [["None", "bénin grave"][i // 2 % 2] for i in range(n)],
        "patient": [f"P{i // 2}" for i in range(n)],
    }
    return X, features, about


def tables(form, X, features, about):
    """Each file's name and rows."""
    spectra = form["kind"] == "spectra"
    key = {"spectra": "wavenumber", "table": "feature"}.get(form["kind"], "gene")
    if spectra and form["descending"]:
        X, features = X[:, ::-1], features[::-1]
    values = [["NA" if np.isnan(value) else value for value in row] for row in X.tolist()]
    if form["sheet"]:
        about = {"sample": about["sample"]}
    samples = [list(row) for row in zip(*about.values(), strict=True)]
    pairs = list(zip(samples, values, strict=True))
    units = [["cm-1", "a.u."]] * (spectra and form["units"])
    if form["layout"] == "files":
        return {
            "_".join(sample): [[key, "value"], *units, *map(list, zip(features, row, strict=True))]
            for sample, row in pairs
        }
    if form["layout"] == "long":
        rows = [[*s, *cell] for s, row in pairs for cell in zip(features, row, strict=True)]
        return {"data": [[*about, key, "value"], *rows]}
    if spectra and form["axis_style"] != "{}":
        features = [form["axis_style"].format(position) for position in features]
    rows = [[*about, *features], *[sample + row for sample, row in pairs]]
    if form["layout"] == "columns":
        rows = [list(row) for row in zip(*rows, strict=True)]
        rows[0][0] = key
    elif form["index"]:
        return {"data": [[number - 1 if number else "", *row] for number, row in enumerate(rows)]}
    if units and form["layout"] == "rows":
        rows.insert(1, [""] * len(about) + ["a.u."] * len(features))
    if form["corner"] == "blank":
        rows[0][0] = ""
    elif form["corner"] == "short" and form["separator"] != "xlsx":
        del rows[0][0]
    return {"data": rows}


def saved(form, rows):
    if form["gaps"] and form["separator"] != " ":
        rows = [[*row[:2], "", *row[2:]] if len(rows[0]) == len(rows[1]) else row for row in rows]
        rows = [*rows[:3], [], *rows[3:], [""] * len(rows[-1])]
    rows = [["Étude salive 2024"], []] * form["title"] + [["# exported"]] * form["comment"] + rows
    if form["separator"] == "xlsx":
        book, buffer = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        book.save(buffer)
        return ".xlsx", buffer.getvalue()
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if form["separator"] == " " else form["quoting"]
    csv.writer(
        text, delimiter=form["separator"], lineterminator=form["newline"], quoting=quoting
    ).writerows(
        [f"{c:.10g}".replace(".", form["decimal"]) if isinstance(c, float) else c for c in row]
        for row in rows
    )
    return ".txt", text.getvalue().encode(form["encoding"])


def packed(form, upload, files):
    if form["packing"] == ".gz":
        return [upload(gzip.compress(content), f"{name}.gz") for name, content in files.items()]
    if form["packing"] == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(f"study/{name}", content)
        return [upload(buffer.getvalue(), "study.zip")]
    return [upload(content, name) for name, content in files.items()]


def written(form):
    files = {}
    for name, rows in tables(form, *cohort(form)).items():
        extension, content = saved(form, rows)
        files[name + extension] = content
    return files


@settings(max_examples=200)
@given(FORMS)
def test_any_mix_of_forms_reads_back_the_same(upload, form):
    X, features, about = cohort(form)
    options = {}
    if form["sheet"]:
        rows = [list(row) for row in zip(*about.values(), strict=True)]
        extension, content = saved(form, [list(about), *rows[::-1]])
        options["metadata"] = upload(content, "about" + extension)
    elif form["layout"] == "files":
        options["name_pattern"] = "{sample}_{label}_{patient}"

    data = read(*packed(form, upload, written(form)), **options)

    np.testing.assert_array_equal(data.X, X)
    assert data.kind == form["kind"]
    assert (data.axis if data.kind == "spectra" else data.feature_names).tolist() == features
    assert data.y.tolist() == about["label"]
    assert data.groups.tolist() == about["patient"]
    assert [name[:3] for name in data.sample_ids] == about["sample"]


@settings(max_examples=200)
@given(
    FORMS,
    st.integers(0, 10**6),
    st.integers(0, 40),
    st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b",", b"#", b"\t"]),
    st.booleans(),
)
def test_damage_gives_a_dataset_or_a_message_of_its_own(upload, form, at, lost, junk, cut):
    name, content = next(iter(written(form).items()))
    at %= len(content)
    damaged = content[:at] + junk + (b"" if cut else content[at + lost :])
    try:
        data = read(upload(damaged, name))
    except InputError as error:
        assert "its layout is not one that can be read" not in str(error), repr(error.__cause__)
    else:
        assert data.X.size and not np.isinf(data.X).any()


@pytest.fixture
def examples(upload):
    return {
        file.name.removeprefix("simulated-"): upload(file.content, file.name)
        for file in example_files()
    }


@pytest.mark.parametrize(
    "name", ["spectra-in-columns.csv", "spectra-long.csv", "spectra-folders.zip"]
)
def test_example_spectra_are_one_cohort_in_every_layout(examples, name):
    expected, data = read(examples["spectra-in-rows.csv"]), read(examples[name])
    assert expected.X.shape == (40, 200)
    assert len(set(expected.groups)) == 20
    assert data.take(np.argsort(data.sample_ids)).digest == expected.digest


def test_example_counts_join_their_sheet(examples):
    data = read(examples["gene-counts.csv"], metadata=examples["sample-sheet.csv"])
    assert (data.kind, data.X.shape) == ("counts", (24, 200))
    assert data.y.tolist() == ["control", "case"] * 12
