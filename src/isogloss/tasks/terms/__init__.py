"""Finds, in parallel text, the phrases that are translated as a whole."""
