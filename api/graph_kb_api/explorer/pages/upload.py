"""Importing files. The server keeps nothing between the preview and the commit.

A preview gives a digest of its files and options, and only what has that digest is committed.
"""

import hashlib
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import escape
from starlette.datastructures import FormData, UploadFile
from starlette.responses import HTMLResponse, Response

from graph_kb import ClaimFilter, ClaimOrder, ColumnsError, InputError, RefusedError
from graph_kb.results import AssessedClaim, ImportReport, Report
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.shared.statuses import status_of

_LONGEST_NAME_BYTES = 240
_CLAIMS_SHOWN = 20
# The fields that a column can be given, and their labels. The page folds away all but the first 8.
COLUMN_FIELDS = {
    "claim": "Claim",
    "stance": "Stance",
    "quote": "Quote",
    "text": "Description",
    "source": "Source",
    "document": "Document",
    "date": "Date",
    "studies": "Studies",
    "title": "Title",
    "doi": "DOI",
    "url": "Address",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "arxiv": "arXiv id",
    "source_id": "Authors' ids",
    "source_kind": "Kind of source",
    "rests_on": "Rests on",
    "kind": "Kind of report",
    "context": "Context",
    "derived_from": "Derived from",
    "key": "Row key",
    "claim_id": "Claim's id",
    "strength": "Strength",
    "start": "Quote's start",
    "end": "Quote's end",
    "retracted": "Retracted",
    "experiment": "Experiment's number",
    "attribute": "No meaning",
}
# A select's value is a header after this mark, or the mark alone for no column.
_HEADER = "="
_OPTIONS = {
    "claim": "Claim of every row",
    "set": "Stance of every row",
    "source": "Sources",
    "kind": "Kind",
    "dataset": "Data set",
    "date-order": "Order of dates",
    "encoding": "Encoding",
    "as": "Format",
    "sync": "Sync",
    "skip-misquotes": "Leave out misquotes",
    "forget-options": "Forget options",
}
_FORMATS = {
    "bibtex": "BibTeX",
    "chat": "Chat transcript",
    "claimreview": "Fact checks (ClaimReview)",
    "cochrane": "Cochrane data package",
    "csl": "CSL JSON, as from Zotero",
    "document": "Document",
    "dois": "List of DOIs",
    "endnote": "EndNote",
    "feed": "News feed (RSS or Atom)",
    "jats": "Article in JATS XML",
    "jsonl": "graph-kb records (JSON Lines)",
    "mapping": "Mapping of a sheet's columns",
    "matrix": "Matrix of citations",
    "medline": "PubMed (MEDLINE)",
    "network": "List of citations between papers",
    "openalex": "OpenAlex",
    "ovid": "Ovid",
    "papers": "Sheet of papers",
    "prov-json": "PROV-JSON",
    "prov-n": "PROV-N",
    "pubmed-xml": "PubMed XML",
    "refworks": "RefWorks",
    "retraction-watch": "Retraction Watch",
    "revman": "RevMan 5",
    "ris": "RIS",
    "table": "Sheet of reports",
    "turtle": "PROV in Turtle",
    "wos": "Web of Science",
}
_SWITCHES = ("sync", "skip-misquotes", "forget-options")
_VALUES = {"dmy": "day first", "mdy": "month first"}
_COMMANDS = {
    "`graph-kb likenesses` settles them": "they are settled on the Likenesses page",
    "`graph-kb queue`": "the Queue page",
    "`graph-kb template` writes a sheet": "the link “starter sheet” gives a sheet",
    "`graph-kb retract`": "“Retract…” on its page",
}
_UNDER = "under (?:Options|Columns|Stance words)"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# Quoted text is the user's own, and is matched only so that it is passed over.
_FLAG = re.compile(
    rf"(?<!\w)(?:{_QUOTED}|“[^”]*”)"
    rf"|(?<![\w-])--(?P<switch>{'|'.join(_SWITCHES)})\b"
    rf"|(?<![\w-])--(?P<flag>map|word|{'|'.join(_OPTIONS)})\b"
    rf"(?: (?P<value>(?:{_QUOTED})+|\S*=\.\.\.|\S*[^\s.,;]))?"
)


