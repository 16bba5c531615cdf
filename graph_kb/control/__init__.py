"""How a caller controls a running operation: cancelling it, watching it and retrying it safely."""
