"""One name without what is written around it: markup, "et al.", roles, degrees and "for the".

Readers store names in this form, and the count compares stored names in it. So verdicts depend on
these functions, and changing them changes the rules.
"""

import html
import re
from functools import lru_cache

from graph_kb.text import name_words as words
from graph_kb.text.lookups import one_line
from graph_kb.text.runs import CJK, plain_letters, words_of

# A longer text is no name, and is left as it is.
LONGEST = 500
REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
FOR_A_GROUP = r"(?i:(?:(?:for and |writing )?on behalf of|for(?= the )) (?:the )?)"

_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,10};")
_TAG = re.compile(
    r"<sup>[^<]{0,40}</sup>|</?(?:[abiup]|em|strong|span|su[bp]|scp?|font|mark|div|italic|bold)"
    r"(?:\s[^<>@]{0,500})?>|\\(?:text(?:bf|it|sc)|emph|underline)(?=\{)|\[\[|\]\]",
    re.I,
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()]{1,500}\)")
_MARKS = re.compile(
    r"[*†‡§¶✉{}\u200b\xad\ufeff]|[¹²³⁰⁴-⁹](?:,(?=[¹²³⁰⁴-⁹]))?"
    rf"|(?<=[a-z{CJK}])\d\d?(?:,\d\d?)+\b"
)
_FULL_WIDTH = str.maketrans("，；、｜／＆（）［］．\u3000", ",;;|/&()[]. ")
_OTHERS = re.compile(
    r"(?<![\s,])[\s,]*(?:[(\[]?(?:\b(?!(?-i:ET Al|Etal))et\.? ?al(?:ii|ia)?(?![\w-])"
    r"|^\d+ (?:others|more)$|\bet coll\b|\bи др\b"
    r"|(?:\band\b|\bwith\b|&|\+) ?(?:(?:\d+|his|her|their) )?"
    r"(?:others|(?<=\d )more|colleagues|(?-i:associates|collaborators|team|group|al)|co-?workers"
    r"|co-?authors|(?:other|more) authors)(?! ?\w\w)"
    r"|(?-i:\b(?:u\. ?a\.|y (?:cols?|otros)\b|e (?:cols?|outros)\b)))\.?[)\]]?|\.{3}|…"
    rf"|(?<=[{CJK}]{{2}})(?:等人?|ほか)$|(?<=[ ,])(?:等人?|ほか|他|외(?: \d+[인명])?)$)",
    re.I,
)
# A reference manager takes "al." for the family name.
_OTHERS_INVERTED = re.compile(r"^(?:[Aa]l\.?,? (?:(.*) )?[Ee]t|AL\., ET|[Ee]t\.?, [Aa]l)\.?$")
_LEAD = re.compile(rf"^{FOR_A_GROUP}")
_WORD = re.compile(r"[^\s,]+")
_VOWEL = re.compile("[AEIOUY]")
_FULL = "[A-Za-zÀ-ÖØ-öø-ž]{2,}+"
_GIVEN = rf"(?:{_FULL}|[A-Z]\.?)"
_ORDINARY = re.compile(rf"(?:{_FULL}(?:[ -]{_FULL})*, )?{_GIVEN}(?:[ -]{_GIVEN})*")


@lru_cache(maxsize=1024)
def is_ordinary(name: str) -> bool:
    """Whether it is plainly one name with nothing around it, as "Fox, Ada M." and "A. Fox" are.

    Most names are, and the rules that clean and divide names would leave them as they are.
    """
    if not (len(name) <= LONGEST and name.istitle() and _ORDINARY.fullmatch(name)):
        return False
    own = [word for word in words_of(plain_letters(name)) if len(word) > 1]
    return bool(own) and words.RESERVED.isdisjoint(own) and not _OTHERS.search(name)


def without_markup(text: str) -> str:
    """Without tags, entities and footnote marks, and with full-width punctuation as ASCII's."""
    text = _ENTITY.sub(lambda entity: html.unescape(html.unescape(entity[0])), text)
    text = re.sub(r"(?i)<br ?/?>", "\n", _LINK.sub(r"\1", text))
    return _MARKS.sub("", _TAG.sub("", text)).translate(_FULL_WIDTH)


def without_others(text: str) -> str:
    """Without "et al.", "and colleagues" or the like."""
    return _OTHERS.sub("", _OTHERS_INVERTED.sub(r"\1", text))


