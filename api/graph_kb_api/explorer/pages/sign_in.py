"""Signing in with a token, which is then kept in a cookie that scripts cannot read."""

from starlette.responses import RedirectResponse, Response

from graph_kb_api.explorer import security
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.shared.access import AccessDeniedError


def form(request: PageRequest) -> Response:
    return _page(request, 200, None, request.text("back"), "")


def interrupt(request: PageRequest, problem: str | None) -> Response:
    """Ask for a token in place of a page. A form that was being sent is carried along."""
    resume = request.here() if request.http.method == "POST" else ""
    return _page(request, 401, problem, request.here(), resume)


def sign_in(request: PageRequest) -> Response:
    token, back = request.field("token").strip(), request.field("back")
    resume = security.local_address(request.text("resume"), "")
    if not token:
        return _page(request, 400, "The token is blank.", back, resume)
    try:
        request.gate.admit(request.http, token)
    except AccessDeniedError as error:
        return _page(request, error.status, str(error), back, resume)
    response: Response
    if resume:
        # After a 307, the browser posts the same fields to the interrupted form's address.
        response = RedirectResponse(resume, 307)
    else:
        response = request.redirect(security.local_address(back, request.address("/")))
    security.set_cookie(request.http, response, security.token_cookie(request.http), token)
    return response


def by_address(request: PageRequest) -> Response:
    """Sign in with the address that the server printed, and take the token out of it.

    Stored tokens are refused here: they outlive the run, and browsers keep addresses.
    """
    token, back = request.text("token"), request.here(token=None)
    if not request.gate.is_run_token(token):
        return _page(request, 401, "The token in this address does not sign in here.", back, "")
    response = request.redirect(back)
    security.set_cookie(request.http, response, security.token_cookie(request.http), token)
    return response


def sign_out(request: PageRequest) -> Response:
    response = request.redirect(request.address("/"))
    security.forget_token(request.http, response)
    return response


def _page(
    request: PageRequest, status: int, problem: str | None, back: str, resume: str
) -> Response:
    held = request.sent("form_key", "token")
    return request.render(
        "sign_in.html", status, problem=problem, back=back, resume=resume, held=held
    )
