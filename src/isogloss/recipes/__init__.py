"""End-to-end pipelines, from files to a space."""
