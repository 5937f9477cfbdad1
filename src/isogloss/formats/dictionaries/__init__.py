"""Files of words with their translations."""
