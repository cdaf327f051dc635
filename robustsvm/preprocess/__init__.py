"""Preprocessing of spectra, counts and plain tables."""
