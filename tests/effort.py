"""How much a run tries: everything with GRAPH_KB_SLOW_TESTS=1, as in CI, and else a part."""

import math
import os

IS_THOROUGH = os.environ.get("GRAPH_KB_SLOW_TESTS") == "1"


def tries(thorough):
    """How many random cases to try: this many in a thorough run, and else a fifth."""
    return thorough if IS_THOROUGH else math.ceil(thorough / 5)
