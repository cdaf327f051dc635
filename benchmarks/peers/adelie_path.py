"""Times adelie's likelihood path on the problem that benchmarks/logistic_path.py left in a folder.

Runs in adelie's own environment, since that pins an older numpy.
"""

import sys
import time
from pathlib import Path

import adelie
import numpy as np


def main(folder: Path, repeats: int) -> None:
    y, lambdas = np.fromfile(folder / "y"), np.fromfile(folder / "lambdas")
    X = np.fromfile(folder / "X").reshape(-1, len(y)).T
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        fit = adelie.grpnet(
            X, adelie.glm.binomial(y), lmda_path=lambdas, early_exit=False, progress_bar=False
        )
        seconds.append(time.perf_counter() - start)
    models = np.column_stack([fit.intercepts, fit.betas.toarray()])
    np.append(min(seconds), models).tofile(folder / "answer")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
