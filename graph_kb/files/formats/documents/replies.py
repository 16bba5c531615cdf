"""Divides an email's body among those who wrote it: the sender, and whoever is quoted."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from graph_kb.files.values.names import Author, author_named, identity_in
from graph_kb.model.dates import month_named

# ">From " is how a mailbox escapes a line, and ">5 mg" is a figure.
_QUOTED = re.compile(r" {0,3}>(?!From |=? ?\d+(?:[.,]\d+)? ?(?:%|[a-zµ]{1,2}\b)) ?")
_ATTRIBUTION = re.compile(
    r"(?P<before>.*?)\s*\b(?:wrote|writes|a écrit|escribió|escreveu|ha scritto|schrieb|schreef"
    r"|skrev|kirjoitti|napisała?|napsala?|írta|yazdı|a scris|menulis|написала?|пишет|έγραψε|写道"
    r"|작성)\b(?:\([aа]\))?(?P<after>[^:]*|.*[>)]):"
    # In any language, a date and a time, and then an address.
    r"|(?P<dated>.*(?:19|20)\d\d.*\d[:.]\d\d.*<\s*\S+@\S+\s*>)[^:]{0,40}:"
)
_ADDRESS = re.compile(r"[<(\[]?(?:mailto:)?\s*([^\s<>()\[\]@]+@[^\s<>()\[\]@]+\.\w+)")
_DATE = re.compile(r".*\d(?:st|nd|rd|th)?[)\s,.]*(?:[AP]\.?M\b\.?|Uhr\b)?(?: [A-Z]{1,3}T\b)?", re.S)
_FROM = re.compile(
    r"\*?(?:From|Von|De|De la|Van|Da|Från|Fra|Frá|Od|Lähettäjä|Saatja|Feladó|Kimden|Gönderen|Dari"
    r"|Nuo|Šalje|Từ|От|От кого|Від|Από|מאת|من|差出人|送信者|发件人|寄件者|寄件人"
    r"|보낸 ?사람) ?:\*? *(\S.*)"
)
# A header in any language: a short label and a colon.
_HEADER = re.compile(r"\*?[^\W\d][^:\d]{0,24}:\*?(?!//) *(.*)")
_SENT = re.compile(r".*(?:19|20)\d\d.*\d[:.h]\d\d.*")
_LONGEST_ATTRIBUTION = 300
_DEEPEST = 50

Passage = tuple[str, Sequence[Author]]


def passages(lines: list[str], writers: Sequence[Author], depth: int = 0) -> Iterator[Passage]:
    """Each passage with its writers. A quoted one has none if the mail does not say whose it is."""
    quoted: Sequence[Author] = ()
    is_reply = any(map(_QUOTED.match, lines))

    def is_quoted(line: str) -> bool:
        return bool(_QUOTED.match(line)) or (is_reply and line.startswith(">"))

    for is_quotation, group in groupby(lines, is_quoted):
        block = list(group)
        if is_quotation:
            inner = [re.sub(r"^ *> ?", "", line) for line in block]
            if depth < _DEEPEST:
                yield from passages(inner, quoted, depth + 1)
            else:
                yield "\n".join(inner), ()
            continue
        # Outlook, and most programs when they forward, mark only where the older message starts.
        start = 0
        for at in range(len(block)):
            if (older := _older_message(block, at, is_reply)) is not None:
                yield "\n".join(block[start : at + 1]), writers
                start, writers = at + 1, older
        yield "\n".join(block[start:]), writers
        filled = [line for line in block if line.strip()]
        # Between the parts of one quotation stand answers, which name nobody.
        if filled and (named := _attributed(filled[-2:])) is not None:
            quoted = named


def _older_message(lines: list[str], at: int, is_reply: bool) -> list[Author] | None:
    """Who wrote what follows this line, if it starts an older message that has no `>` marks."""
    following = [line.strip() for line in lines[at + 1 : at + 5] if line.strip()]
    if not following:
        return None
    if sender := _sender(_plain(lines[at]), list(map(_plain, following)), lines[at - 1 : at]):
        return _named(sender)
    near = lines[max(at - 1, 0) : at + 1]
    # In prose, "In 2019 Fox wrote:" has neither an address nor a time of day.
    is_dated = re.search(r"@|\d:\d\d", " ".join(near)[: 2 * _LONGEST_ATTRIBUTION])
    return _attributed(near) if is_dated and not is_reply else None


def _plain(line: str) -> str:
    return line.strip()[:_LONGEST_ATTRIBUTION].replace("：", ":")


def _sender(line: str, following: list[str], before: list[str]) -> str | None:
    """The sender, if the line is the header that names one above an older message."""
    values = [found[1] for found in takewhile(bool, map(_HEADER.fullmatch, following)) if found]
    if found := _FROM.fullmatch(line):
        return found[1] if values else None
    # In another language, it is the first of the headers, and the next says when it was sent.
    is_first = not any(_HEADER.fullmatch(_plain(each)) for each in before)
    is_block = is_first and len(values) > 2 and _SENT.fullmatch(values[0])
    return found[1] if is_block and (found := _HEADER.fullmatch(line)) and "@" in line else None


def _attributed(lines: list[str]) -> list[Author] | None:
    """Whom a line such as "On 3 March, Ada Fox wrote:" names. It may be wrapped over two."""
    line = lines[-1].strip().replace("：", ":")
    if len(lines) > 1 and re.match(r"(?:On|Am|Le|El|Em|Il|Op|Den) .*\d", lines[0]):
        line = f"{lines[0].strip()} {line}"
    if len(line) > _LONGEST_ATTRIBUTION or not (found := _ATTRIBUTION.fullmatch(line)):
        return None
    text = found["dated"] or found["after"].strip() or found["before"]
    address = _ADDRESS.search(text)
    name, rest = (text[: address.start()], text[address.start() :]) if address else (text, "")
    if date := _DATE.match(name):
        words = name[date.end() :].strip(" ,").split()
        # In "On 3 March Ada Fox", the month follows the last figure. "10:00 May Lee" is a name.
        has_month = (
            words and not re.search(r"\d{4}|:", date[0]) and month_named(words[0].strip(","))
        )
        name = " ".join(words[1:] if has_month else words)
    is_name = all(word[0].isupper() for word in name.strip("\"' ").split()[-1:])
    return _named(name + " " + rest) if address or is_name else []


def _named(text: str) -> list[Author]:
    address = _ADDRESS.search(text[:_LONGEST_ATTRIBUTION])
    name = text[: address.start() if address else _LONGEST_ATTRIBUTION].strip("\"'*, ")
    author = (
        author_named(name or address[1], identity_in(address[1])) if address else author_named(name)
    )
    return [author] if author else []