@lru_cache(maxsize=100_000)
def plain_name(name: str) -> str:
    """The name alone. A remark in brackets stays, since it may tell two namesakes apart."""
    if len(name) > LONGEST or is_ordinary(name):
        return one_line(name)
    name = re.sub("^(?:and|&) ", "", without_others(one_line(without_markup(name))))
    if (signed := re.sub("^(?i:(?:written )?by):? ", "", name)) != name and reads_as_person(signed):
        name = signed
    # "For the Record" may be an outlet.
    name = _LEAD.sub("", name) if name[:1].islower() or names_a_body(name) else name
    name = REMARK.sub(lambda remark: "" if _is_decoration(remark[0][1:-1]) else remark[0], name)
    name = one_line(name).replace(" ,", ",").strip(" ,;")
    if names_a_body(name):
        return name
    before, _, last = name.rpartition(",")
    # After a family and a given name, "Ed." is no name.
    others = [words.SHORT_ROLES] if "," in before and last.endswith(".") else []
    return _without_degrees(before if before and is_role(last, *others) else name)


def without_remarks(name: str) -> str:
    return " ".join(REMARK.sub("", name).split()) or name


def names_a_body(name: str) -> bool:
    """Whether it has a word such as "Institute", other than in an affiliation in brackets."""
    return not words.BODIES.isdisjoint(re.findall(r"\w+", without_remarks(name).lower()))


def is_role(text: str, *others: frozenset[str]) -> bool:
    """Whether it is "editor", "corresponding author" or the like. `others` are further roles."""
    text = (text.partition(" of ")[0] if others else text).replace("(s)", "").strip()
    # "HG" and "TR" are initials.
    if text.isupper() and len(text) < 4 and text != "CEO":
        return False
    own = set(words_of(text)) - words.ROLE_QUALIFIERS
    return text == "ed." or (bool(own) and own <= words.ROLES.union(*others))


def are_degrees(text: str) -> bool:
    written = _WORD.findall(re.sub(r"\.|-B?C\b", "", text))
    return bool(written) and all(each in words.DEGREES or each == "PHD" for each in written)


def may_be_initials(word: str) -> bool:
    letters = re.sub(r"[.‐-]", "", word)
    return letters.isupper() and len(letters) <= (
        4 if _VOWEL.search(letters) and "." not in word else 8
    )


def is_whole_name(text: str) -> bool:
    """Whether it has more than a family name such as "van den Berg", and more than initials."""
    own = [w for w in _WORD.findall(text) if w.strip(".") not in words.GENERATIONS]
    # At the end, as in "Anh Do", it is no particle.
    last = [word for word in own[-1:] if word.istitle() or word.lower() not in words.PARTICLES]
    own = [word for word in own[:-1] if word.lower() not in words.PARTICLES] + last
    return len(own) > 1 and any(len(part) > 1 for word in own for part in word.split("."))


def reads_as_person(text: str) -> bool:
    """Whether it is two to four capitalised words, besides particles, and names no body."""
    own = [word for word in text.split() if word not in words.PARTICLES]
    are_names = all(word[0].isupper() and not re.search(r"[\d@&]", word) for word in own)
    return 1 < len(own) <= 4 and are_names and not names_a_body(text)


def _is_decoration(remark: str) -> bool:
    return is_role(remark, words.SHORT_ROLES) or (are_degrees(remark) and len(remark) > 2)


def _without_degrees(name: str) -> str:
    """The name without its degrees. "MD" in "Smith MD" is initials, and "MA" may be a name."""
    found = list(_WORD.finditer(name))
    count = len(found)
    while count and are_degrees(found[count - 1][0]):
        count -= 1
    if not 0 < count < len(found):
        return name
    rest, first = name[: found[count - 1].end()], found[count]
    letters = first[0].replace(".", "")
    follows_a_comma = name[len(rest)] == ","
    has_given = "," in rest or any(len(each) <= 2 and each.isupper() for each in rest.split())
    # In "Braga, Alcione MS" they are middle initials.
    is_plain = (
        len(letters) > 2
        or count + 1 < len(found)
        or (has_given and (follows_a_comma or letters in words.USUAL_DEGREES))
    )
    is_family = letters in words.ALSO_FAMILY_NAMES and not follows_a_comma
    is_degree = not letters.isupper() or (is_whole_name(rest) and is_plain and not is_family)
    return rest if is_degree else name[: first.end()]
