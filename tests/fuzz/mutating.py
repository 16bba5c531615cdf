"""Strategies that damage valid input, which gets further into a parser than noise does."""

import copy
import os

from hypothesis import settings
from hypothesis import strategies as st

# Raise GRAPH_KB_FUZZ for a longer run.
fuzzing = settings(max_examples=int(os.environ.get("GRAPH_KB_FUZZ", "20")))

AWKWARD = [
    *"\0\r\n\t\"'`\\{}[]()<>,;|@#%&=:./-_ ",
    *"\u00a0\u00ad\u0301\u200b\u2028\u202e\ufeff\x1a\x1b\x85²٣½ßİﬁ漢😀",
    *("", "-\n", "..", "-1", "0", "1e999", "NaN", "9" * 30, "9" * 5000, "a" * 600, "null"),
    *("0000", "9999-12-31", "0001-01-01T00:00+23:59", "31/02/2024", "May", "n't", "not", "and"),
    *("http://[", "https://", "10.1000/", "0000-0002-1825-0097", "auto:", "algorithm:", "et al."),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=8).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)


@st.composite
def damaged_bytes(draw, data):
    pieces = texts.map(str.encode) | st.binary(max_size=3)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(data) + 1)))
        end = start + draw(st.sampled_from([0, 1, 2, 5, 20, len(data)]))
        data = data[:start] + draw(pieces | st.just(data[start:end] * 2)) + data[end:]
    return data


def damaged_text(text):
    return damaged_bytes(text.encode()).map(lambda data: data.decode(errors="replace"))


def _slots(value):
    is_dict = isinstance(value, dict)
    for key in value if is_dict else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


@st.composite
def damaged_json(draw, value):
    """With values dropped, replaced, or swapped for others from the same document."""
    root = [copy.deepcopy(value)]
    for _ in range(draw(st.integers(1, 3))):
        slots = list(_slots(root))[::-1]
        holder, key = draw(st.sampled_from(slots))
        if holder is not root and draw(st.integers(0, 4)) == 4:
            del holder[key]
        else:
            own = st.sampled_from([other[name] for other, name in slots]).map(copy.deepcopy)
            holder[key] = draw(own | texts | json_values)
    return root[0]
