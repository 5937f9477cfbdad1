"""Word vectors by negative sampling: options, schedule and threads."""
