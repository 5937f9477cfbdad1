"""Files of items with labels or ratings."""
