"""New dictionary entries: the lexemes, terms and names that the dictionary lacks."""
