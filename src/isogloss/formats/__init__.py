"""Files that users bring and other tools read."""
