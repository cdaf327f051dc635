"""Timings against peers, and measurements of accuracy. Run `python -m benchmarks --help`."""
