"""Naming the sources and kinds of many documents in one form."""

from typing import cast, get_args

from starlette.responses import Response

from graph_kb import InputError, RefusedError
from graph_kb.model.content import SourceKind
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.amending import REPORT_KINDS
from graph_kb_api.explorer.pages.curation import go_back
from graph_kb_api.explorer.security import local_address
from graph_kb_api.shared.statuses import status_of

# Each document has two fields, and a form may have 1,000.
_PAGE_SIZE = 250
_SOURCES, _KIND = "sources:", "kind:"


def form(request: PageRequest, error: InputError | RefusedError | None = None) -> Response:
    """For the ticked documents, or all that have no source. An `error` keeps what was typed."""
    kb, ticked = request.kb, request.texts("id")
    is_ticked = bool(ticked or request.text("ticked"))
    found = kb.records(ticked).values() if is_ticked else kb.documents_without_source()
    documents = [each for each in found if each.type == "document"]
    paging = request.paging(len(documents), _PAGE_SIZE)
    shown = paging.of(documents)
    refused = error.report.findings if isinstance(error, RefusedError) else ()
    return request.render(
        "name_sources.html",
        status_of(error).http if error else 200,
        problem=refused[0].message if refused else error,
        documents=shown,
        usage=kb.usage(each.id for each in shown),
        is_ticked=is_ticked,
        paging=paging,
        kinds=REPORT_KINDS,
        source_kinds=get_args(SourceKind),
        back=local_address(request.text("back"), request.address("/documents")),
    )


def write(request: PageRequest) -> Response:
    def typed(prefix: str, id: str) -> str:
        return request.field(prefix + id).strip() or request.field(prefix.rstrip(":")).strip()

    ids = [name.removeprefix(_SOURCES) for name in request.form if name.startswith(_SOURCES)]
    names = {id: [*filter(None, map(str.strip, typed(_SOURCES, id).split(";")))] for id in ids}
    try:
        outcome = request.writer().attribute_documents(
            names,
            kinds={id: typed(_KIND, id) for id in ids},
            source_kind=cast(SourceKind | None, request.field("source_kind") or None),
        )
        if not outcome.report.inserted:
            raise InputError("The form changes nothing; name a source or a kind.")
    except (InputError, RefusedError) as error:
        return form(request, error)
    return go_back(request, request.address("/documents"), outcome, named=True)
