"""How much a run tries: everything with GRAPH_KB_SLOW_TESTS=1, as in CI, and else a part."""

import math
import os

import pytest

IS_THOROUGH = os.environ.get("GRAPH_KB_SLOW_TESTS") == "1"


def tries(thorough):
    """How many random cases to try: this many in a thorough run, and else a tenth."""
    return thorough if IS_THOROUGH else math.ceil(thorough / 10)


def slow(*cases):
    """Values of one parameter that only a thorough run tries."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]
