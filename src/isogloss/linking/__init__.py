"""The word aligner: which word of a line translates which word of its translation."""
