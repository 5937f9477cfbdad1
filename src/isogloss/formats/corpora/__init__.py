"""Files of running text."""
