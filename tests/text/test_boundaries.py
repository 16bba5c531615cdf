"""A quote may not start or end within a word or a figure. In each case, [ and ] mark the quote."""

import re

import pytest

from graph_kb import QuoteState, RefusedError
from graph_kb.text.passages import find_whole_words
from graph_kb.text.quotes import find_quote
from graph_kb.text.sentences import pieces_of
from tests.samples import add, cite, claim, document, evidence, refused, sources, standings

SPLIT = [
    *("in[effective at lowering]", "[it was harm]less", "non-[significant]", "[smoke]-free"),
    *("in-\n  [effective]", "in\u00ad[effective]", "in\u200b[effective]", "[we can]’t"),
    *("не[эффективен]", "अ[प्रभावी]", "[कम]ी", "[cafe]\u0301", "[vitamin B]12", "[COVID]-19"),
    *("1[5 mg]", "0.[5 mg]", "0[.5 mg]", "at .[5 mg]", "0·[5 mg]", "1,[500 mg]", "1\u202f[500 mg]"),
    *("[by 1].5", "[by 1.]5", "[by 1],5", "[by 10]⁶", "[by 10]^6", "[by 1]½", "[by 5]k", "1/[5]"),
    *("by -[3]", "r=−[0.89]", "by − [0.89]", "(–[3])", "by -[.5]", "by -[$5]", "by +[3]"),
    *("2-[5 mg]", "2–[5 mg]", "[CD4]+ cells", "剂量为1[5毫克]", "变化为-[3]", "十[五毫克]"),
]
WHOLE = [
    *("was [effective].", "“[effective]”", "it—[effective]—was", "it--[effective]", "'[safe]'"),
    *("[by 15].", "[by 15], then", "([15 mg])", "[by -3]", "- [3 points]", "p=[0.5]", "$[5]"),
    *("[cut mortality]12,13", "[it fell.]12 Then", "12[The trial]", "in 2019 [500 died]"),
    *("and/[or]", "ineffective, then [effective]", "17 mg or [7 mg]", "in-\n\n[Effective]"),
    *("海带[降低血压]的作用", "昆布は[血圧を下げ]ます", "สาหร่าย[ลดความดัน]โลหิต", "用[DNA]检测"),
    *("剂量为[15毫克]每天", "人[々は]", "ｺﾝ[ﾌﾞ]ﾀ"),
]


def read(case):
    before, quote, after = re.split(r"[\[\]]", case)
    return quote, before + quote + after, (len(before), len(before) + len(quote))


@pytest.mark.parametrize("case", SPLIT)
def test_part_of_a_word_or_a_figure_is_not_found(case):
    quote, text, _ = read(case)
    assert (find_quote(quote, text), find_whole_words(quote, text)) == (None, None)


@pytest.mark.parametrize("case", WHOLE)
def test_whole_words_are_found(case):
    quote, text, span = read(case)
    assert find_quote(quote, text) == span


def test_other_typography_or_lost_spaces_hide_no_split():
    assert find_quote("effective at lowering", "ineﬀective  at\nlowering") is None
    assert find_whole_words("effective at lowering", "itwasineffectiveatlowering") is None
    assert find_whole_words("5 mg of kelp daily", "with15mgofkelpdaily") is None
    assert find_whole_words("effective at lowering", "itwaseffectiveatloweringit") == (5, 24)


def test_a_long_sentence_is_offered_in_pieces_that_can_be_quoted():
    text = "海带海带海带海12345带海带"
    pieces = [text[start:end] for start, end in pieces_of(text, (0, len(text)), 10)]
    assert pieces == ["海带海带海带海", "12345带海带"]


@pytest.mark.parametrize("case", ["It was in[effective].", "With 1[5 mg].", "It was -[0.89]."])
def test_every_way_to_write_such_a_quote_is_refused(kb, case):
    quote, text, (start, end) = read(case)
    add(kb, sources("ada"), document("d", "ada", text=text), document("bare", "ada"), claim())
    (loose,) = refused(kb, evidence("e", document="d", quote=quote))
    (placed,) = refused(kb, evidence("e", document="d", quote=quote, start=start, end=end))
    assert (loose.code, placed.code) == ("QUOTE_NOT_FOUND", "QUOTE_MISMATCH")
    assert all(repr(text) in error.message for error in (loose, placed))
    with pytest.raises(RefusedError, match="splits a word or a figure"):
        kb.cite("c", "d", start, end, "supports")
    add(kb, evidence("early", document="bare", quote=quote))
    with pytest.raises(RefusedError, match="splits a word or a figure"):
        kb.amend("bare", "Its text came.", text=text)


def test_a_version_that_has_the_quote_only_within_a_word_outdates_it(kb):
    add(kb, sources("ada"), document("d", "ada", text="It was effective."), claim())
    add(kb, evidence("e", document="d", quote="effective"), cite("e"))
    add(kb, document("d2", "ada", text="It was ineffective.", replaces="d"))
    assert kb.records(["e"])["e"].quote.state is QuoteState.OUTDATED
    assert standings(kb) == {"e": "OUTDATED"}
