"""Clicks that cross other messages on their way, as they do on a busy server."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from robustsvm import Study
from tests.driver import PATIENCE

# Home's progress bar asks for news every 10 ms, so that a request is always under way.
EAGER_TIMERS = """
const every = window.setInterval;
window.setInterval = (tick, delay, ...rest) =>
    every(tick, delay === 500 && location.pathname === "/" ? 10 : delay, ...rest);
"""


class Lane:
    """One direction of a page's connection, which can be held up."""

    def __init__(self):
        self.end, self.held, self.waiting = None, False, []

    def carry(self, frame):
        self.waiting.append(frame)
        if not self.held:
            self.release()

    def pass_one(self):
        self.end.send(self.waiting.pop(0))

    def release(self):
        self.held = False
        while self.waiting:
            self.pass_one()


def lanes(page):
    """The lanes to the server and to the browser."""
    up, down = Lane(), Lane()

    def connect(browser):
        up.end, down.end = browser.connect_to_server(), browser
        browser.on_message(up.carry)
        up.end.on_message(down.carry)

    page.route_web_socket("**/_stcore/stream*", connect)
    return up, down


def overtake(visitor, up, down, first, second):
    """Make both clicks, and let the second arrive just as the page starts to answer the first."""
    up.held = down.held = True
    for count, target in enumerate((first, second), 1):
        target.click()
        visitor.until(lambda count=count: len(up.waiting) >= count)
    up.pass_one()

    def drawing():
        return any(ForwardMsg.FromString(f).HasField("page_config_changed") for f in down.waiting)

    visitor.until(drawing, pause=1)
    up.release()
    down.release()
    return visitor.settle()


def in_sidebar(visitor, text):
    return visitor.page.get_by_test_id("stSidebar").get_by_text(text, exact=True)


def test_a_demo_starts_while_home_is_still_computing(visitor):
    _, down = lanes(visitor.page)
    visitor.page.add_init_script(EAGER_TIMERS)
    visitor.page.goto(visitor.url)
    computing = visitor.main.get_by_test_id("stProgress")
    computing.or_(visitor.main.get_by_text("Always answering")).first.wait_for(timeout=PATIENCE)
    visitor.page.wait_for_timeout(100)
    down.held = True
    visitor.main.get_by_text("Run the demo").first.click()
    visitor.page.wait_for_timeout(150)
    down.release()
    visitor.sees("The data is simulated")


def test_run_is_not_lost_to_a_change_that_overtakes_it(visitor):
    line = lanes(visitor.page)
    visitor.open("Robust_SVM").choose("Dataset", "Breast cancer, Wisconsin")
    run = visitor.main.get_by_text("Run", exact=True)
    overtake(visitor, *line, run, in_sidebar(visitor, "SVG")).sees("Always answering")


def test_a_preprocessing_setting_counts_though_its_page_is_left_at_once(visitor, tmp_path):
    line = lanes(visitor.page)
    visitor.page.set_viewport_size({"width": 1440, "height": 4000})  # scrolling closes a list
    option = visitor.open("Preprocessing").option("Components", "3")
    overtake(visitor, *line, option, in_sidebar(visitor, "Robust SVM")).run().press("Export")
    assert Study.open(visitor.download("study.toml", tmp_path)).preprocessing.components == 3
