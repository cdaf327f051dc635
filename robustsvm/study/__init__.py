"""Describe a comparison, run it, and judge the outcome."""