@dataclass
class _Answer:
    report: Report | None = None
    problem: str | None = None
    # Of a table that could not be read: its headers, each with an example.
    headers: Mapping[str, str] | None = None
    # The choices that would settle a column's meaning, each a field and its columns.
    choices: Sequence[tuple[str, str]] = ()
    # The names of the files that were sent, and why some of them cannot be imported.
    files: Sequence[str] = ()
    faults: dict[str, str] = field(default_factory=dict)
    digest: str = ""
    was_not_previewed: bool = False


def form(request: PageRequest) -> Response:
    return _page(request, _Answer(), 200)


def starter_sheet(request: PageRequest) -> Response:
    sheet = BytesIO()
    request.kb.write_template(sheet)
    headers = {"Content-Disposition": 'attachment; filename="evidence.csv"'}
    return Response(sheet.getvalue(), media_type="text/csv", headers=headers)


def upload(request: PageRequest) -> Response:
    kb, is_asked_to_commit = request.writer(), request.field("step") == "commit"
    options = import_options(request)
    answer, status = _Answer(files=list(dict.fromkeys(name for name, _ in _sent(request)))), 200
    with TemporaryDirectory(prefix="graph-kb-upload-") as folder:
        try:
            paths = _save(request, Path(folder))
            answer.digest = _digest(paths, options)
            # The page always sends the digest. A program may commit without a preview.
            previewed = request.form.get("previewed", answer.digest)
            is_commit = is_asked_to_commit and previewed == answer.digest
            if is_asked_to_commit and not is_commit:
                answer.was_not_previewed, status = True, 409
            answer.report = kb.import_files(paths, **options, confined=True, dry_run=not is_commit)
        except RefusedError as error:
            answer.report, status = error.report, status_of(error).http
            answer.faults = _faulty_files(error.report, answer.files)
        except InputError as error:
            answer.problem, status = str(error), status_of(error).http
            answer.faults = dict(error.files)
            if isinstance(error, ColumnsError):
                answer.headers, answer.choices = error.columns, error.answers
    # A preview answers 200 even when it finds faults.
    with request.finishing():
        page = _page(request, answer, status if is_asked_to_commit else 200)
    # Remove the temporary folder from file names in the report.
    text = bytes(page.body).decode().replace(escape(folder + os.sep), "")
    return HTMLResponse(text, page.status_code)


def _page(request: PageRequest, answer: _Answer, status: int) -> Response:
    report = answer.report
    claims: Sequence[AssessedClaim] = ()
    sourceless = 0
    is_imported = bool(report and report.accepted and not report.dry_run)
    if isinstance(report, ImportReport) and is_imported:
        # The next upload starts from a clean form.
        request.form = FormData()
        sourceless = len(request.kb.documents_without_source()) if report.documents else 0
        where = ClaimFilter(ids=[id for dataset in report.datasets for id in dataset.claims])
        claims = request.kb.claims(where, order=ClaimOrder.MOST_CITED, limit=_CLAIMS_SHOWN)
    columns = report.columns if isinstance(report, ImportReport) else ()
    findings = report.findings if report else ()
    return request.render(
        "upload.html",
        status,
        answer=answer,
        report=report,
        problem=answer.problem and naming_controls(answer.problem),
        findings=[replace(each, message=naming_controls(each.message)) for each in findings],
        claims=claims,
        is_imported=is_imported,
        chosen=import_options(request),
        sourceless=sourceless,
        faults={name: naming_controls(why) for name, why in answer.faults.items()},
        left_out=request.form.getlist("leave_out"),
        headers=answer.headers or {each.column: each.example for each in columns if each.column},
        found={
            name: each.column
            for each in reversed(columns)
            for name in (each.field or "").split(", ")
        },
        fields=COLUMN_FIELDS,
        formats=sorted(
            ((name, _FORMATS.get(name, name)) for name in request.kb.file_formats().readable),
            key=lambda each: each[1].casefold(),
        ),
    )


def _faulty_files(report: Report, names: Sequence[str]) -> dict[str, str]:
    """The first error in each file. A place is a file's name, perhaps with a sheet and a line."""
    faults: dict[str, str] = {}
    for finding in (each for each in report.findings if each.severity == "error"):
        place = finding.location or ""
        if named := [name for name in names if f"{place}:".startswith((f"{name}:", f"{name}["))]:
            faults.setdefault(max(named, key=len), f"{place}: {finding.message}")
    return faults


