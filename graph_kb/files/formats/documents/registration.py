"""Finds the registration that an article states as its own.

Another trial's number would make two studies one, so where there is doubt, none is read.
"""

import re
from collections.abc import Iterator

from graph_kb.files.formats.contents import DocumentDraft
from graph_kb.text.kinds import says_secondary
from graph_kb.text.lookups import one_line
from graph_kb.text.registries import trial_numbers
from graph_kb.text.sentences import NOT_ABBREVIATED

_OPENING = 500
_LONGEST_STATEMENT = 300

_NUMBER = r"(?:numbers?|nos?|identifiers?|ids?)\b\.?"
_REGISTRY = r"(?:clinical ?trials?\.gov|current controlled trials|eudract|isrctn)\b"
_NO_VERB = r"(?! +(?-i:[a-z]+ ))"
_KIND = r"(?:present|current|parent|main|original|clinical|randomi[sz]ed|controlled|study|trial)"
_STUDY = r"(?:stud(?:y|ies)|trials?|rct|protocol|research|project)\b"
_IN_SENTENCE = r"(?:[^.\n]|\.\S|\n(?!\n))"

# "Trial registration:", as a heading or at the start of a sentence.
_HEADING = re.compile(
    r"(?:^|(?<=\.)|(?<=\. \())[^\w\n(]{0,4}(?:\d[\d.]{0,5} ?)?"
    r"(?:(?:(?:clinical )?trials?|study|protocol) (?:(?:pre-?)?registration|registry|reg\b\.?)"
    rf"|registration(?= ?[:\n]| {_NUMBER}))"
    rf"(?: (?:{_NUMBER}|details|information|statement|and \w+))*+{_NO_VERB}",
    re.I | re.M,
)
# "The trial was registered", where the trial has no name that could be another's.
_SENTENCE = re.compile(
    rf"\b(?:(?:the\s+(?:{_KIND}\s+){{0,3}}|(?:this|our)\s+(?:[\w-]+,?\s+){{0,6}}?){_STUDY}"
    rf"(?! (?:by|of) (?-i:[A-Z])){_IN_SENTENCE}{{0,250}}?\b(?:(?:pre-?)?registered|registration)"
    r"|we\s+(?:\w+ly\s+)?(?:pre-?)?registered)\b",
    re.I,
)
# A note that begins with a registry or follows the funder, and "this trial (NCT…)".
_ASIDE = re.compile(
    rf"(?:\A|\n\n)[^\w\n]{{0,4}}(?:{_REGISTRY}{_NO_VERB}|(?:{_REGISTRY}|(?:clinical )?trial) "
    rf"(?:{_NUMBER}|(?:registration|information)(?: {_NUMBER})?+{_NO_VERB})"
    rf"|(?:pre-?)?registered (?:at|with|in|on|as|under)\b)"
    rf"|\((?:funded|supported) by[^()]{{0,200}}?(?={_REGISTRY})"
    rf"|\b(?:this|our|the\s+(?:present|current))\s+(?:[\w-]+,?\s+){{0,6}}?{_STUDY}\s+(?=[(\[])",
    re.I,
)
_OTHER_TRIAL = re.compile(
    r"\b(?:previous|earlier|prior(?! to)|another|other|ongoing|future|planned|upcoming|recent"
    r"|follow-up (?:trial|study)|similar|unlike|compared|whereas|et al|included|identified"
    r"|searched|none|not|see)\b",
    re.I,
)
_ABBREVIATION = re.compile(r"\b(reg|nos?|nr|id|ref|gov|com|org)\.(?=\s)", re.I)
_END = re.compile(rf"{NOT_ABBREVIATED}[.!?]\)?\s+(?=[A-Z])|\n\s*\n|\Z")
_REFERENCES = re.compile(r"^[#\d. ]*(?:references|bibliography|literature cited):? *$", re.I | re.M)
_ENDS_A_TITLE = re.compile(r"\[([^\[\]\n]{6,30})\]\.? *$", re.M)


def own_registrations(title: str | None, kind: str | None, text: str = "") -> list[str]:
    """The trial numbers in an article's title, and in its plainest statement of registration.

    A review or a news story has none: the trials that it names are those of others.
    """
    opening = text[:_OPENING].strip()
    # A PDF or a text often has its title only in its first lines.
    first_lines = [one_line(opening.partition("\n\n")[0]), opening.partition("\n")[0]]
    if any(says_secondary(kind, each) for each in ([title] if title else first_lines)):
        return []
    in_title = trial_numbers(" ".join([title or "", *_ENDS_A_TITLE.findall(opening)]))
    return list(dict.fromkeys([*in_title, *_stated(text)]))


def add_registrations(draft: DocumentDraft) -> DocumentDraft:
    draft.studies = own_registrations(draft.title, draft.kind, draft.text or "")
    return draft


def _stated(text: str) -> list[str]:
    if not trial_numbers(text):
        return []
    body = _REFERENCES.split(text, maxsplit=1)[0]
    for cue, where in ((_HEADING, text), (_SENTENCE, body), (_ASIDE, body)):
        if statements := list(filter(None, _statements(cue, where))):
            fullest = max(statements, key=len)
            # Statements that disagree are about several trials, as in a table of them.
            return fullest if all(set(each) & set(fullest) for each in statements) else []
    return []


def _statements(cue: re.Pattern[str], text: str) -> Iterator[list[str]]:
    """The numbers from each cue to the end of its sentence, or to a word about another trial."""
    for found in cue.finditer(text):
        if _OTHER_TRIAL.search(found[0]):
            continue
        rest = text[found.end() : found.end() + _LONGEST_STATEMENT].lstrip(".:*# \n")
        rest = _OTHER_TRIAL.split(_ABBREVIATION.sub(r"\1", rest), maxsplit=1)[0]
        yield trial_numbers(f"{found[0]} {_END.split(rest, maxsplit=1)[0]}")
