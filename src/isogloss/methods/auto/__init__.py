"""The default method: skip-gram vectors, and all that a dictionary and spelling add to them."""
