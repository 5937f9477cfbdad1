"""Proofreads a translation: what is missing, misspelled or rendered otherwise."""
