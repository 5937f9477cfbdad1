"""Mapping methods, one a file. `methods.align_arrays` is the way in.

A method takes two normalised float32 tables, most frequent word first, and an (m, 2) array of
row pairs. It returns `Maps`, which act on the right.
"""
