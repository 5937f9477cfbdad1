"""A whole comparison from one file: a grid of systems and tests, run as shared steps."""
