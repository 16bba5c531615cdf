"""Quotes as people copy them. The texts are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_kb.text.passages import find_whole_words, nearest_passage


@pytest.mark.parametrize(
    ("quote", "written"),
    [
        ("The kelp group had less", "Thekelpgrouphadless"),
        ("Thekelpgrouphadless", "The kelp group had less"),
        ("most of the roofs", "most ofthe roofs"),
        ("a significant effect", "a signi ficant ef fect"),
        ("the dataset", "the data set"),
        ("a well known nonlinear effect", "a well-known non-linear effect"),
        ("inter- national", "international"),
        ("moss - namely", "moss—namely"),
        ("5mg (p<0.05)", "5 mg ( p < 0.05 )"),
        ("3-4 days", "3 – 4 days"),
        ("it was -3", "it was − 3"),
        ("Fig. 3", "Fig.3"),
        ("12000 roofs", "12\u202f000 roofs"),
        ("10⁶ cells", "10^6 cells"),
        ("10^-3 m2", "10⁻³ m²"),
        ("-3  points", "−3points"),
        ("雨が 降った", "雨が降った"),
    ],
)
def test_spacing_and_hyphens_do_not_matter(quote, written):
    assert find_whole_words(quote, f"So: {written}; and so on") == (4, 4 + len(written))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("took 1 5 days", "took 15 days"),
        ("took 1-5 days", "took 15 days"),
        ("took 1-5 days", "took 1 5 days"),
        ("took 1. 5 days", "took 1.5 days"),
        ("took 1, 500 days", "took 1,500 days"),
        ("took 1 500 days", "took 1500 days"),
        ("it was .5", "it was. 5"),
        ("it was -3", "it was 3"),
        ("it was <0.05", "it was 0.05"),
        ("it was p < 0.05", "it was p > 0.05"),
        ("it was -.3", "it was .3"),
        ("it was -3", "it was - 3"),
        ("rows 2 -3", "rows 2-3"),
        ("(-3)", "(3)"),
        ("thechangeinallwas-3", "the change in all was 3"),
        ("-3 points", "3 points"),
        ("15 mg daily", "5 mg daily"),
        ("0.5 mg", "5 mg"),
        ("a dose of 15", "a dose of 1"),
        ("a dose of 1.5", "a dose of 1"),
        ("10^6 cells", "106 cells"),
        ("CD4- cells", "CD4 cells"),
        ("there was no table", "there was notable"),
        ("it is not able", "it is notable"),
        ("it is now here", "it is nowhere"),
        ("a typical case", "atypical case"),
        ("in significant ways", "insignificant ways"),
        ("insignificant ways", "significant ways"),
        ("they use less", "they useless"),
        ("saw the rapist", "saw therapist"),
        ("mans laughter", "man slaughter"),
        ("they re-sign", "they resign"),
        ("Rose", "rose"),
    ],
)
def test_another_word_figure_or_sign_is_not_the_quote(one, other):
    assert find_whole_words(one, other) is None
    assert find_whole_words(other, one) is None


def across(quote, *pages):
    text = "\f".join(pages)
    span = find_whole_words(quote, text)
    return span and text[span[0] : span[1]]


@pytest.mark.parametrize(
    ("foot", "head"),
    [
        ("1", "Journal of Roofs 4 (2020)"),
        ("Page 1 of 2", ""),
        ("", "- 2 -"),
        ("", "792 FOX et al."),
    ],
)
def test_a_quote_runs_over_a_page_break(foot, head):
    pages = f"So moss re-\n{foot}", f"{head}\nduced the runoff."
    assert across("moss reduced the runoff", *pages).startswith("moss re-")
    assert across("moss raised the runoff", *pages) is None


def test_a_running_head_is_known_by_recurring():
    pages = [f"Moss on roofs {790 + n}\n{body}" for n, body in enumerate(["it held", "the rain"])]
    assert across("it held the rain", *pages) == "it held\fMoss on roofs 791\nthe rain"
    assert across("it  held Moss on roofs 791 the rain", *pages)


@pytest.mark.parametrize("line", ["not", "15", "in 2020, never", "No", "Fox et al. (2020)"])
def test_a_line_of_the_text_is_not_skipped_at_a_page_break(line):
    assert across("it held the rain", f"So it held\n{line}", "the rain.") is None


def test_line_numbers_are_skipped_and_other_numbers_are_not():
    words = ["moss", "held", "7 mm", "of", "the", "rain"]
    for form in ("{n} {word}", "{word} {n}"):
        page = "\n".join(form.format(n=n, word=word) for n, word in enumerate(words, 41))
        assert across("moss held 7 mm of the rain", page, "End")
        assert across("moss held mm of the rain", page, "End") is None
    fifths = "\n".join(f"{n} w{n}x" if n % 5 == 0 else f"w{n}x" for n in range(1, 17))
    assert across("w9x w10x w11x", fifths, "End")
    assert across("wet dry", "2018 wet\n2019 dry\n2020 wet", "End") is None


@given(*[st.text("ab1 -.\n\f^⁶ﬁ\u00ad\u0301", max_size=12)] * 2)
def test_a_span_lies_within_the_text(quote, text):
    if span := find_whole_words(quote, text):
        assert 0 <= span[0] < span[1] <= len(text)


def test_the_nearest_passage_is_whole_words():
    text = "Nothing grew. Then the moss\nhalved the runoff on every roof. It rained."
    assert nearest_passage("moss doubled the runoff", text).endswith("moss halved the runoff")
    assert nearest_passage("Kelp lowers pulses", text) is None
