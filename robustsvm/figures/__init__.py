"""A Result or a Dataset in, a Plotly figure out."""
