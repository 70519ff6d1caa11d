"""Fitting a table from end to end, the fitted model, and its file."""
