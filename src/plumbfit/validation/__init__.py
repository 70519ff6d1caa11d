"""Folds, the choice of alpha, and scores on held-out rows."""
