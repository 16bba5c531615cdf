"""What the readers of documents share: titles, limits, and texts that have parts."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from importlib.metadata import version

from graph_kb.files.formats.contents import DocumentDraft, FileContents, Part
from graph_kb.files.formats.file import File
from graph_kb.files.values.names import Author
from graph_kb.model.content import Extractor
from graph_kb.model.findings import Finding
from graph_kb.model.scalars import MAX_DOCUMENT_LENGTH
from graph_kb.text.lookups import one_line, storable

_BETWEEN = "\n\n"
_MAX_TITLE_LENGTH = 500
_NO_TITLE = re.compile(
    r"(untitled|unknown|microsoft word - ).*|.*\.(docx?|pdf|dvi|indd|tex|qxd)"
    r"|(word )?document\d*|(powerpoint )?presentation\d*|",
    re.I,
)


def extractor(package: str) -> Extractor:
    return Extractor(name=package, version=version(package))


def real_title(title: object) -> str | None:
    """A title from a file's properties, unless it is one that a program made up."""
    text = one_line(title or "")[:_MAX_TITLE_LENGTH]
    return None if _NO_TITLE.fullmatch(text) else text


def check_length(file: File, length: int) -> None:
    if length > MAX_DOCUMENT_LENGTH:
        raise file.unreadable(f"has over {MAX_DOCUMENT_LENGTH:,} characters of text; split it.")


def document_contents(
    file: File, draft: DocumentDraft, warnings: Iterable[Finding] = ()
) -> FileContents:
    """What a document's reader returns: its draft, with the file's name and fingerprint added."""
    if not draft.text or draft.text.isspace():
        raise file.unreadable("has no text, so there is nothing to quote; leave it out.")
    check_length(file, len(draft.text))
    draft.place = draft.file = file.name
    draft.fingerprint = "sha256:" + hashlib.sha256(file.data).hexdigest()
    draft.authors = [*draft.authors, *file.options.named_authors()]
    return FileContents(documents=[draft], findings=list(warnings))


class Parts:
    """Builds a document's text from its pages, slides, sheets or messages."""

    def __init__(self, file: File, kind: str) -> None:
        self._file, self._kind = file, kind
        self._texts: list[str] = []
        self._parts: list[Part] = []

    def add(
        self,
        label: object,
        text: str,
        speakers: Sequence[Author] = (),
        time: datetime | None = None,
    ) -> None:
        if not (text := storable(text).strip()):
            return
        start = self._parts[-1].end + len(_BETWEEN) if self._parts else 0
        check_length(self._file, start + len(text))
        self._texts.append(text)
        self._parts.append(
            Part(self._kind, one_line(label), start, start + len(text), speakers, time)
        )

    def to_draft(
        self, package: str, title: object = None, kind: str | None = None
    ) -> DocumentDraft:
        return DocumentDraft(
            title=real_title(title),
            kind=kind,
            text=_BETWEEN.join(self._texts),
            parts=self._parts,
            published_at=min((part.time for part in self._parts if part.time), default=None),
            extractor=extractor(package),
        )
