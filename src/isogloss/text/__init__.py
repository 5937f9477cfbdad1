"""Tokens, corpora, sub-words and lexicons."""
