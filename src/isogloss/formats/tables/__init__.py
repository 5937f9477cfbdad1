"""Rows of cells, whatever they hold."""
