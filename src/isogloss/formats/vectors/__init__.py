"""Files and models that hold vectors."""
