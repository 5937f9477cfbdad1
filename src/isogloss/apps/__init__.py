"""Whole applications on top of the library."""
