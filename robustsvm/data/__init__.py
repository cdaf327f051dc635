"""Datasets and where they come from: files, the catalog and simulators."""
