"""Notices when a text that is stored as prose looks like a bibliography."""

import re

from graph_kb.model.findings import Finding
from graph_kb.text.identifiers import DOI_PREFIX

_OPENING = 200_000
# The start of an entry in RIS, MEDLINE, Ovid, RefWorks, EndNote, Web of Science and BibTeX, and
# a line that PubMed, Scopus and Embase put in the plain text that they save.
_ENTRY = re.compile(
    r"^[ \t]{0,8}(?:(?:TY|PMID|UI) {0,2}- \w|RT (?:Journal|Book|Conference)|%0 \w|PT [JBSC] *$"
    r"|@[A-Za-z]+\{[^\s,]+,|PMID: \d|SOURCE: Scopus|RECORD \d+ *$)|\bPMID: \d+[.;]",
    re.M,
)
_DOI = re.compile(rf"{DOI_PREFIX}/\S")
# A paper's text is far longer for each DOI in it than a list of references is.
_MOST_CHARACTERS_A_REFERENCE = 500


def bibliography_warnings(name: str, text: str) -> list[Finding]:
    text = text[:_OPENING]
    entries, dois = len(_ENTRY.findall(text)), len(_DOI.findall(text))
    is_list = dois > 2 and len(text) < dois * _MOST_CHARACTERS_A_REFERENCE
    if not (is_list or (entries and len(text) < entries * 20 * _MOST_CHARACTERS_A_REFERENCE)):
        return []
    message = (
        "It looks like a bibliography, but is stored as one text, so its papers and authors are "
        "not known. Export it as RIS, or name its format with --as; --as document keeps the text."
    )
    return [Finding("LOOKS_LIKE_BIBLIOGRAPHY", message, None, name, "warning")]
