"""What RevMan's files and Cochrane's data packages share: studies, each with its reports."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graph_kb.files.formats.bibliography.entries import read_entry
from graph_kb.files.formats.contents import STUDY, FileContents
from graph_kb.files.formats.file import File
from graph_kb.model.dates import lenient_date
from graph_kb.text.placeholders import is_placeholder
from graph_kb.text.registries import trial_numbers

# A review's other lists of studies, as both formats name them.
NOT_INCLUDED = ("excluded", "awaiting", "ongoing")
_PREFIXES = {"ctg": "NCT", "clinicaltrials.gov": "NCT"}


class Study(NamedTuple):
    """An included study. `identifiers` are by type, and `judgements` by domain of bias."""

    name: str
    year: str = ""
    data_source: str = ""
    identifiers: Sequence[tuple[str, str]] = ()
    judgements: Mapping[str, str] = {}


def reports_of(study: Study, place: str, entries: FileContents) -> FileContents:
    """A study's entries, with what the review says of it. With none, it is its own report."""
    if not entries.documents:
        entries.extend(
            read_entry(place, title="", doi="", urls=[], authors=[], date=None, study=study.name)
        )
    trials = registrations_in(study.identifiers)
    for type, value in study.identifiers:
        is_registry = type.lower() in _PREFIXES or type.upper() == "ISRCTN"
        if is_registry and not (is_placeholder(value) or registrations_in([(type, value)])):
            entries.warn(
                "NOT_CARRIED_OVER", f"{value[:80]!r} is no {type} number; correct it.", place
            )
    said = {"year": study.year, "data source": study.data_source, **study.judgements}
    for draft in entries.documents:
        draft.studies = list(dict.fromkeys([*draft.studies, *trials]))
        draft.published_at = draft.published_at or lenient_date(study.year)
        draft.in_review = {**draft.in_review, **{k: v for k, v in said.items() if v}}
    return entries


def registrations_in(identifiers: Sequence[tuple[str, str]]) -> list[str]:
    """The trial numbers among typed identifiers, whose values may lack the registry's prefix."""
    written = (f"{_PREFIXES.get(type.lower(), type)} {value}" for type, value in identifiers)
    return trial_numbers("\n".join(written))


def conclude(file: File, contents: FileContents, left_out: Mapping[str, int]) -> FileContents:
    """Refuse a review with no included study, and say how many others it lists."""
    if not (contents.documents or contents.findings):
        raise file.unreadable("has no included studies; export the full review, not its protocol.")
    warn_of_left_out(file, contents, left_out)
    if bare := [each for each in contents.documents if each.title == each.in_review.get(STUDY, "")]:
        message = (
            f"Reports known only by their study's name: {len(bare):,}, from this one on. "
            "Add their references to the review."
        )
        contents.warn("NOT_CARRIED_OVER", message, bare[0].place)
    return contents


def warn_of_left_out(file: File, contents: FileContents, counts: Mapping[str, int]) -> None:
    if listed := ", ".join(f"{count:,} {status}" for status, count in counts.items() if count):
        message = f"Only a review's included studies are imported. Left out: {listed}."
        contents.warn("NOT_CARRIED_OVER", message, file.name)
