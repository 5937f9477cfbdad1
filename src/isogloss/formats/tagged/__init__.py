"""Sentences with a tag for each token: CoNLL-U and token-tag columns."""
