"""How a language builds its words: lemmas, families and morphemes."""
