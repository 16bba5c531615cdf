"""The list of file formats. Endings, `--as`, the help, the extras and `doctor` all come from it.

A format's module is imported only when a file needs it. See docs/contributing.md.
"""

from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal


@dataclass(frozen=True)
class Format:
    """A reader or writer, described without importing it. Lists are separated by spaces."""

    name: str
    """What `--as` calls it."""
    code: str
    """Its module in this package, with `:function` unless that is `read` or `write`."""
    endings: str = ""
    _: KW_ONLY
    extra: str = ""
    """The extra that installs `needs`."""
    needs: str = ""
    """The import names of its optional libraries."""

    def load(self, usual_name: str) -> Any:
        """Import the format's module, and return its reading or writing function."""
        return getattr(self.module(), self.code.partition(":")[2] or usual_name)

    def module(self) -> Any:
        return import_module(f"{__package__}.{self.code.partition(':')[0]}")


@dataclass(frozen=True, kw_only=True)
class Reader(Format):
    """A format that can be imported. Its function takes a `File` and returns `FileContents`."""

    by_content: str = ""
    """Endings that other formats use too. Its module's `recognizes(file)` then decides."""
    citable: bool = False
    """Whether its documents are entries that `--claim` cites."""

    @property
    def all_endings(self) -> list[str]:
        return [*self.endings.split(), *self.by_content.split()]


@dataclass(frozen=True, kw_only=True)
class Writer(Format):
    """A format that can be exported. Its function is given what it `takes`, and a binary stream."""

    takes: Literal["records", "graph", "rows"]


# Databases save their tagged formats under each other's endings.
_TAGGED = ".txt .ris .nbib .enw .ciw"
_SHEETS = ".csv .tsv .tab .xlsx .xlsm"


def _bibliography(name: str, module: str, endings: str, by_content: str, needs: str = "") -> Reader:
    return Reader(
        name,
        f"bibliography.{module}",
        endings,
        by_content=by_content,
        extra="bibliography" if needs else "",
        needs=needs,
        citable=True,
    )


# Readers that know a file by its content are asked first, in this order; then the first reader
# with the file's ending takes it. Where several share a name, `--as` falls back on the last.
# fmt: off
READERS = (
    _bibliography("wos", "wos", ".ciw", f"{_TAGGED} .csv .tsv", needs="rispy"),
    Reader("retraction-watch", "retraction_watch", by_content=".csv .tsv .xlsx"),
    Reader("matrix", "networks.matrix", by_content=_SHEETS),
    Reader("network", "networks.lists", by_content=_SHEETS),
    _bibliography("papers", "sheets", "", ".csv .tsv .tab .txt .xlsx .xlsm"),
    Reader("table", "tables.rows", ".xlsx .xlsm", extra="documents", needs="openpyxl"),
    Reader("table", "tables.rows", ".csv .tsv .tab", by_content=".txt"),
    Reader("mapping", "tables.mapping", ".toml"),
    Reader("document", "documents.pdf", ".pdf", extra="documents", needs="pypdfium2"),
    Reader("document", "documents.word", ".docx", extra="documents", needs="docx"),
    Reader("document", "documents.slides", ".pptx", extra="documents", needs="pptx"),
    Reader("document", "documents.sheets", ".xlsx", extra="documents", needs="openpyxl"),
    Reader("document", "documents.web", ".html .htm .xhtml", extra="documents",
           needs="trafilatura lxml"),
    Reader("document", "documents.mail", ".eml"),
    Reader("document", "documents.plain:read_markdown", ".md .markdown"),
    Reader("document", "documents.plain", ".txt .text .rst"),
    Reader("claimreview", "fact_checks.reading", ".jsonld", by_content=".json .html .htm .xhtml"),
    Reader("feed", "feeds", ".rss .atom", by_content=".xml .rdf", extra="documents",
           needs="feedparser lxml", citable=True),
    Reader("chat", "documents.chat", by_content=".json"),
    Reader("prov-json", "prov.reading:read_json", by_content=".json", extra="prov",
           needs="prov"),
    Reader("prov-n", "prov.reading:read_prov_n", ".provn", extra="prov", needs="prov"),
    Reader("turtle", "prov.reading:read_turtle", ".ttl .trig", extra="prov",
           needs="prov rdflib"),
    _bibliography("ris", "ris", ".ris", _TAGGED, needs="rispy"),
    _bibliography("medline", "medline", ".nbib", _TAGGED),
    _bibliography("endnote", "endnote", ".enw", f"{_TAGGED} .xml", needs="defusedxml"),
    _bibliography("refworks", "refworks", "", _TAGGED),
    _bibliography("ovid", "ovid", ".ovd", _TAGGED),
    _bibliography("bibtex", "bibtex", ".bib .bibtex", ".txt", needs="pylatexenc"),
    _bibliography("pubmed-xml", "pubmed_xml", "", ".xml", needs="defusedxml"),
    _bibliography("jats", "jats", ".nxml", ".xml", needs="defusedxml"),
    _bibliography("revman", "revman", ".rm5", ".xml", needs="defusedxml"),
    _bibliography("cochrane", "cochrane", ".zip", "", needs="rispy"),
    _bibliography("dois", "doi_list", "", ".txt .csv"),
    _bibliography("openalex", "openalex", "", ".json"),
    # These two accept most JSON, so a reader of a particular kind of JSON goes above them.
    _bibliography("csl", "csl", "", ".json"),
    Reader("jsonl", "jsonl", ".jsonl .ndjson .json", by_content=".json"),
)

