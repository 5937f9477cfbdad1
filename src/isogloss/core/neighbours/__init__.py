"""Exact nearest neighbours: `search` is the entry, and the others serve it."""
