"""Every Python example and every robustsvm command in the docs is run, on simulated files."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from robustsvm import Study
from robustsvm.cli import main
from robustsvm.data.simulate import simulate_counts, simulate_raman
from tests.cohorts import cohort, write_csv

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spectra = simulate_raman(n_patients=16, replicates=3, n_points=150)
    write_csv(spectra.take(np.arange(36)), "spectra.csv")
    write_csv(spectra.take(np.arange(36, 48)), "new-spectra.csv")
    for row, (label, patient) in enumerate(zip(spectra.y[:6], spectra.groups, strict=False)):
        Path("spectra", label).mkdir(parents=True, exist_ok=True)
        np.savetxt(f"spectra/{label}/{patient}_lag_{row}.txt", np.c_[spectra.axis, spectra.X[row]])
    counts = simulate_counts(n_samples=30, n_genes=200)
    table = pd.DataFrame(counts.X.T.astype(int), counts.feature_names, counts.sample_ids)
    table.rename_axis("gene").to_csv("counts.csv.gz")
    pd.DataFrame({"sample": counts.sample_ids, "diagnosis": counts.y}).to_excel(
        "samples.xlsx", index=False
    )


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_run(page, readers_files):
    data = cohort()
    names = {"X": data.X, "y": data.y, "X_new": data.X[:5], "groups": data.groups}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("robustsvm "):
                outcome = CliRunner().invoke(main, shlex.split(line, comments=True)[1:])
                assert outcome.exit_code == 0, (line, outcome.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_field_of_a_study_is_documented():
    text = (CHECKOUT / "docs/api.md").read_text()
    assert [name for name in Study.model_fields if f"`{name}`" not in text] == []
