"""Widgets, state and background jobs: the only Streamlit imports of the package."""
