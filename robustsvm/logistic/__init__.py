"""Sparse logistic regression by density power divergence."""
