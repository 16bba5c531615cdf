"""Commands that serve a store, query it, and look after it."""

import inspect
import json
import math
import os
import sys
from typing import Annotated, Any, Literal

import typer
from rich.table import Table

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    open_kb,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    Db,
    Force,
    Json,
    Output,
    Port,
)
from graph_kb_api.cli.output import console, plain, print_json
from graph_kb_api.cli.table_output import (
    TableOutput,
    write_text,
)
from graph_kb_api.shared.parameters import MadeBy
from graph_kb_api.shared.settings import Settings

app = Commands()
tokens = app.group("token", "Make, list and revoke the server's tokens.")

# The settings that `serve` has an option for among its limits: each one's help and least value.
_LIMITS = {
    "max_body_bytes": ("The size of a request or a WebSocket message.", 1),
    "max_depth": ("Nested fields.", 1),
    "max_aliases": ("Aliases in a query.", 0),
    "max_tokens": ("Words and punctuation in a query.", 1),
    "max_cost": ("The fields that a query is estimated to return.", 1),
    "max_rows": ("The rows in an answer.", 1),
    "max_answer_bytes": ("The size of an answer.", 1),
    "max_page_size": ("The largest `first`.", 1),
    "request_seconds": ("The time for a query.", 0.001),
    "lock_seconds": ("The time that a write waits for its turn.", 0.001),
    "writes_per_minute": ("For each token, in each process.", 1),
    "max_subscriptions": ("Operations at once on a WebSocket.", 1),
}


def _option(name: str, help: str, **options: Any) -> Any:
    return typer.Option(envvar=f"GRAPH_KB_{name}", help=help, **options)


def _limit_parameter(name: str) -> inspect.Parameter:
    """The option for a limit, with the type and the default that `Settings` gives it."""
    (help, least), setting = _LIMITS[name], inspect.signature(Settings).parameters[name]
    option = _option(name.upper(), help, min=least, rich_help_panel="Limits")
    return setting.replace(annotation=Annotated[setting.annotation, option])


def _collect_limits(**given: Any) -> dict[str, Any]:
    """Gather the limits given to `serve`. The signature set below declares them to Typer."""
    return given


vars(_collect_limits)["__signature__"] = inspect.Signature(
    [_limit_parameter(name) for name in _LIMITS]
)


