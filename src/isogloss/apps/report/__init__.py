"""One self-contained HTML page about a pair of languages in a space."""
