"""The provenance picture: within a page, as a page, and as a file."""

from starlette.responses import Response

from graph_kb.results import Direction
from graph_kb_api.explorer.drawing.provenance import Links, View, provenance_scene
from graph_kb_api.explorer.drawing.svg import Picture, picture, standalone_svg
from graph_kb_api.explorer.drawing.visible_graph import MAX_NODES
from graph_kb_api.explorer.page_request import PageRequest


def provenance_picture(request: PageRequest, id: str) -> Picture:
    def expanded(view: View) -> str:
        return f"{request.here(open=view.opened, more=view.more)}#graph"

    return picture(
        provenance_scene(request.snapshot, id, _view(request), Links(request.link, expanded))
    )


def full_page(request: PageRequest) -> Response:
    details = request.snapshot.record(request.id)
    drawn = provenance_picture(request, details.id)
    return request.render("graph.html", details=details, picture=drawn)


def download(request: PageRequest) -> Response:
    scene = provenance_scene(request.snapshot, request.id, _view(request))
    return request.download(standalone_svg(scene, request.snapshot), "provenance", "svg")


def _view(request: PageRequest) -> View:
    depth = None
    if given := request.text("depth"):
        depth = MAX_NODES if given == "all" else request.number("depth", 0)
    direction = request.choice("direction", Direction)
    return View(direction, depth, request.texts("open"), request.texts("more"))
