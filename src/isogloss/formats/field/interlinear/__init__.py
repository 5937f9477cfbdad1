"""Interlinear texts, to sentences of analysed words and back with nothing lost."""
