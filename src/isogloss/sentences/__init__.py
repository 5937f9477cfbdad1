"""From texts to vectors. docs/sentences.md has the method."""
