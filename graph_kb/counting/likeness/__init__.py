"""Finds the records that are probably one origin, though nothing says that they are.

Likeness is between two records, and is not transitive. Many that are all alike through one thing
are a group. Each kind is a `LikenessRule` in a module of this package, where it is found without
being listed.
"""
