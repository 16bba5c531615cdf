"""Reads an email: its body, subject, date and sender, and whom it quotes."""

import email
import email.policy
from contextlib import suppress
from dataclasses import replace
from typing import Any

from graph_kb.files.formats.contents import DocumentDraft, FileContents
from graph_kb.files.formats.decoding import legacy_encoding
from graph_kb.files.formats.documents.markup import keep_what_is_shown, parse_html, text_of
from graph_kb.files.formats.documents.parts import Parts, document_contents, extractor, real_title
from graph_kb.files.formats.documents.replies import passages
from graph_kb.files.formats.file import File
from graph_kb.files.values.names import Author, author_named, identity_in
from graph_kb.model.findings import Finding
from graph_kb.model.scalars import parse_time
from graph_kb.text.lookups import storable


def read(file: File) -> FileContents:
    with file.parsed_as("an email"):
        data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
        message = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("plain", "html"))
        text, warnings = ("", []) if body is None else _body_text(file, body)
        senders = message["from"].addresses if message["from"] else ()
        authors = [
            author_named(
                _header(sender.display_name or sender.addr_spec),
                identity_in(_header(sender.addr_spec)),
            )
            for sender in senders
        ]
        sent = None
        with suppress(ValueError):
            sent = parse_time(message["date"].datetime) if message["date"] else None
        attachments = sum(1 for _ in message.iter_attachments())
        title = real_title(message["subject"])
    if attachments:
        warning = f"Its attachments ({attachments}) were not read; save them, and import those."
        warnings.append(file.warning("NOT_CARRIED_OVER", warning))
    draft = _by_writer(file, text, list(filter(None, authors)), warnings)
    draft.title, draft.kind, draft.published_at = title, "email", sent
    return document_contents(file, draft, warnings)


def _by_writer(
    file: File, text: str, senders: list[Author], warnings: list[Finding]
) -> DocumentDraft:
    """The body. If it quotes other messages, each passage is a unit that belongs to its writer."""
    own = [*senders, *file.options.named_authors()]
    found = [each for each in passages(text.split("\n"), own) if each[0].strip()]
    if all(writers is own for _, writers in found):
        return DocumentDraft(authors=senders, text=text.strip(), extractor=extractor("graph-kb"))
    parts = Parts(file, "passage")
    for number, (passage, writers) in enumerate(found, 1):
        parts.add(number, passage, writers)
    draft = parts.to_draft("graph-kb")
    if all(writers or writers is own for _, writers in found):
        draft.authors = senders
    else:
        # A unit with no source falls to the document's, so the document must have none.
        warning = "It quotes lines without saying whose. A row that quotes them must name a source."
        warnings.append(file.warning("NO_SOURCE", warning))
    return draft


def _header(text: str) -> str:
    """A header's text. The parser leaves an address's non-ASCII bytes escaped."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _body_text(file: File, body: Any) -> tuple[str, list[Finding]]:
    """The text of a message's body, and any warning about its encoding."""
    part, label = replace(file, data=body.get_payload(decode=True)), body.get_content_charset()
    # The label comes first, since some of mail's encodings use only the bytes of ASCII.
    encoding = label if label == "utf-8" else legacy_encoding(label)
    text = storable(part.data.decode(encoding, "replace")) if encoding else part.text()
    if body.get_content_subtype() == "html":
        keep_what_is_shown(page := parse_html(file, text))
        text = text_of(page, mark_quotations=True)
    return text, part.encoding_warnings()
