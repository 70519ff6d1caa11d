"""Recognising statistics, models and scores in plain arithmetic."""
