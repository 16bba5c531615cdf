"""The questions that readers ask of one moment. Nothing here writes."""
