"""Every feature through Python, the command line and the browser, at two sizes, with peak memory.

The files are simulated. Python and the browser are timed in a process that is already running;
each command pays for its own start, for reading its file and for writing its report.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.common import header, row, watched
from robustsvm import Study, read, run, train
from robustsvm.data.simulate import simulate_counts, simulate_raman
from robustsvm.report.html import report
from robustsvm.study.preview import preview
from robustsvm.study.warm_up import compile_solvers
from tests.cohorts import write_csv
from tests.driver import Visitor, chromium, serving

Times = dict[str, str]
STRESS = Study(repeats=2, stress={"kinds": ["noise", "drift", "shift"], "target": "new"})


def in_python(spectra: Path, counts: Path) -> Times:
    times, kept = {}, {}

    def step(name: str, work: Callable[[], object]) -> None:
        times[name] = watched(lambda: kept.update({name: work()}), os.getpid())

    step("Read spectra", lambda: read(spectra))
    data = kept["Read spectra"]
    step("Preprocess", lambda: preview(data, None))
    step("Compare SVMs", lambda: run(Study(rho_curve=True), data))
    step("Report", lambda: report(kept["Compare SVMs"]))
    step("Stress test", lambda: run(STRESS, data))
    step("Train", lambda: train(Study(method="robust-svm"), data))
    step("Predict", lambda: kept["Train"].predict(read(spectra)))
    step("Read counts", lambda: read(counts))
    step("Compare logistic", lambda: run(Study(contamination={}), kept["Read counts"]))
    return times


def on_command_line(spectra: Path, counts: Path) -> Times:
    folder = spectra.parent
    (folder / "stress.toml").write_text(STRESS.to_toml())
    commands = {
        "Read spectra": f"inspect {spectra.name}",
        "Compare SVMs": f"compare {spectra.name} --out svm",
        "Stress test": f"compare {spectra.name} --study stress.toml --out stress",
        "Train": f"train {spectra.name} --method robust-svm --out model",
        "Predict": f"predict model {spectra.name} --out calls.csv",
        "Read counts": f"inspect {counts.name}",
        "Compare logistic": f"compare {counts.name} --contaminate --out genes",
    }
    times = {}
    for name, command in commands.items():
        arguments = [sys.executable, "-m", "robustsvm", *command.split()]
        process = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL)
        times[name] = watched(process.wait, process.pid)
        assert process.returncode == 0, command
    return times


def in_browser(spectra: Path, counts: Path) -> Times:
    with serving() as server, chromium() as browser:
        visitor = Visitor(browser, server.url).open().sees("Always answering")
        step = partial(watched, pid=server.pid)
        visitor.go("Data")
        times = {"Read spectra": step(lambda: visitor.upload(spectra).sees("Patient column"))}
        times["Preprocess"] = step(lambda: visitor.go("Preprocessing"))
        times["Compare SVMs"] = step(visitor.go("Robust SVM").run)
        times["Report"] = step(partial(visitor.press("Export").download, "Report", spectra.parent))
        times["Stress test"] = step(visitor.go("Stress test").run)
        visitor.go("Predict")
        times["Train"] = step(lambda: visitor.press("Train on all samples").sees("2. New samples"))
        times["Predict"] = step(lambda: visitor.upload(spectra).sees("By sample"))
        visitor.go("Data")
        times["Read counts"] = step(lambda: visitor.upload(counts).sees("Expression by sample"))
        times["Compare logistic"] = step(visitor.go("Robust logistic").run)
    return times


def main() -> None:
    compile_solvers()
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            spectra = simulate_raman(n_patients=30 * scale, replicates=8, n_points=1000, seed=11)
            counts = simulate_counts(n_samples=80 * scale, n_genes=10_000, seed=11)
            files = (
                write_csv(spectra, Path(folder, "s.csv")),
                write_csv(counts, Path(folder, "c.csv")),
            )
            columns = [measure(*files) for measure in (in_python, on_command_line, in_browser)]
        sizes = f"{len(spectra):,} spectra × 1,000, {len(counts)} samples × 10,000 genes"
        header(sizes, "Python", "Command line", "Browser")
        for feature in columns[0]:
            row(feature, *(column.get(feature, "–") for column in columns))


if __name__ == "__main__":
    main()
