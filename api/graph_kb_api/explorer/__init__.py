"""The web explorer: pages that show why a claim counts as it does."""
