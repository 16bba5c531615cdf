"""Reads a date that a publisher's software wrote, and that the user cannot be asked to fix."""

from datetime import datetime

from graph_kb.files.formats.file import File
from graph_kb.model.dates import lenient_date, read_date


def stated_date(file: File, written: str) -> datetime | None:
    """The date, or as much of it as is certain, with a warning on the file."""
    try:
        return read_date(written, file.options.date_order) if written else None
    except ValueError as error:
        # One warning for a file, in which every date is usually written alike.
        if not any(each.code == "UNCLEAR_DATE" for each in file.warnings):
            message = f"Of dates such as this one, only what is certain was kept: {error}."
            file.warnings.append(file.warning("UNCLEAR_DATE", message))
        return lenient_date(written)
