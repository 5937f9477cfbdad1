"""Parallel text: sentences with their translations."""
