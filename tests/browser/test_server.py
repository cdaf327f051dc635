import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from robustsvm import Study, read, run
from robustsvm.ui.page import PAGES
from tests.cohorts import cohort, write_csv
from tests.driver import Visitor, serving

CHECKOUT = Path(__file__).parents[2]
PATHS = {
    name: Path(script).stem[2:] if name != "Home" else "" for name, (script, _) in PAGES.items()
}


def test_eight_visitors_each_get_their_own_result(browser, server, tmp_path):
    visitors = [Visitor(browser, server.url) for _ in range(8)]
    expected = []
    for number, visitor in enumerate(visitors):
        path = write_csv(cohort(20 + 2 * number, seed=number), tmp_path / f"cohort-{number}.csv")
        expected.append(run(Study(), read(path)).verdict.findings[0])
        visitor.open("Data").upload(path).go("Robust SVM")
    for visitor in visitors:
        visitor.main.get_by_text("Run", exact=True).click()
    for number, visitor in enumerate(visitors):
        visitor.sees(expected[number]).sees(f"cohort-{number};")
        visitor.go("Results").sees(f"cohort-{number};")
        assert not any(f"cohort-{other}" in visitor.text for other in set(range(8)) - {number})
        visitor.context.close()
    assert len(set(expected)) > 4
    Visitor(browser, server.url).open("Results").sees("Your runs appear here").context.close()


def test_the_server_is_local_and_writes_no_upload_to_disk(visitor, server, tmp_path):
    sockets = psutil.Process(server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
    path = write_csv(cohort(100, features=1000), tmp_path / "large.csv")
    visitor.open("Data")
    before = psutil.Process(server.pid).io_counters().write_chars
    visitor.upload(path).sees("1,000")
    assert psutil.Process(server.pid).io_counters().write_chars - before < path.stat().st_size / 4
    assert [file for file in server.scratch.rglob("*") if file.is_file()] == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_every_page_as_the_first_with_its_theme(browser, tmp_path, source):
    """The package is installed apart from the checkout; its dependencies are this environment's."""
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    target = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, CHECKOUT], check=True)
        target = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "site", target], check=True
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    compare = ["compare", "bcell-all", "--method", "lda", "--out", "out"]
    subprocess.run([sys.executable, "-m", "robustsvm", *compare], check=True, **options)
    assert (tmp_path / "out/report.html").exists()
    assert (tmp_path / "site/robustsvm/dashboard/app.py").exists()
    with serving(**options) as process:
        for name, path in list(PATHS.items())[:: -1 if source == "wheel" else 4]:
            visitor = Visitor(browser, process.url, scheme="dark").open(path)
            assert visitor.page.title() == f"{name} · robustsvm" and len(visitor.text) > 150
            shade = visitor.page.get_by_test_id("stApp").evaluate(
                "e => getComputedStyle(e).backgroundColor"
            )
            assert shade == "rgb(18, 22, 28)"
            visitor.context.close()
