"""Finding texts of one language for texts of another: `search` and `mine`."""
