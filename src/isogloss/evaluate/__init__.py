"""Scores of a space on test data."""