def _digest(paths: list[Path], options: Mapping[str, object]) -> str:
    """A hash of all that decides an import: the files' names, order and bytes, and the options."""
    files = []
    for path in paths:
        with path.open("rb") as file:
            files.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
    return hashlib.sha256(json.dumps([files, options], sort_keys=True).encode()).hexdigest()


def _sent(request: PageRequest) -> list[tuple[str, UploadFile]]:
    """The uploads with their base names. A Windows path reads both kinds of slash as separators."""
    files = (each for each in request.form.getlist("files") if isinstance(each, UploadFile))
    return [(PureWindowsPath(each.filename).name, each) for each in files if each.filename]


def _save(request: PageRequest, folder: Path) -> list[Path]:
    """Save the uploads that are not left out, under the names that give their formats."""
    paths, faults, left_out = [], {}, set(request.form.getlist("leave_out"))
    for name, file in _sent(request):
        if name in left_out:
            continue
        has_controls = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
        if has_controls or not name.strip(". ") or len(name.encode()) > _LONGEST_NAME_BYTES:
            faults[name] = f"{name[:80]!r} cannot be a file's name; rename the file."
        elif (path := folder / name).exists():
            faults[name] = f"Two files are named {name}; rename one."
        else:
            try:
                with path.open("wb") as saved:
                    shutil.copyfileobj(file.file, saved)
            except OSError as error:
                raise InputError(f"The server could not keep {name}: {error.strerror}.") from None
            paths.append(path)
    if faults:
        refusal = InputError("\n".join(faults.values()))
        refusal.files = faults
        raise refusal
    if not paths:
        raise InputError(
            f"{'Every file is left out' if left_out else 'No file was sent'}. Choose one or more."
        )
    return paths


def import_options(request: PageRequest) -> dict[str, Any]:
    """The form, as arguments of `import_files`."""

    def text(name: str) -> str | None:
        return request.field(name).strip() or None

    chosen = {name: request.field(f"column:{name}") for name in COLUMN_FIELDS}
    columns = {name: value.removeprefix(_HEADER) for name, value in chosen.items() if value}
    stance = text("stance")
    return {
        **{name: text(name) for name in ("claim", "dataset", "date_order", "encoding", "format")},
        **{name: bool(text(name)) for name in ("sync", "skip_misquotes", "forget_options")},
        "kind": text("kind"),
        "sources": text("sources") or (),
        "columns": columns,
        "constants": {"stance": stance} if stance else {},
        "stance_words": {
            name.removeprefix("word:"): request.field(name)
            for name in request.form
            if name.startswith("word:") and request.field(name)
        },
    }


def naming_controls(message: str) -> str:
    """The engine's message, with the page's controls in place of the command line's flags."""
    for command, words in _COMMANDS.items():
        message = message.replace(command, words)
    named = _FLAG.sub(_control, message)
    named = re.sub(rf" ({_UNDER}) (?=“[^”]*” \1)", ", ", named)
    return re.sub(rf"({_UNDER}) (?=“)", r"\1 and ", named)


def _control(match: re.Match[str]) -> str:
    flag = match["switch"] or match["flag"]
    if not flag:
        return match[0]
    value = (match["value"] or "").strip("'\"")
    name, _, setting = value.rpartition("=") if flag == "word" else value.partition("=")
    if flag == "word":
        return f"“{name}” under Stance words"
    if flag == "map":
        return f"{_set_to(COLUMN_FIELDS.get(name, name), setting or 'no column')} under Columns"
    if flag == "set" and name != "stance":
        return f"{_set_to(_OPTIONS['claim'] if name == 'claim' else name, setting)} under Options"
    value = setting if flag == "set" else value
    return f"{_set_to(_OPTIONS[flag], _VALUES.get(value, value))} under Options"


def _set_to(label: str, value: str) -> str:
    is_placeholder = value in ("", "...", "COLUMN", "NAME", "TEXT")
    return f"“{label}”" if is_placeholder else f"“{label}: {value}”"
