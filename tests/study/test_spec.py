import math

import pytest

from robustsvm import InputError, Study
from robustsvm.study.methods import PAPER_ALPHAS, PAPER_METHODS
from robustsvm.study.task import task_of


def test_a_study_round_trips_through_toml():
    study = Study(
        positive=['say "x"', "é"],
        method=["robust-svm", "ad-dpd-lasso"],
        alpha=[0.3, "tune"],
        norm=math.inf,
        lam=0.1,
        cv="batch",
        contamination={"flips": 0.1},
        stress={"kinds": ["noise"], "target": "new"},
    ).resolved("spectra")
    assert Study.from_toml(study.to_toml()) == study


def test_the_papers_methods_are_thirteen():
    assert len(Study(method=PAPER_METHODS, alpha=PAPER_ALPHAS).entries) == 13


def test_each_kernel_is_a_row_only_for_methods_that_have_one():
    entries = Study(method=["svm", "lda"], kernel=["gaussian", "hom-cubic"]).entries
    assert [entry.variant for entry in entries] == ["gaussian", "hom-cubic", "default"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"method": "forest"}, "no 'forest'; choose from svm"),
        ({"alpha": 2}, "alpha: it should be less than or equal to 1"),
        ({"cv": 1}, "cv: it should be greater than or equal to 2"),
        ({"folds": 3}, "no setting named 'folds'"),
        ({"norm": math.nan}, "norm"),
        ({"sensitivity": 0.9, "specificity": 0.9}, "not both"),
        ({"stress": {"target": "new"}}, "flipped in the training data only"),
        ({"preprocessing": {"spectra": {"smooth_window": 4}}}, "must be odd"),
    ],
)
def test_bad_settings_get_a_plain_message(fields, message):
    with pytest.raises(InputError, match=message):
        Study(**fields)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cv = ", "not valid TOML"),
        ("format = 2", "newer"),
        ("format = 1.5", "whole number"),
        ("format = 0", "whole number"),
        ("format = '1'", "whole number"),
        ("# nothing", "empty"),
    ],
)
def test_a_bad_study_file_says_why(text, message):
    with pytest.raises(InputError, match=message):
        Study.from_toml(text)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["COVID", "healthy"], "COVID"),
        (["0", "1"], "1"),
        (["COV+", "COV-"], "COV+"),
        (["BCR", "NEG"], "BCR"),
    ],
)
def test_a_control_is_the_negative_class(labels, positive):
    assert task_of(labels, (), ()).classes[1] == positive


def test_a_side_can_be_a_union_in_any_letter_case():
    assert task_of(["A", "B", "C"], ["a", "b"], ()).members == (("C",), ("A", "B"))
