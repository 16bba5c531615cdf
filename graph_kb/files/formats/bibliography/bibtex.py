"""BibTeX and BibLaTeX."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping

from graph_kb.files.formats.bibliography.entries import labelled_ids, pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.tagged import OPENING
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.name_lists import has_initials, people_in
from graph_kb.files.values.names import Author, organization, person
from graph_kb.model.dates import lenient_date
from graph_kb.model.scalars import MAX_PASSAGE_LENGTH
from graph_kb.text.lookups import one_line

# What these libraries log is reported as findings instead.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())

# Above the first entry there may be comments, or lines such as "EXPORT DATE: ...".
_START = re.compile(r"(?:(?:%.*|[^%\n].{0,40}|)\n)*? *@\w+ ?\{[^=\n]*\s*[\w-]+ *= *[{\"\w]")
# Scopus makes a key from the first author's name, with any comma that is in it.
_KEY_LINE = re.compile(r"^( *@\w+ ?\{)([^={}\n]*)(?=, *$)", re.M)
_NAME_PART = re.compile(r"(?:^|,) ?(family|given|prefix|suffix) ?= ?(\{.*?\}(?= ?,|$)|[^,]*)")
_NOT_WORKS = ("xdata", "set")
# What a chapter or a paper takes from the volume that its `crossref` names.
_INHERITED = ("author", "editor", "date", "year", "month", "booktitle", "journal", "volume")

Fields = dict[str, str]


def recognizes(file: File) -> bool:
    return bool(_START.match(file.text()[:OPENING]))


def read(file: File) -> FileContents:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry

    plain = _latex_decoder()
    contents = FileContents()
    with file.parsed_as("BibTeX"):
        text = _KEY_LINE.sub(lambda line: line[1] + re.sub(r"[,\s]", "_", line[2]), file.text())
        # Values are left as written, since the library does not join the parts round a `#`.
        library = parse_string(text, parse_stack=[])
        entries = list(library.entries)
        for block in library.failed_blocks:
            # Citation keys are not stored, so an entry that repeats one is still read.
            repeats = isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock)
            if not repeats:
                message = "This entry cannot be read; check its braces, quotes and commas."
                contents.refuse("INVALID_RECORD", message, _place(file, block.start_line))
            elif isinstance(entry := block.ignore_error_block, Entry):
                entries.append(entry)
        if not entries and not library.failed_blocks:
            raise file.unreadable("has no BibTeX entries; check the file, or use --as.")
        strings: Fields = {}
        for string in library.strings:
            strings[string.key.lower()] = _evaluate(string.value, strings)
        own = [{f.key.lower(): _evaluate(str(f.value), strings) for f in e.fields} for e in entries]
        by_key = {entry.key.lower(): fields for entry, fields in zip(entries, own, strict=True)}
        for entry, fields in zip(entries, own, strict=True):
            if entry.entry_type.lower() not in _NOT_WORKS:
                place, fields = _place(file, entry.start_line), _with_inherited(fields, by_key)
                contents.extend(_entry(place, entry.entry_type, fields, plain))
    return contents


def _evaluate(value: str, strings: Fields) -> str:
    """A field's text: its parts out of their braces or quotes, and `@string` names replaced."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', value) if "#" in value else ():
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            parts.append(value[start : mark.start()].strip())
            start = mark.end()
    parts.append(value[start:].strip())
    texts = [p[1:-1] if p[:1] in ("{", '"') else strings.get(p.lower(), p) for p in parts]
    if len(texts) > 1 and sum(map(len, texts)) > MAX_PASSAGE_LENGTH:
        raise ValueError("a value that is joined with # is too long")
    return "".join(texts)


def _with_inherited(fields: Fields, by_key: Mapping[str, Fields]) -> Fields:
    volume = by_key.get(fields.get("crossref", "").strip().lower(), {})
    inherited = {name: volume[name] for name in _INHERITED if name in volume}
    if "year" in fields:
        inherited.pop("date", None)
    for key in fields.get("xdata", "").split(","):
        inherited |= by_key.get(key.strip().lower(), {}) if key.strip() else {}
    return inherited | fields


def _entry(place: str, type: str, fields: Fields, plain: Callable[[str], str]) -> FileContents:
    def field(names: str) -> str:
        return one_line(next(filter(None, map(fields.get, names.split())), ""))

    published = re.findall(r"https?://[^\s{}]+", field("howpublished"))
    archive = field("eprinttype archiveprefix").lower()
    return read_entry(
        place,
        title=plain(field("title")),
        subtitle=plain(field("subtitle")),
        doi=field("doi"),
        urls=map(_verbatim, [field("url"), *published]),
        authors=_names(field("author"), plain),
        editors=_names(field("editor"), plain),
        date=lenient_date(field("date")) or lenient_date(*map(field, ("year", "month", "day"))),
        attachments=field("file"),
        identifiers=[
            *pubmed_ids(_verbatim(field("pmid pubmed_id")), _verbatim(field("pmcid"))),
            f"{archive}:{field('eprint')}" if archive in ("arxiv", "pubmed") else "",
            *labelled_ids(fields.get("note", "")),
        ],
        types=[type, *map(field, ("type", "document_type", "entrysubtype"))],
        status=field("pubstate status"),
        abstract=field("abstract"),
        references=[field("references cited-references")],
        journal=plain(field("journal journaltitle booktitle")),
        volume=plain(field("volume")),
        issue=plain(field("number issue")),
        pages=_verbatim(field("pages")).replace("--", "-"),
    )


def _names(field: str, plain: Callable[[str], str]) -> Iterator[Author | None]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    for name in split_multiple_persons_names(field):
        parts = {part: plain(value) for part, value in _NAME_PART.findall(name)}
        if "family" in parts:
            family = f"{parts.get('prefix', '')} {parts['family']}"
            yield person(family, parts.get("given", ""), parts.get("suffix", ""))
        elif _is_braced(name) and not has_initials(plain(name)):
            yield organization(plain(name))
        else:
            yield from people_in(plain(name))


def _is_braced(name: str) -> bool:
    """Whether one pair of braces holds the whole name, which is how a group's name is written."""
    depth = 0
    for at, character in enumerate(name):
        depth += {"{": 1, "}": -1}.get(character, 0)
        if not depth:
            return at > 0 and at == len(name) - 1
    return False


def _place(file: File, line: int | None) -> str:
    return f"{file.name}:{(line or 0) + 1}"


def _verbatim(value: str) -> str:
    return re.sub(r"\\url|\\(?=[_%&#~])|[{}]", "", value)


def _latex_decoder() -> Callable[[str], str]:
    from pylatexenc import latex2text  # type: ignore[import-untyped]

    context = latex2text.get_default_latex_context_db()
    symbols = {"textless": "<", "textgreater": ">", "textbar": "|", "LaTeX": "LaTeX", "TeX": "TeX"}
    macros = [latex2text.MacroTextSpec(name, text) for name, text in symbols.items()]
    context.add_context_category("symbols", macros=macros, prepend=True)
    decoder = latex2text.LatexNodes2Text(latex_context=context)

    def plain(value: str) -> str:
        if not re.search(r"[\\$~`]|--|''", value):
            return value.replace("{", "").replace("}", "")
        # In a field, a bare % or & is the character, and neither a comment nor a column.
        text = decoder.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", value))
        return unicodedata.normalize("NFC", text)

    return plain
