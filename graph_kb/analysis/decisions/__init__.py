"""The log of decisions: what people decided, whether it still stands, and how to undo it."""
