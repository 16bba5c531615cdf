"""One module for each family of commands. Each has an `app`, and imports nothing heavy."""
