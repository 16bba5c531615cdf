"""The forms that amend a record, or merge it with others."""

from datetime import datetime
from typing import Any

from starlette.responses import Response

from graph_kb import InputError, RefusedError
from graph_kb.model.actions import AMENDABLE
from graph_kb.presentation.labels import given_date, shown_value
from graph_kb.presentation.messages import readable
from graph_kb.results import RecordDetails
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.picking import options_for
from graph_kb_api.explorer.security import local_address
from graph_kb_api.shared.statuses import status_of

# The fields that an amendment sets, and their labels.
_SET = {
    "name": "Name",
    "family": "Family name",
    "given": "Given names",
    "title": "Title",
    "kind": "Kind",
    "published_at": "Published",
    "uri": "Address",
    "context": "Context",
}
# Those that it adds to, each with a label and a hint.
_ADDED = {
    "sources": ("Add sources", "An author or an outlet, stored or new."),
    "rests_on": ("Add what it rests on", "From whom it has the story: a name, stored or new."),
    "parents": ("Add what it derives from", "Tick the reports that it repeats."),
    "identifiers": ("Add identifiers", "Such as a DOI or an ORCID."),
    "studies": ("Add studies", "A trial's registration, or a cohort's name."),
    "cites": ("Add references", "The DOI or address of a work that it cites."),
}
_REMOVABLE = ("identifiers", "studies", "cites")
REPORT_KINDS = ("news", "blog", "post", "review", "paper", "data set")


def form(request: PageRequest, error: InputError | RefusedError | None = None) -> Response:
    """The page with the forms to amend and to merge. They show what the address says was typed."""
    details = request.kb.resolve(request.id, *AMENDABLE["attributes"])
    return request.render(
        "amend.html",
        status_of(error).http if error else 200,
        problems=_problems(error) if error else (),
        back=local_address(request.text("back"), request.address("/record", id=details.id)),
        details=details,
        settable=[(name, _SET[name], _present(details, name)) for name in _fields(details, _SET)],
        addable=[(name, *_ADDED[name]) for name in _fields(details, _ADDED)],
        options=options_for(request, details, request.text("parents") or request.text("with")),
        removable=_removable(request, details),
        kinds=REPORT_KINDS if details.type != "source" else (),
    )


def _removable(request: PageRequest, details: RecordDetails) -> dict[str, str]:
    """Each value that an amendment can take out, with its label."""
    record = details.record
    labels = {
        value: shown_value(value) for name in _REMOVABLE for value in getattr(record, name, ())
    }
    for id, source in request.kb.records(getattr(record, "rests_on", ())).items():
        is_author = details.type == "document" and id in details.sources
        labels[id] = f"rests on {source.label}{', and has it as a source' if is_author else ''}"
    return labels


def _problems(error: InputError | RefusedError) -> list[str]:
    """What is wrong, with the form's labels in place of the names of fields."""
    refused = error.report.findings if isinstance(error, RefusedError) else ()
    messages = [each.message for each in refused] or [str(error)]
    for name, label in {**_SET, **{name: each[0] for name, each in _ADDED.items()}}.items():
        messages = [each.replace(f"`{name}`", f"“{label}”") for each in messages]
    return list(map(readable, messages))


def read_form(request: PageRequest, details: RecordDetails) -> tuple[dict[str, Any], list[str]]:
    """What the form changes, as arguments of `amend`, and each change in words."""
    learnt: dict[str, Any] = {}
    said = []
    for name in _fields(details, _SET):
        # Compared with what the form showed, so that a colleague's later edit is not undone.
        value, shown = request.text(name), request.text(f"was_{name}")
        if shown and not value:
            raise InputError(f"“{_SET[name]}” can be changed, but not emptied.")
        if value != shown:
            learnt[name] = value
            said.append(f"{_SET[name]}: {f'“{shown}” → ' if shown else ''}“{value}”")
    for name in _fields(details, _ADDED):
        values = labels = (name == "parents" and request.texts("picked")) or request.lines(name)
        if name in ("sources", "rests_on", "parents"):
            type = "evidence" if name == "parents" else "source"
            new = [each for each in values if type == "source" and _is_new_name(request, each)]
            stored = [each for each in values if each not in new]
            found = named_records(request, stored, type, besides=details.id)
            values = [each.id for each in found]
            labels = [each.label[:120] for each in found] + [f"{each} (new)" for each in new]
            if new:
                learnt["source_names" if name == "sources" else "rests_on_names"] = new
        if labels:
            learnt[name] = values
            said.append(f"{_ADDED[name][0]}: {'; '.join(labels)}")
    if removed := request.texts("remove"):
        learnt["remove"] = removed
        known = _removable(request, details)
        said.append(f"Remove: {'; '.join(known.get(each, each) for each in removed)}")
    attribute, value = request.text("attribute"), request.text("value")
    if bool(attribute) != bool(value):
        raise InputError("An attribute needs both a name and a value.")
    if attribute:
        learnt["attributes"] = {attribute: value}
        said.append(f"{attribute}: “{value}”")
    if not learnt:
        raise InputError("The form changes nothing; edit or add something.")
    return learnt, said


def _is_new_name(request: PageRequest, reference: str) -> bool:
    """Whether typed text names a new source. Text that looks like an id never does."""
    return not reference.startswith("source:") and not request.kb.at().lookup(reference, "source")


def named_records(
    request: PageRequest, references: list[str], type: str, besides: str
) -> list[RecordDetails]:
    """The records that these references mean, apart from the record `besides`."""
    snapshot, named = request.kb.at(), []
    for reference in references:
        found = snapshot.lookup(reference, type)
        if not found:
            raise InputError(f"No stored {type} is known as {reference!r}; search, and tick one.")
        others = [each for each in found if each.id != besides]
        if not others:
            raise InputError(f"{reference!r} is this very {type}; name another.")
        named.append(others[0] if len(others) == 1 else snapshot.resolve(reference, type))
    return named


def _fields(details: RecordDetails, among: dict[str, Any]) -> list[str]:
    return [name for name in among if details.type in AMENDABLE[name]]


def _present(details: RecordDetails, name: str) -> str:
    value = getattr(details.record, name, None) or ""
    return given_date(value) if isinstance(value, datetime) else " ".join(value.split())
