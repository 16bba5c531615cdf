"""PDF, page by page."""

import re
import threading
from contextlib import closing
from typing import Any

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.documents.glyphs import UNKNOWN, unknown_symbols
from graph_kb.files.formats.documents.parts import Parts, document_contents
from graph_kb.files.formats.documents.printed_doi import printed_doi
from graph_kb.files.formats.documents.registration import add_registrations
from graph_kb.files.formats.file import File
from graph_kb.text.lookups import dois_in

MAX_PAGES = 20_000

# PDFium is not safe to call from two threads, even on different files.
_PDFIUM = threading.Lock()
# What PDFium puts in place of a hyphen at a line's end, and of the line break after it.
_LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d])[\x02\ufffe](?:\r\n)?(?=\w)")
# A glyph whose font names no character for it. It is often a sign, so it must not just vanish.
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe]")


def read(file: File) -> FileContents:
    import pypdfium2

    parts, blank = Parts(file, "page"), []
    with file.parsed_as("a PDF"), _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(file.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                problem = "is an encrypted PDF; save a copy without the password."
            else:
                problem = (
                    "cannot be read as a PDF, since it is damaged or is no PDF; save it again."
                )
            raise file.unreadable(problem) from None
        with closing(pdf):
            if len(pdf) > MAX_PAGES:
                raise file.unreadable(f"has over {MAX_PAGES:,} pages; split it.")
            for number, page in enumerate(pdf, 1):
                parts.add(number, text := _text_of(page))
                if not text.strip():
                    blank.append(str(number))
            draft = parts.to_draft("pypdfium2", _property(pdf, "Title"))
            dois = dois_in(f"{_property(pdf, 'doi')} {_property(pdf, 'DOI')}")
    if not draft.text:
        raise file.unreadable("is a scanned PDF, with no text in it; run it through OCR first.")
    warnings = unknown_symbols(file, draft.text)
    if blank:
        listed = ", ".join(blank[:10]) + (" and more" if len(blank) > 10 else "")
        message = f"These pages have no text: {listed}. If they are scans, run OCR to quote them."
        warnings.append(file.warning("SCANNED_PAGES", message))
    pages = [draft.text[part.start : part.end] for part in draft.parts]
    draft.doi = dois.pop() if len(dois) == 1 else printed_doi(pages)
    return document_contents(file, add_registrations(draft), warnings)


def _text_of(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return _UNMAPPED.sub(UNKNOWN, _LINE_END_HYPHEN.sub("-\n", text.get_text_bounded()))


def _property(pdf: Any, name: str) -> str:
    try:
        return str(pdf.get_metadata_value(name))
    except UnicodeError:
        return ""
