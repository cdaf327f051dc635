"""Runs every benchmark, or the named ones, each in a process of its own."""

import argparse
import subprocess
import sys

NAMES = (
    "interfaces",
    "dashboard",
    "studies",
    "svm_solver",
    "logistic_path",
    "reading",
    "preprocessing",
    "svm_accuracy",
    "logistic_accuracy",
    "calibration",
)

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
for name in parser.parse_args().names or NAMES:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
