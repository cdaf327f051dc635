"""How quickly the dashboard answers: alone, and with eight visitors who run again and again."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.common import header, memory_of, row, timed
from robustsvm.data.simulate import simulate_raman
from robustsvm.ui.page import PAGES
from tests.cohorts import write_csv
from tests.driver import Visitor, chromium, serving

# Timed in the page, from the click until the script has finished and the next frame is drawn.
_TIME_A_CLICK = """element => new Promise((resolve, reject) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (!document.querySelector('[data-test-script-state=notRunning]')) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    }).observe(document.body, {subtree: true, attributeFilter: ['data-test-script-state']});
    setTimeout(() => reject(`No answer to ${element.textContent}`), 20000);
    element.click();
})"""


def switch(visitor: Visitor, name: str) -> float:
    link = visitor.page.get_by_test_id("stSidebar").get_by_role("link", name=name)
    seconds = link.evaluate(_TIME_A_CLICK)
    visitor.settle(700)
    return seconds


def section(visitor: Visitor, name: str) -> float:
    button = visitor.main.get_by_text(name, exact=True).filter(visible=True).first
    seconds = button.evaluate(_TIME_A_CLICK)
    visitor.settle(700)
    return seconds


def rounds(click: Callable[[str], float], names: list[str]) -> str:
    times = [[click(name) for name in names] for _ in range(3)]
    return ", ".join(f"{name} {median(own):.2f}" for name, *own in zip(names, *times, strict=True))


def alone(visitor: Visitor) -> None:
    visitor.go("Robust SVM").run()
    row("Page switch", rounds(partial(switch, visitor), [*PAGES]))
    visitor.go("Robust SVM")
    row(
        "Display change",
        rounds(partial(section, visitor), ["Curves", "Patients", "Drivers", "Tuning", "Accuracy"]),
    )
    visitor.choose("Dataset", "Saliva Raman spectra, COVID-19").press("Run").page.wait_for_timeout(
        4000
    )
    start = time.perf_counter()
    visitor.main.get_by_text("Cancel", exact=True).click()
    visitor.main.get_by_text("Cancelled.").wait_for()
    row("Cancel, on saliva-raman", f"{time.perf_counter() - start:.2f}")


def beside_jobs(browser: Browser, url: str) -> None:
    """Other visitors' jobs fill the queue, and their browsers are elsewhere."""
    onlooker = Visitor(browser, url).open("Robust_SVM").run()
    for _ in range(3):
        other = Visitor(browser, url).open("Robust_SVM").press("Advanced")
        other.type("Permutations", 900).press("Run").context.close()
    names = ["Results", "Predict", "Data", "Robust SVM"]
    row("Page switch beside three jobs", rounds(partial(switch, onlooker), names))
    onlooker.context.close()


def crowd(visitors: list[Visitor], pid: int, folder: Path) -> None:
    onlooker = visitors.pop().open("Papers")
    for number, visitor in enumerate(visitors):
        spectra = simulate_raman(n_patients=16, replicates=4, seed=number)
        visitor.open("Data").upload(write_csv(spectra, folder / f"{number}.csv"))
        visitor.go("Robust SVM").press("Advanced")
    header("Round of eight runs", "Seconds", "A page switch meanwhile, s", "Server memory, MB")
    for seed in range(1, 5):
        start = time.perf_counter()
        for visitor in visitors:
            box = visitor.main.get_by_role("spinbutton", name="Seed")
            box.fill(str(seed))
            box.press("Enter")
        for visitor in visitors:
            visitor.settle(0).main.get_by_text("Run", exact=True).click()
        seconds = switch(onlooker, ("Results", "Predict")[seed % 2])
        for visitor in visitors:
            visitor.main.get_by_text("have changed").wait_for(state="detached")
            visitor.sees("Always answering").finishes()
        row(seed, f"{time.perf_counter() - start:.0f}", f"{seconds:.2f}", f"{memory_of(pid):.0f}")


def main() -> None:
    header("Measure", "Seconds")
    helping = partial(
        subprocess.run, [sys.executable, "-m", "robustsvm", "--help"], capture_output=True
    )
    row("robustsvm --help", f"{timed(helping, repeats=5)[0]:.2f}")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for title, cache in (
            ("with nothing compiled", {"NUMBA_CACHE_DIR": folder}),
            ("once compiled", {}),
        ):
            start = time.perf_counter()
            with serving(env=cache) as server:
                visitor = Visitor(browser, server.url).open().sees("Always answering")
                row(
                    f"From the command to Home's comparison, {title}",
                    f"{time.perf_counter() - start:.1f}",
                )
                if not cache:
                    alone(visitor)
                visitor.context.close()
        with serving() as server:
            beside_jobs(browser, server.url)
        with serving() as server:
            crowd([Visitor(browser, server.url) for _ in range(9)], server.pid, Path(folder))


if __name__ == "__main__":
    main()
