"""The page to which terms link."""

from starlette.responses import Response

from graph_kb_api.explorer.glossary import sections
from graph_kb_api.explorer.page_request import PageRequest


def listing(request: PageRequest) -> Response:
    return request.render("glossary.html", sections=sections())
