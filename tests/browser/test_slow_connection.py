"""Clicks that cross other messages on their way, as they do on a busy server."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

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


def test_a_demo_starts_while_home_is_still_computing(visitor):
    _, down = lanes(visitor.page)
    visitor.page.add_init_script(EAGER_TIMERS)
    visitor.page.goto(visitor.url)
    visitor.main.get_by_test_id("stProgress").wait_for(timeout=PATIENCE)
    visitor.page.wait_for_timeout(100)
    down.held = True
    visitor.main.get_by_text("Run the demo").first.click()
    visitor.page.wait_for_timeout(150)
    down.release()
    visitor.sees("The data is simulated")


def test_run_is_not_lost_to_a_change_that_overtakes_it(visitor):
    up, down = lanes(visitor.page)
    visitor.open("Robust_SVM").choose("Dataset", "Breast cancer, Wisconsin")
    up.held = down.held = True
    visitor.main.get_by_text("Run", exact=True).click()
    visitor.until(lambda: len(up.waiting) == 1)
    visitor.page.get_by_test_id("stSidebar").get_by_text("SVG").click()
    visitor.until(lambda: len(up.waiting) == 2)
    up.pass_one()
    drawing = ("delta", "page_config_changed")
    visitor.until(
        lambda: any(ForwardMsg.FromString(f).WhichOneof("type") in drawing for f in down.waiting), 1
    )
    up.release()
    down.release()
    visitor.sees("Always answering")
