"""One way to lock, check, replace and migrate everything that is saved."""
