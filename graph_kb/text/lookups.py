"""The forms in which an import compares DOIs, titles, names, files and claims.

Records are filed under keys that are made from them, so they are part of the stored format.
"""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from graph_kb.text.addresses import normal_url
from graph_kb.text.dois import DOI, DOI_PREFIX, plain_doi, with_plain_dois
from graph_kb.text.runs import without_accents, words_of

_WHOLE_DOI = re.compile(
    rf"(?:doi:?\s*|(?:info|urn):doi[/:]|(?:https?://)?(?:dx\.|www\.)?doi\.org/)*({DOI})"
    r"(?: \[doi\])?",
    re.I,
)
# Nearly every DOI is written so, with nothing to decode.
_PLAIN_DOI = re.compile(rf"(?:https://doi\.org/)?({DOI_PREFIX}/[\w.()-]+)", re.A)
_DOI_IN_PATH = re.compile(rf"/doi/(?:(?:abs|full|pdf|epdf)/)?({DOI})")
_SURROGATE = re.compile("[\ud800-\udfff]")
# "Retracted papers in surgery" is about retractions, so a mark needs punctuation or capitals.
_MARK = r"(retracted(?: and (?:replaced|republished))?|withdrawn|temporary removal)"
_MARKED_TITLE = re.compile(
    rf"^\W{{0,3}}{_MARK}(?: (?:article|paper|chapter|publication))? ?[:\])] ?"
    rf"| ?[(\[]{_MARK}(?: (?:article|paper|publication))?"
    r"(?:\.? see .*| in:.*|\.?[)\]]\.?)$"
    r"|(?-i:^(REMOVED): ?|^(RETRACTED)(?: ARTICLE)? (?:[-–—] |(?=[A-Z][a-z])))",
    re.I,
)
# "Temporary removal: …" may be a subject, and so may "Withdrawn: a memoir".
_SURE_MARK = re.compile("(?i:retracted|withdrawn)|(?:TEMPORARY REMOVAL|REMOVED)")
_WITHDRAWN_AS_SUBJECT = re.compile("Withdrawn: [a-z]")
# A paper prints its own title and DOI within this many characters of its start.
_OPENING = 5_000
CITED_YEAR = re.compile(r"(?:1[6-9]|20)[0-9]{2}[a-z]?")


def storable(text: str) -> str:
    """The text with LF line ends, and without the characters that a store cannot hold."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: object) -> str:
    """The text in Unicode's NFC form, with each run of white space as one space."""
    text = str(text)
    is_plain = text.isascii() and "\0" not in text
    return " ".join((text if is_plain else unicodedata.normalize("NFC", storable(text))).split())


def claim_key(text: str) -> str:
    return one_line(text).casefold().rstrip(".")


def normal_doi(text: str) -> str | None:
    """The DOI that a text is, bare or as a link, in lower case and with any version."""
    if plain := _PLAIN_DOI.fullmatch(text):
        return plain_doi(plain[1])
    text = with_plain_dois(unicodedata.normalize("NFKC", text)).strip()
    if url := normal_url(text):
        parts = urlsplit(url)
        if in_path := _DOI_IN_PATH.search(unquote(parts.path)):
            return plain_doi(in_path[1])
        text = unquote(parts.netloc + parts.path)
    match = _WHOLE_DOI.fullmatch(text)
    return plain_doi(match[1]) if match else None


def dois_in(text: str) -> set[str]:
    return set(map(plain_doi, re.findall(DOI, with_plain_dois(text))))


def title_key(title: str) -> str:
    return " ".join(words_of(title))


def without_mark(title: str) -> str:
    """A title without a leading "RETRACTED:", a closing "[Withdrawn]" or the like."""
    return _MARKED_TITLE.sub("", title)


def has_retraction_mark(title: str) -> bool:
    """Whether a mark that `without_mark` removes says that the work no longer stands."""
    return any(
        _SURE_MARK.fullmatch(mark[mark.lastindex or 0])
        and not _WITHDRAWN_AS_SUBJECT.match(title, mark.start())
        for mark in _MARKED_TITLE.finditer(title)
    )


def title_forms(title: str | None) -> list[str]:
    """The key of a title, and of the title without any mark of a retraction."""
    return [title_key(form) for form in {title, without_mark(title)}] if title else []


def base_name(file: str | None) -> str:
    return PurePosixPath(file).name.casefold() if file else ""


def stem_of(file: str | None) -> str | None:
    return PurePosixPath(file).stem if file else None


def opening_of(text: str | None) -> str | None:
    return None if text is None else text[:_OPENING]


def name_key(name: str) -> str:
    return title_key(name) or name


def name_words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in words_of(without_accents(name)) if len(word) > 1}


def authors_and_year(text: str) -> tuple[set[str], str] | None:
    """The surnames and the year in a citation such as "Okafor et al. (2021)"."""
    words = name_words([text]) - {"and", "et", "al"}
    years = {word for word in words if CITED_YEAR.fullmatch(word)}
    return (words - years, min(years)[:4]) if len(years) == 1 and len(words) > 1 else None
