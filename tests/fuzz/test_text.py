"""The readers of free text keep their promises on any text."""

from contextlib import suppress
from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_kb import InputError, KnowledgeBase, RefusedError
from graph_kb.model.dates import read_date
from graph_kb.model.scalars import format_time, parse_time
from graph_kb.text.addresses import normal_url
from graph_kb.text.lookups import normal_doi
from graph_kb.text.quotes import find_quote
from graph_kb.text.sentences import sentence_spans
from tests.fuzz.mutating import damaged_text, fuzzing, texts
from tests.samples import add, cite, claim, document, evidence, sources

PROSE = "On 9 March 2024, Dr. Lee's long-term revenue didn't rise by 1,200.5 (or 3%).\n- It fell."
prose = damaged_text(PROSE) | texts


@pytest.fixture(scope="module")
def stored():
    with KnowledgeBase() as kb:
        add(kb, sources("ann"), document("d", "ann", text=PROSE), claim(text=PROSE))
        add(kb, evidence("e", document="d", quote=PROSE), cite("e"))
        yield kb


@fuzzing
@given(damaged_text("2024-03-09T14:30:00.5+02:00") | texts)
def test_a_time_is_refused_or_round_trips(text):
    try:
        time = parse_time(text)
    except ValueError:
        return
    assert parse_time(format_time(time)) == time


@fuzzing
@given(st.sampled_from(["9 March 2024", "03/09/24", "2024-03-09 14:30"]).flatmap(damaged_text))
def test_a_date_is_refused_or_can_be_stored(text):
    with suppress(ValueError):
        assert read_date(text, "dmy").tzinfo == UTC


@fuzzing
@given(damaged_text("https://web.archive.org/web/2020/http://u:p@A.example:80/x?utm_source=1#y"))
def test_a_normal_url_stays_as_it_is(text):
    url = normal_url(text)
    assert url is None or normal_url(url) == url


@fuzzing
@given(damaged_text("https://doi.org/10.1000/XYZ(1)%2F2."))
def test_a_normal_doi_stays_as_it_is(text):
    doi = normal_doi(text)
    assert doi is None or normal_doi(doi) == doi


@fuzzing
@given(prose, prose)
def test_a_quote_is_found_within_its_text(quote, text):
    assert find_quote(quote, f"{text} ({quote})") is not None
    if span := find_quote(quote, text):
        assert 0 <= span[0] <= span[1] <= len(text)


@fuzzing
@given(prose)
def test_sentences_are_in_order_and_lose_no_word(text):
    spans = list(sentence_spans(text))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    # Not every letter: a list marker, such as "a)", is dropped.
    for word in ("March", "revenue", "fell"):
        assert sum(text[start:end].count(word) for start, end in spans) == text.count(word)


@fuzzing
@given(text=prose)
def test_any_text_can_be_searched_and_traced(stored, text):
    with suppress(InputError):
        assert {hit.id for hit in stored.search(text)} <= {"c", "d", "e"}
    with suppress(InputError):
        for sentence in stored.trace(text).sentences:
            assert sentence.label != "grounded" or sentence.spans


@fuzzing
@given(text=prose)
def test_no_claim_contradicts_its_own_copy(text):
    with KnowledgeBase() as kb, suppress(RefusedError):
        add(kb, claim("one", text), claim("other", text))
        assert kb.count("contradiction") == 0
