"""dpd_path against R glmnet and adelie: the same 100 values of λ, one thread a side.

ADELIE_PYTHON names the interpreter of an environment that has adelie. The peers run at their
default tolerances and on the column-major X that suits them; ours is the slower of both layouts.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import REAL_DATA, timed
from robustsvm.arrays import Floats
from robustsvm.logistic.path import dpd_path

PEERS = Path(__file__).with_name("peers")
# Samples, features, and the correlation between features of one module.
SHAPES = [
    (100, 2_000, 0.0),
    (100, 2_000, 0.5),
    (250, 2_000, 0.5),
    (100, 20_000, 0.5),
    (250, 20_000, 0.0),
    (250, 20_000, 0.5),
    (5_000, 200, 0.5),
    (1_000, 60_000, 0.5),
]


def simulated(n: int, p: int, correlation: float) -> tuple[Floats, Floats]:
    """Features in 20 correlated modules, ten of which have a slope of ±1."""
    rng = np.random.default_rng(0)
    X = np.sqrt(1 - correlation) * rng.standard_normal((n, p))
    X += np.sqrt(correlation) * rng.standard_normal((n, 20))[:, np.arange(p) % 20]
    return X, (rng.logistic(size=n) < X[:, :10] @ np.resize([1.0, -1.0], 10)).astype(float)


def problems() -> Iterator[tuple[str, Floats, Floats]]:
    prostate = REAL_DATA / "uploads" / "genes" / "prostate.csv.gz"
    if prostate.exists():
        table = pd.read_csv(prostate, index_col="sample")
        y = (table.pop("label") == "Tumor").to_numpy(float)
        yield "prostate", table.to_numpy(float), y
    for n, p, correlation in SHAPES:
        yield f"simulated, r = {correlation}", *simulated(n, p, correlation)


def peer_commands() -> dict[str, list[str]]:
    commands = {}
    if shutil.which("Rscript"):
        commands["glmnet"] = ["Rscript", str(PEERS / "glmnet_path.R")]
    if python := os.environ.get("ADELIE_PYTHON"):
        commands["adelie"] = [python, str(PEERS / "adelie_path.py")]
    return commands


def run_peer(
    command: list[str], X: Floats, y: Floats, lambdas: Floats, repeats: int
) -> tuple[float, tuple[Floats, Floats]]:
    """Its fastest time in seconds, and its intercepts and slopes."""
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"X": X.T, "y": y, "lambdas": lambdas}.items():
            values.ravel().tofile(Path(folder, name))
        one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([*command, folder, str(repeats)], check=True, env=one_thread)
        answer = np.fromfile(Path(folder, "answer"))
    models = answer[1:].reshape(len(lambdas), -1)
    return answer[0], (models[:, 0], models[:, 1:])


def objectives(X: Floats, y: Floats, lambdas: Floats, path: tuple[Floats, Floats]) -> Floats:
    intercepts, coefs = path
    margins = (intercepts[:, None] + coefs @ X.T) * (2 * y - 1)
    return np.logaddexp(0, -margins).mean(axis=1) + lambdas * np.abs(coefs).sum(axis=1)


def compare(X: Floats, y: Floats, commands: dict[str, list[str]]) -> list[str]:
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    depth = 1e-2 if len(X) < X.shape[1] else 1e-4  # glmnet's own grid
    lambdas = np.abs((y - y.mean()) @ X).max() / len(y) * np.geomspace(1, depth, 100)
    repeats = 1 if X.size > 1e7 else 5 if X.size >= 1e6 else 25  # milliseconds are noisy
    peers = [run_peer(command, X, y, lambdas, repeats) for command in commands.values()]
    layouts = np.ascontiguousarray(X), np.asfortranarray(X)
    likelihood, robust = (
        [timed(partial(dpd_path, A, y, alpha=alpha, lambdas=lambdas), repeats) for A in layouts]
        for alpha in (0.0, 0.5)
    )
    ours = [max(seconds for seconds, _ in runs) for runs in (likelihood, robust)]
    theirs = [seconds for seconds, _ in peers]
    best = np.min([objectives(X, y, lambdas, path) for _, path in peers], axis=0)
    excess = max((objectives(X, y, lambdas, path) / best - 1).max() for _, path in likelihood)
    return [
        *(f"{1000 * seconds:.1f}" for seconds in theirs + ours),
        *(f"{min(theirs) / seconds:.1f}x" for seconds in ours),
        f"{excess:.0e}",
    ]


def main() -> None:
    commands = peer_commands()
    if not commands:
        raise SystemExit("No peer to compare with: install R glmnet, or set ADELIE_PYTHON.")
    dpd_path([[0.0], [1.0]], [0, 1], alpha=0.0, lambdas=[0.1])  # compile
    header = ["data", "size", *(f"{name}, ms" for name in [*commands, "α = 0", "α = 0.5"])]
    header += ["α = 0 speed-up", "α = 0.5 speed-up", "worst relative excess of our objective"]
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for name, X, y in problems():
        cells = [name, "{:,} × {:,}".format(*X.shape), *compare(X, y, commands)]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
