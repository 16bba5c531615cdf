"""The quick paths for ordinary text give what the general rules give."""

import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_kb.files.values import name_lists
from graph_kb.text import cohorts, name_words, placeholders, plain_names
from graph_kb.text.registries import REGISTRIES, trial_numbers
from graph_kb.text.runs import words_of

FORMS = ("{}", "{}, Ada", "Fox, {}", "{} Fox", "Ada Fox, {}", "A. {}", "Ada Fox {} The Gray")
IN_PATTERNS = ["And", "Andal", "By", "Et Al", "Etal", "For", "On Behalf Of", "Nr", "With Team"]
INITIALS = ["M. D.", "N A", "N. R.", "O. V.", "U. A.", "Ada-M", "Émile"]


def readings(name):
    return (
        plain_names.plain_name.__wrapped__(name),
        placeholders.is_nobody.__wrapped__(name),
        list(name_lists._names_in(name, is_field=True)),
    )


def test_no_rule_would_change_an_ordinary_name(monkeypatch):
    lists = [each for each in vars(name_words).values() if isinstance(each, frozenset)]
    words = {word.title() for each in lists for word in each}.union(IN_PATTERNS, INITIALS)
    names = [form.format(word) for word in words for form in FORMS]
    quick = {name: readings(name) for name in filter(plain_names.is_ordinary, names)}
    assert {"Fox, Émile", "Fox, N. R.", "A. Van"} <= quick.keys()
    for module in (plain_names, placeholders, name_lists):
        monkeypatch.setattr(module, "is_ordinary", lambda name: False)
    plain_names.plain_name.cache_clear()
    placeholders.is_nobody.cache_clear()
    assert {name: readings(name) for name in quick} == quick


def test_ascii_is_split_into_words_as_other_text_is():
    text = "".join(f"a{chr(code)}B " for code in range(128))
    assert [*words_of(text), "é"] == words_of(text + "é")


def test_every_cohort_is_found_by_each_of_its_names():
    for names in cohorts._NAMES:
        for name in names:
            assert cohorts.cohorts_in(f"Sleep in the {name}") == (names[0],)


@pytest.mark.parametrize("pattern", [pattern for _, _, pattern in REGISTRIES])
@settings(max_examples=10)
@given(data=st.data())
def test_a_number_of_every_registry_is_found(pattern, data):
    written = data.draw(st.from_regex(pattern, fullmatch=True, alphabet=string.printable))
    assert trial_numbers(f"It is registered as {written}, they say.")
