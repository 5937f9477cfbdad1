"""Paths or data in memory, read and checked before any long work."""
