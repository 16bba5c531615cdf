"""Works out what a batch would do, without writing. `graph_kb.commit` then stores it."""
