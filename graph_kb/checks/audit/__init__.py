"""Tests the checkers: with faults that they must catch, and changes that they must ignore."""
