"""A real dashboard server on loopback, and a visitor in Chromium. Benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import TimeoutError, expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

CHROMIUM = os.environ.get("ROBUSTSVM_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PATIENCE = 240_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, port=None, python=sys.executable, **process_options):
    """Yields the process of `robustsvm app`, with its address as `.url`."""
    port = port or free_port()
    command = [python, "-m", "robustsvm", "app", "--port", str(port), *arguments]
    environment = (
        os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | process_options.pop("env", {})
    )
    server = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, **process_options
    )
    server.url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            try:
                urlopen(f"{server.url}/_stcore/health", timeout=1).close()
                break
            except OSError:
                assert server.poll() is None, "the server stopped"
                time.sleep(0.1)
        yield server
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


class Exchange:
    """Whether the server still owes the page a run. The page looks idle until that run starts."""

    def __init__(self):
        self.requests, self._started, self._answered = 0, 0, 0

    @property
    def waiting(self):
        return self._answered < self.requests

    def follow(self, websocket):
        self._answered = self.requests  # a page that was left is owed nothing
        websocket.on("framesent", self._sent)
        websocket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.requests += 1

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self._started = self.requests
        elif (
            message.HasField("script_finished")
            and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        ):
            self._answered = self._started


class Visitor:
    """One browser profile, with cookies of its own."""

    def __init__(self, browser, url, width=1440, height=900, scheme="light"):
        size = {"width": width, "height": height}
        self.context = browser.new_context(viewport=size, color_scheme=scheme)
        self.page, self.url, self.errors = self.context.new_page(), url, []
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.main = self.page.get_by_test_id("stMain")
        self._exchange = Exchange()
        self.page.on("websocket", self._exchange.follow)

    def until(self, condition, pause=20):
        deadline = time.monotonic() + PATIENCE / 1000
        while not condition():
            assert time.monotonic() < deadline, "the page did not get its answer"
            self.page.wait_for_timeout(pause)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.main.locator("h1").wait_for(timeout=PATIENCE)
        return self.settle()

    def settle(self, pause=250):
        """Wait for the script to finish, and insist that it showed no exception."""
        # On the page's own clock, so that it has sent its request however slowly it runs.
        self.page.evaluate("pause => new Promise(done => setTimeout(done, pause))", pause)
        self.until(lambda: not self._exchange.waiting)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        idle = '[data-testid="stApp"][data-test-script-state="notRunning"]'
        self.page.locator(idle).wait_for(timeout=PATIENCE)
        assert self.page.get_by_test_id("stException").count() == 0
        assert not self.errors
        return self

    def go(self, name):
        self.page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
        expect(self.page).to_have_title(f"{name} · robustsvm", timeout=PATIENCE)
        return self.settle()

    def press(self, text):
        self.main.get_by_text(text, exact=True).filter(visible=True).first.click()
        return self.settle()

    def option(self, label, option):
        """An option of a list, which is opened."""
        box = self.main.locator('[data-testid="stSelectbox"], [data-testid="stMultiSelect"]')
        box.filter(has=self.page.get_by_text(label, exact=True)).locator("input").click()
        return self.page.get_by_role("option", name=option, exact=True)

    def choose(self, label, option):
        self.option(label, option).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, label, value):
        box = self.main.get_by_role("spinbutton", name=label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def upload(self, *paths, label="Data files"):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        earlier = self._exchange.requests
        box.locator("input[type=file]").set_input_files(paths)
        self.until(lambda: self._exchange.requests > earlier)
        return self.settle()

    def download(self, text, folder):
        with self.page.expect_download(timeout=PATIENCE) as started:
            self.main.get_by_text(text, exact=True).filter(visible=True).first.click()
        path = Path(folder, started.value.suggested_filename)
        started.value.save_as(path)
        return path

    def sees(self, text):
        shown = self.main.get_by_text(text).first
        try:
            shown.or_(self.page.get_by_test_id("stException")).first.wait_for(timeout=PATIENCE)
        except TimeoutError as error:
            error.add_note(f"{self.page.url} shows: {self.page.inner_text('body')[:2000]!r}")
            raise
        return self.settle(0)

    def finishes(self):
        expect(self.main.get_by_test_id("stProgress")).to_have_count(0, timeout=PATIENCE)
        assert self.settle().main.get_by_test_id("stAlertContentError").all_inner_texts() == []
        return self

    def run(self):
        return self.press("Run").finishes().sees("Always answering")

    @property
    def text(self):
        return self.main.inner_text()
