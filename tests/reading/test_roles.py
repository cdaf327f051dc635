"""Labels, patients and metadata: from columns, sheets and names, and never among the features."""

import numpy as np
import pytest

from robustsvm import InputError, read
from robustsvm.errors import AmbiguousInputError

SPECTRUM = "400.5,{}\n402.5,9\n404.5,8\n"


def table(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


def told(data):
    return " ".join(data.notes)


@pytest.fixture
def cohort(upload):
    rng = np.random.default_rng(0)
    return upload(
        table(
            counter=range(101, 107),
            Subject_ID=[1, 1, 2, 3, 3, 4],
            Diagnosis=[*"aabbba"],
            coded=[0, 0, 1, 1, 1, 0],
            age=[50, 50, 61, 47, 47, 33],
            batch=[1, 2] * 3,
            **{f"PC{j}": rng.normal(size=6) for j in range(1, 5)},
        )
    )


def test_ids_metadata_and_copies_of_the_label_are_set_aside(cohort):
    data = read(cohort)
    assert data.feature_names.tolist() == ["PC1", "PC2", "PC3", "PC4"]
    assert data.decisions == {
        "orientation": "rows",
        "kind": "table",
        "label": "Diagnosis",
        "group": "Subject_ID",
        "batch": "batch",
        "ignore": "counter, age, coded",
    }
    assert "'counter', 'age', 'coded'" in told(data)
    assert data.annotations["coded"].tolist() == [*"001110"]
    assert read(cohort, **data.decisions).digest == data.digest


def test_each_decision_can_be_overridden(cohort):
    data = read(cohort, label="BATCH", group="", batch="", keep="Age", ignore=["pc2", "coded"])
    assert data.feature_names.tolist() == ["age", "PC1", "PC3", "PC4"]
    assert (data.classes, data.groups, data.batches) == (["1", "2"], None, None)
    assert read(cohort, label="").y is None
    assert "coded" in read(cohort, keep="coded").feature_names


@pytest.mark.parametrize(
    "option", ["label", "group", "batch", "ignore", "keep", "kind", "orientation"]
)
def test_a_mistyped_option_is_refused(cohort, option):
    with pytest.raises(InputError, match="nonsense"):
        read(cohort, **{option: "nonsense"})


def test_named_measurements_stay_features_and_age_is_pointed_out(upload):
    data = read(upload(table(x=[1.5, 2, 4], y=[2.5, 1, 7], age=[30, 41, 35], label="aba")))
    assert data.feature_names.tolist() == ["x", "y", "age"]
    assert "The features include 'age'" in told(data)


def test_rival_labels_are_asked(upload):
    with pytest.raises(AmbiguousInputError) as question:
        read(upload(table(diagnosis="aabb", outcome="abab", v=[1.5, 2, 3, 4])))
    assert (question.value.option, question.value.choices) == ("label", ("diagnosis", "outcome"))


def test_labels_are_tidied_and_flaws_are_counted(upload):
    file = upload(
        table(
            label=["Ill", " ill ", "Ill", "None", "", "NA", "-"],
            a=[1, 1, "", 4, 5, 6, 7],
            b=[2, 2, 3, 5, 1, 1, 9],
        )
    )
    data = read(file)
    assert data.y.tolist() == ["Ill", "Ill", "Ill", "None", "-"]
    for count in ("2 samples without a label", "1 missing value", "1 duplicate row"):
        assert count in told(data)
    assert read(file, keep_unlabelled=True).y.tolist()[4:] == ["", "", "-"]


def test_repeated_sample_ids_are_one_patient(upload):
    data = read(upload(table(sample="ppqqrr", label="aabbaa", v=[1.5, 2, 3, 4, 7, 6])))
    assert data.groups.tolist() == [*"ppqqrr"]


def test_samples_without_a_patient_are_not_one_patient(upload):
    data = read(upload(table(patient=["p", "P", "", ""], label="aabb", v=[1.5, 2, 3, 4])))
    assert len(set(data.groups)) == 3


def test_sheet_joins_as_text_and_lists_the_unmatched(upload):
    counts = upload("gene,001,1,02,3\nA,1,2,3,4\nB,5,6,7,9\n")
    sheet = upload(
        table(age=[3, 1, 2, 9], id=["1", "2", "001", "3"], label=["None", "x", "y", "z"])
    )
    data = read(counts, metadata=sheet)
    assert dict(zip(data.sample_ids, data.y, strict=True)) == {"001": "y", "1": "None", "3": "z"}
    assert "Not in the sample sheet (1 sample): '02'" in told(data)
    assert "not in the data (1 ID): '2'" in told(data)


def test_sheet_of_patients_labels_each_of_their_rows(upload):
    data = read(
        upload(table(patient="pqp", v=[1.5, 2, 3])), metadata=upload(table(who="qp", label="ab"))
    )
    assert data.y.tolist() == [*"bab"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (table(id="xy", label="ab"), "No ID in the sample sheet matches"),
        (table(id="ppq", label="abb"), "rows that differ for the same 'id': 'p'"),
        (table(first="pq", second="qp", label="ab"), "Which column of the sample sheet"),
        ("id,label\n", "needs a header, a row for each sample"),
    ],
)
def test_a_sheet_that_cannot_be_joined_says_why(upload, sheet, cause):
    with pytest.raises(InputError, match=cause):
        read(upload("gene,p,q\nA,1,2\nB,3,4\n"), metadata=upload(sheet))


def test_the_sheets_id_column_can_be_named(upload):
    sheet = upload(table(first="pq", second="qp", label="ab"))
    data = read(upload("gene,p,q\nA,1,2\nB,3,4\n"), metadata=sheet, metadata_id="Second")
    assert data.y.tolist() == ["b", "a"]


@pytest.fixture
def folder(tmp_path):
    paths = ["control/P1/a_1", "control/P1/a_2", "sepsis/P2/a_1", "sepsis/P3/b_1"]
    for number, path in enumerate(paths):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{path}.txt").write_text(SPECTRUM.format(number))
    for clutter in ("README.txt", ".DS_Store", "photo.png"):
        (tmp_path / clutter).write_text("no data")
    return tmp_path


def test_folders_give_the_label_and_the_patient(folder):
    data = read(folder)
    assert data.X[:, 0].tolist() == [0, 1, 2, 3]
    assert data.y.tolist() == ["control", "control", "sepsis", "sepsis"]
    assert data.groups.tolist() == ["P1", "P1", "P2", "P3"]
    assert len(set(data.sample_ids)) == 4
    assert "photo.png" in told(data)
    assert read(folder, label="name part 1").y.tolist() == [*"aaab"]


@pytest.mark.parametrize("pattern", ["{group}/{label}_*", r"(?P<group>P\d)/(?P<label>.)_(1|2)"])
def test_name_patterns(folder, pattern):
    data = read(folder, name_pattern=pattern)
    assert (data.y.tolist(), data.groups.tolist()) == ([*"aaab"], ["P1", "P1", "P2", "P3"])


@pytest.mark.parametrize("pattern", ["{label}+{patient}", "(?P<label>", "a_1"])
def test_a_useless_name_pattern_is_refused(folder, pattern):
    with pytest.raises(InputError, match="name pattern"):
        read(folder, name_pattern=pattern)


def test_a_sheet_among_the_files_is_joined_on_their_names(upload):
    files = [upload(SPECTRUM.format(1), f"{name}.txt") for name in ("a", "b")]
    data = read(*files, upload(table(file=["b.txt", "a.txt"], label="xy"), "metadata.csv"))
    assert data.y.tolist() == ["y", "x"]