@app.command()
def serve(
    limits: Annotated[dict[str, Any], MadeBy(_collect_limits)],
    host: Annotated[str, _option("HOST", "Any but loopback needs a token.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, _option("WORKERS", "Server processes.", min=1)] = 1,
    public_read: Annotated[
        bool, typer.Option("--public-read", envvar="GRAPH_KB_PUBLIC_READ", help="Let anyone read.")
    ] = False,
    cors_origin: Annotated[
        list[str] | None, _option("CORS_ORIGINS", "A site whose pages may call the API.")
    ] = None,
    root_path: Annotated[
        str, _option("ROOT_PATH", "The sub-path under which a proxy shows it, such as /kb.")
    ] = "",
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], _option("LOG_LEVEL", "What to log.")
    ] = "info",
    model: Annotated[
        str | None,
        _option(
            "MODEL",
            "An entailment model's name or folder, for its advice (extra `nli`).",
            metavar="NAME",
        ),
    ] = None,
    embeddings: Annotated[
        str | None,
        _option("EMBEDDINGS", "With --model, the model that finds near claims.", metavar="NAME"),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Serve GraphQL, imports and the explorer. Creates the store if needed."""
    from graph_kb_api.server import running

    running.serve(
        db,
        host=host,
        port=port,
        workers=workers,
        log_level=log_level,
        public_read=public_read,
        model_name=model,
        embeddings_name=embeddings,
        cors_origins=[origin.rstrip("/").lower() for origin in cors_origin or ()],
        root_path=root_path.rstrip("/"),
        **limits,
    )


@app.command()
def query(
    graphql: Annotated[str, typer.Argument(help="A query or a mutation; - is standard input.")],
    variables: Annotated[str, typer.Option(metavar="JSON", help="Its variables.")] = "{}",
    operation: Annotated[str | None, typer.Option(help="Which operation, if several.")] = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Print the response to a GraphQL operation as JSON, with no server.

    An error or a refusal exits 1.
    """
    import asyncio

    from graph_kb import InputError
    from graph_kb_api.graphql.runtime.context import Context
    from graph_kb_api.graphql.runtime.execution import respond
    from graph_kb_api.shared.access import Caller, Gate

    try:
        values = json.loads(variables)
    except (ValueError, RecursionError) as error:
        raise InputError(f'--variables is not JSON ({error}); write {{"id": "c1"}}.') from None
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if graphql == "-" else graphql
    # No server is shared here, so the limits that protect one are lifted.
    most = sys.maxsize
    settings = Settings(
        max_depth=100,
        max_aliases=most,
        max_tokens=most,
        max_cost=most,
        max_rows=most,
        max_answer_bytes=most,
        request_seconds=math.inf,
    )
    with open_kb(db) as kb:
        context = Context(kb, Gate(kb, settings), settings, Caller(kb.actor))
        response = asyncio.run(respond(context, text, values, operation))
    print_json(response)
    codes = [error["extensions"]["code"] for error in response.get("errors", ())]
    raise typer.Exit(
        3 if "STORE_UNAVAILABLE" in codes else 1 if codes or context.has_refusal else 0
    )


@app.command()
def schema(
    relay: Annotated[
        bool, typer.Option("--relay", help="For Relay's compiler: `node` takes only `id`.")
    ] = False,
    output: Output = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Print the GraphQL schema, for a client's compiler or code generator.

    As JSON, it is the answer to an introspection query.
    """
    import graphql

    from graph_kb_api.graphql.schema import executable, relay_schema

    asked = TableOutput(output=output, force=force, as_json=as_json)
    chosen = relay_schema() if relay else executable
    if asked.is_json:
        asked.write_json({"data": graphql.introspection_from_schema(chosen)}, None)
    else:
        write_text(graphql.print_schema(chosen) + "\n", output, force)


@tokens.command("create")
def create_token(
    name: Annotated[str, typer.Argument(help="Who writes with it. The log shows this name.")],
    role: Annotated[
        Literal["reader", "contributor", "curator", "admin"],
        typer.Option(help="What it may write."),
    ] = "reader",
    kind: Annotated[
        Literal["human", "service", "ai"], typer.Option(help="Only a human confirms or reviews.")
    ] = "human",
    secret_from: Annotated[
        str | None,
        typer.Option(metavar="VARIABLE", help="Take the secret from this environment variable."),
    ] = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Make a token, and print its secret this once. It replaces the one that `serve` prints."""
    from graph_kb import Actor, InputError

    if secret_from is not None and not os.environ.get(secret_from):
        raise InputError("The variable that --secret-from names is not set; set it to the secret.")
    try:
        actor = Actor(name, kind, role)
    except ValueError as error:
        raise InputError(str(error)) from None
    with open_kb(db, create=True) as kb:
        token, secret = kb.create_token(actor, secret=secret_from and os.environ[secret_from])
    shown = None if secret_from else secret
    if as_json:
        print_json({"token": token, "secret": shown})
        return
    state = "is revoked" if token.revoked_at else f"writes as {name} ({kind}, {role})"
    console(stderr=True).print(plain(f"The token {token.id} {state}."))
    if shown:
        print(shown)


@tokens.command("list")
def list_tokens(as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """List the tokens, revoked ones too. Secrets are not stored."""
    with open_kb(db) as kb:
        found = kb.tokens()
    if as_json:
        print_json(found)
        return
    table = Table("Id", "Name", "Kind", "Role", "Created", "Revoked", box=None)
    for token in found:
        actor, times = token.actor, (token.created_at, token.revoked_at)
        dates = (f"{time:%Y-%m-%d %H:%M}" if time else "" for time in times)
        table.add_row(token.id, plain(actor.name), actor.kind, actor.role, *dates)
    console().print(table if found else "No tokens. “graph-kb token create” makes one.")


@tokens.command("revoke")
def revoke_token(
    id: Annotated[str, typer.Argument(help="The token's id, from `token list`.")],
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """End a token at once, on every server and open subscription."""
    with open_kb(db) as kb:
        token = kb.revoke_token(id)
    if as_json:
        print_json(token)
    else:
        console().print(plain(f"Revoked the token {token.id} of {token.actor.name}."))


@app.command()
def doctor(as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """Check the installation, the store and its tokens, and say what to fix. Writes nothing."""
    from graph_kb.presentation.messages import readable
    from graph_kb_api.server.doctor import examine

    checks = examine(db)
    if as_json:
        print_json(checks)
    else:
        styles = {"ok": "green", "note": "yellow", "failed": "red"}
        table = Table(box=None, show_header=False)
        for check in checks:
            table.add_row(
                plain(check.result, styles[check.result]),
                check.name,
                plain(readable(check.detail, ids=True)),
            )
        console().print(table)
    failed = [check.name for check in checks if check.result == "failed"]
    raise typer.Exit(3 if "store" in failed else 1 if failed else 0)
