"""The explorer's routes. Ids go in the query string, since one may hold any character."""

from starlette.routing import BaseRoute, Mount, Route

from graph_kb_api.explorer.endpoints import Assets, page
from graph_kb_api.explorer.pages import (
    across,
    amending,
    analyses,
    citing,
    claim,
    claims,
    clusters,
    console,
    curation,
    decision_log,
    decisions,
    glossary,
    graph,
    library,
    likenesses,
    picking,
    records,
    retraction,
    sign_in,
    suggestions,
    tracing,
    upload,
)
from graph_kb_api.explorer.rendering import STATIC


def explorer_routes() -> list[BaseRoute]:
    """The routes of all pages. Handlers read `kb`, `gate` and `settings` from the app's state.

    The demo also sets `notice`, a line for every page, and `tour`, the claims to start from.
    """
    return [
        Route("/", page(claims.listing, heavy=lambda request: "where" in request.query_params)),
        Route("/groups", page(across.groups, heavy=True)),
        Route("/published", page(across.published, heavy=True)),
        Route("/pivots", page(across.pivots, heavy=True)),
        Route("/claim", page(claim.claim, heavy=lambda request: "view" in request.query_params)),
        Route("/figure.svg", page(analyses.download_figure, heavy=True)),
        Route("/report", page(analyses.download_report, heavy=True)),
        Route("/table", page(analyses.download_table, heavy=True)),
        Route("/record", page(records.record)),
        Route("/documents", page(library.documents)),
        Route("/sources", page(library.sources)),
        Route("/search", page(library.search)),
        Route("/new-claim", page(citing.new_claim)),
        Route("/new-claim", page(citing.write_claim), methods=["POST"]),
        Route("/find", page(citing.find, heavy=True)),
        Route("/claim-choices", page(citing.choices)),
        Route("/cite", page(citing.decide), methods=["POST"]),
        Route("/attributions", page(citing.attributions)),
        Route("/trace", page(tracing.listing)),
        Route("/trace", page(tracing.decide), methods=["POST"]),
        Route("/graph", page(graph.full_page)),
        Route("/graph.svg", page(graph.download)),
        Route("/clusters", page(clusters.listing, heavy=True)),
        Route("/cluster", page(clusters.cluster, heavy=True)),
        Route("/cluster.svg", page(clusters.download)),
        Route("/what-if", page(retraction.what_if, heavy=True)),
        Route("/queue", page(curation.queue, heavy=True)),
        Route("/likenesses", page(likenesses.listing, heavy=True)),
        Route("/suggestions", page(suggestions.listing, heavy=True)),
        Route("/suggestions", page(suggestions.decide), methods=["POST"]),
        Route("/amend", page(amending.form)),
        Route("/options", page(picking.listing)),
        Route("/decisions", page(decision_log.listing)),
        Route("/decide", page(decisions.preview)),
        Route("/decide", page(decisions.write), methods=["POST"]),
        Route("/retract", page(retraction.preview)),
        Route("/act", page(curation.act), methods=["POST"]),
        Route("/upload", page(upload.form)),
        Route("/upload", page(upload.upload), methods=["POST"]),
        Route("/starter-sheet", page(upload.starter_sheet)),
        Route("/glossary", page(glossary.listing)),
        Route("/console", page(console.console)),
        Route("/console", page(console.run), methods=["POST"]),
        Route("/sign-in", page(sign_in.form, public=True)),
        Route("/sign-in", page(sign_in.sign_in, public=True), methods=["POST"]),
        Route("/sign-out", page(sign_in.sign_out, public=True), methods=["POST"]),
        Mount("/static", Assets(directory=STATIC)),
    ]
