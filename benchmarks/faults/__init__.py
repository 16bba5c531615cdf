"""Breaks graph-kb on purpose, and checks that nothing is lost. See docs/measurements.md."""
