"""One module for each kind of page. A handler takes a `Visit` and returns a response."""
