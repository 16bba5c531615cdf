"""Importing files. The server keeps nothing between the preview and the commit."""

import os
import shutil
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile
from starlette.responses import Response

from graph_kb import InputError, RefusedError
from graph_kb.results import Finding, Report
from graph_kb_api.explorer.endpoints import refusal_status
from graph_kb_api.explorer.visit import Visit

_LONGEST_NAME_BYTES = 240


def form(visit: Visit) -> Response:
    return visit.render("upload.html", report=None, problem=None)


def upload(visit: Visit) -> Response:
    kb, problem, status = visit.writer(), None, 200
    report: Report | None = None
    with TemporaryDirectory(prefix="graph-kb-upload-") as folder:
        try:
            paths = _save(visit, Path(folder))
            report = kb.import_files(paths, dry_run=visit.field("step") != "commit", confined=True)
        except RefusedError as error:
            report, status = error.report, refusal_status(error)
        except InputError as error:
            problem, status = str(error).replace(folder + os.sep, ""), 400
    if report:
        report = replace(report, findings=tuple(_outside(f, folder) for f in report.findings))
    # A preview that finds faults has done its job.
    status = status if visit.field("step") == "commit" else 200
    return visit.render("upload.html", status, report=report, problem=problem)


def _save(visit: Visit, folder: Path) -> list[Path]:
    """Each file under its own base name, which its format and its documents' ids come from."""
    paths = []
    for file in visit.form.getlist("files"):
        if not isinstance(file, UploadFile) or not file.filename:
            continue
        # This reads both kinds of slash as separators.
        name = PureWindowsPath(file.filename).name
        if (
            not name.strip(". ")
            or not name.isprintable()
            or len(name.encode()) > _LONGEST_NAME_BYTES
        ):
            raise InputError(f"{name[:80]!r} cannot be a file's name; rename the file.")
        if (path := folder / name).exists():
            raise InputError(f"Two files are named {name}; rename one.")
        try:
            with path.open("wb") as saved:
                shutil.copyfileobj(file.file, saved)
        except OSError as error:
            raise InputError(f"The server could not keep {name}: {error.strerror}.") from None
        paths.append(path)
    if not paths:
        raise InputError("No file was sent. Choose one or more.")
    return paths


def _outside(finding: Finding, folder: str) -> Finding:
    """A finding that names files as their sender knows them."""
    prefix = folder + os.sep
    location = finding.location and finding.location.replace(prefix, "")
    return replace(finding, location=location, message=finding.message.replace(prefix, ""))
