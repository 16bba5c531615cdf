"""Finds the records that are probably one origin, though nothing says that they are.

Likeness is between two records, and is not transitive. Each kind is a `LikenessRule` in a module
of this package, where it is found without being listed.
"""
