"""What makes a large batch quick changes no result, and leaves the process as it was."""

import gc
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_kb import KnowledgeBase, RefusedError
from graph_kb.control.garbage import collecting_rarely
from graph_kb.counting.facts import Facts
from graph_kb.model.digests import canonical_json
from graph_kb.text.terms import indexed_terms, term_of, words_in

SCALARS = st.none() | st.booleans() | st.integers() | st.text() | st.floats(-1e300, 1e300)


def test_the_collector_does_not_search_a_batch_while_it_is_read():
    counts = []

    def sources():
        for number in range(3_000):
            counts.append(gc.get_stats()[0]["collections"])
            yield {"type": "source", "id": f"s{number}"}

    with KnowledgeBase() as kb:
        assert kb.add(sources()).inserted == 3_000
    assert counts[0] == counts[-1]


def test_a_refused_batch_leaves_the_collector_as_it_was():
    usual = gc.get_threshold()
    with KnowledgeBase() as kb, pytest.raises(RefusedError):
        kb.add([{"type": "claim"}])
    assert gc.get_threshold() == usual


def test_batches_that_overlap_leave_the_collector_as_it_was():
    usual, first, second = gc.get_threshold(), collecting_rarely(), collecting_rarely()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual


@given(st.recursive(SCALARS, lambda each: st.lists(each) | st.dictionaries(st.text(), each)))
def test_canonical_json_is_sorted_and_compact(value):
    expected = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert canonical_json(value) == expected.encode()


@pytest.mark.parametrize("code", ["B12", "1200", "2nd", "7" * 70, "running" * 8 + "sing1", "x²"])
def test_a_code_is_indexed_under_the_term_that_a_search_asks_for(code):
    assert indexed_terms(code) == " ".join(map(term_of, words_in(code)))


def test_a_count_frees_its_facts_without_a_collection():
    records = [{"type": "claim", "id": "c", "text": "It works."}]
    for id in "ab":
        records += [
            {"type": "source", "id": f"s{id}"},
            {"type": "evidence", "id": id, "text": "Seen.", "sources": [f"s{id}"]},
            {"type": "citation", "evidence": id, "claim": "c", "stance": "supports"},
        ]
    with KnowledgeBase() as kb:
        kb.add(records)
        gc.collect()
        with collecting_rarely():
            before = sum(isinstance(each, Facts) for each in gc.get_objects())
            assert kb.studies("c").support.count == 2
            assert sum(isinstance(each, Facts) for each in gc.get_objects()) == before