WRITERS = (
    Writer("jsonl", "jsonl", ".jsonl .ndjson", takes="records"),
    Writer("prov-json", "prov.writing:write_json", ".json", takes="graph", extra="prov",
           needs="prov"),
    Writer("prov-n", "prov.writing:write_prov_n", ".provn", takes="graph", extra="prov",
           needs="prov"),
    Writer("turtle", "prov.writing:write_turtle", ".ttl", takes="graph", extra="prov",
           needs="prov rdflib"),
    Writer("graphml", "graphml", ".graphml", takes="graph"),
    Writer("csv", "tables.delimited", ".csv", takes="rows"),
    Writer("xlsx", "tables.workbook", ".xlsx", takes="rows", extra="documents", needs="openpyxl"),
)
# fmt: on

# Endings that are not read, and what to save such a file as.
SAVE_AS = {".doc": "DOCX", ".odt": "DOCX", ".rtf": "DOCX", ".ppt": "PPTX", ".odp": "PPTX"}
SAVE_AS |= dict.fromkeys((".xls", ".ods", ".numbers"), "XLSX or CSV")


@dataclass(frozen=True, slots=True)
class FileFormats:
    """The formats that can be imported and exported, each name with its file endings.

    `extras` says, for each optional extra that a format needs, whether it is installed.
    """

    readable: dict[str, tuple[str, ...]]
    writable: dict[str, tuple[str, ...]]
    extras: dict[str, bool]


def file_formats() -> FileFormats:
    """A summary of the registry, for help texts and installation checks."""
    readable: dict[str, tuple[str, ...]] = {}
    for reader in READERS:
        endings = [*readable.get(reader.name, ()), *reader.all_endings]
        readable[reader.name] = tuple(dict.fromkeys(endings))
    extras: dict[str, bool] = {}
    for module, extra in extras_by_module().items():
        extras[extra] = extras.get(extra, True) and find_spec(module) is not None
    return FileFormats(readable, {w.name: tuple(w.endings.split()) for w in WRITERS}, extras)


def extras_by_module() -> dict[str, str]:
    """The extra that installs each optional library, by the library's import name."""
    return {module: each.extra for each in (*READERS, *WRITERS) for module in each.needs.split()}


def is_known_ending(suffix: str) -> bool:
    """Whether any reader may take a file with this ending."""
    return any(suffix in reader.all_endings for reader in READERS)
