"""One server for several visitors: the queue, the workspaces and the way it listens."""

import sys
import time
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from robustsvm import InputError
from robustsvm.cancel import checkpoint
from robustsvm.ui import server
from robustsvm.ui.jobs import Job, Queue
from robustsvm.ui.workspace import (
    MOST_RESULTS,
    WORKSPACES,
    Upload,
    UploadedFile,
    Workspace,
    Workspaces,
)
from tests.cohorts import cohort, write_csv


def finished(*jobs):
    for _ in range(2000):
        if not any(job.active for job in jobs):
            return [job.state for job in jobs]
        time.sleep(0.01)
    raise TimeoutError


def test_a_visitor_with_many_jobs_does_not_keep_another_waiting():
    queue, order, gate = Queue(slots=1), [], Event()
    jobs = {
        name: Job(name, lambda _, n=name: (gate.wait(), order.append(n)))
        for name in ("a1", "a2", "a3", "b1", "c1")
    }
    for name, job in jobs.items():
        queue.submit(name[0], job)
    gate.set()
    finished(*jobs.values())
    assert order == ["a1", "b1", "c1", "a2", "a3"]


def test_running_and_queued_jobs_can_be_cancelled():
    queue, started = Queue(slots=1), Event()

    def forever(_):
        started.set()
        while True:
            checkpoint()

    running, queued = Job("running", forever), Job("queued", lambda _: pytest.fail("it ran"))
    queue.submit("a", running)
    queue.submit("b", queued)
    started.wait()
    queued.cancel()
    running.cancel()
    assert finished(running, queued) == ["cancelled", "cancelled"]


@pytest.mark.parametrize(
    ("error", "shown"),
    [(InputError("Too few."), "Too few."), (KeyError("secret"), "The run failed.")],
)
def test_only_messages_meant_for_users_are_shown(error, shown):
    def fail(_):
        raise error

    job = Job("failing", fail)
    job.perform()
    assert job.state == "failed" and job.error.startswith(shown) and "secret" not in job.error


def page_whose_job_ends_halfway():
    import time
    from threading import Event

    from robustsvm.ui.running import start_button, watch
    from robustsvm.ui.session import workspace

    space, gate = workspace(), Event()
    if not space.jobs:
        space.start("slot", "Working", lambda _: gate.wait())
    start_button("Run", "slot")
    gate.set()
    while space.busy("slot"):
        time.sleep(0.01)
    watch("slot")


@pytest.fixture
def own_main(monkeypatch):
    """AppTest leaves its script as __main__, which processes spawned by later tests would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


def test_a_job_that_ends_while_the_page_is_drawn_leaves_no_button_disabled(own_main):
    page = AppTest.from_function(page_whose_job_ends_halfway).run(timeout=60)
    assert not page.exception and not page.button[0].disabled


def test_an_upload_counts_though_the_data_page_was_left_before_it_was_read(own_main, tmp_path):
    key, space = WORKSPACES.enter(None)
    file = UploadedFile("mine.csv", write_csv(cohort(), tmp_path / "mine.csv").read_bytes())
    space.uploads["data"] = Upload(files=[file], edition=1)
    page = AppTest.from_file(Path(__file__).parents[2] / "app.py")
    page.session_state["workspace key"] = key
    page.switch_page("pages/3_Robust_SVM.py").run(timeout=60)
    assert not page.exception and page.selectbox(key="dataset").value == "upload"


def page_whose_reader_breaks():
    from robustsvm.ui.uploading import uploader

    def reader(*files, **options):
        raise MemoryError

    uploader("data", reader)


def test_a_reader_that_breaks_says_so_and_leaves_nothing_pending(own_main):
    key, space = WORKSPACES.enter(None)
    upload = space.uploads["data"] = Upload(files=[UploadedFile("a.csv", b"1")], edition=1)
    page = AppTest.from_function(page_whose_reader_breaks)
    page.session_state["workspace key"] = key
    assert not page.run(timeout=60).exception and "could not be read" in page.error[0].value
    assert upload.read_edition == upload.edition


def test_a_workspace_opens_only_to_its_own_key_and_user():
    spaces = Workspaces()
    key, own = spaces.enter(None, "first")
    assert len(key) >= 43 and spaces.enter(key, "first") == (key, own)
    for other_key, other in (spaces.enter(key, "second"), spaces.enter("chosen", "first")):
        assert other is not own and other_key not in (key, "chosen")


def test_memory_is_bounded_and_idle_visitors_cannot_push_out_work():
    spaces = Workspaces(most_bytes=2500, most_visitors=5)
    keys = []
    for _ in range(3):
        key, space = spaces.enter(None)
        space.views.once("data", lambda: np.zeros(1000, dtype=np.uint8))
        keys.append(key)
        spaces.trim()
    for _ in range(20):
        spaces.enter(None)
        spaces.trim()
    assert [spaces.enter(key)[0] == key for key in keys] == [False, True, True]


def test_only_the_newest_results_are_kept():
    space = Workspace()
    for number in range(50):
        space.keep(number, None)
    assert list(space.runs) == list(range(50 - MOST_RESULTS, 50))


@pytest.mark.parametrize(
    ("team", "sign_in", "address"),
    [
        (None, False, "127.0.0.1"),
        (None, True, "127.0.0.1"),
        ("lab.test", False, "127.0.0.1"),
        ("lab.test", True, "0.0.0.0"),
    ],
)
def test_the_server_listens_on_the_network_only_behind_a_sign_in(
    monkeypatch, team, sign_in, address
):
    calls = []
    monkeypatch.setattr(server, "has_sign_in", lambda: sign_in)
    monkeypatch.setattr(server.cli, "main", lambda arguments, **_: calls.extend(arguments))
    server.serve(8501, team)
    assert f"--server.address={address}" in calls
    assert ("--server.allowedHosts=lab.test" in calls) == bool(team)
