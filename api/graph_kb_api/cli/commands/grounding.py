"""Commands for writing answers from a knowledge base, and for checking them."""

import signal
import sys
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.text import Text

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    ids_of,
    load_if_wanted,
    open_kb,
    parse_when,
    reading,
    supposing,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    Db,
    Documents,
    DryRun,
    Force,
    Json,
    ModelName,
    Output,
    UseModel,
    Without,
)
from graph_kb_api.cli.output import console, plain, print_json, print_report, refusals
from graph_kb_api.cli.table_output import (
    TableOptions,
    TableOutput,
    write_text,
)
from graph_kb_api.shared.json_values import jsonable

if TYPE_CHECKING:
    from graph_kb.results import Hit, Trace

app = Commands()
# More than the longest answer that can be traced takes in UTF-8.
_MOST_BYTES = 1_000_000
_HIT_COLUMNS = (
    "id",
    "type",
    "title",
    "snippet",
    "score",
    "withdrawn",
    "outdated",
    "instruction_like",
)
_STYLES = {"grounded": "green", "partial": "yellow", "contradicted": "red", "unresolved": "magenta"}
_OPINIONS = {
    "entailment": "supports it",
    "contradiction": "contradicts it",
    "neutral": "neither supports nor contradicts it",
}


@app.command()
def search(
    table_output: TableOptions,
    words: Annotated[list[str], typer.Argument(help="Plain words; never query syntax.")],
    all_words: Annotated[
        bool, typer.Option("--all", help="Require every word, and take quoted words as a phrase.")
    ] = False,
    order: Annotated[
        str | None,
        typer.Option(help="Such as newest, title or most_supported. Implies --all."),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="claim, evidence, document or source."),
    ] = None,
    sources: Annotated[
        list[str] | None, typer.Option("--source", metavar="ID", help="Only from this source.")
    ] = None,
    documents: Documents = None,
    status: Annotated[
        list[str] | None,
        typer.Option("--status", metavar="STATUS", help="Only claims with this status."),
    ] = None,
    min_independent: Annotated[
        int | None, typer.Option(min=0, max=10**9, help="Only claims with this many lines or more.")
    ] = None,
    include_withdrawn: Annotated[
        bool, typer.Option("--include-withdrawn", help="Retracted and outdated records too.")
    ] = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Find claims, evidence and documents by their words.

    It lists the best 20, unless --limit is given.
    """
    from graph_kb import ClaimFilter, Status
    from graph_kb_api.cli.tables import fields_table

    where, limit = None, table_output.most(20)
    if status or min_independent is not None:
        _check_choices("--status", status, list(Status))
        statuses = [Status(each) for each in status] if status else None
        where = ClaimFilter(status=statuses, min_independent=min_independent)
    with reading(db, as_of, without) as snapshot:
        filters: dict[str, Any] = {
            "types": types or ("claim", "evidence", "document"),
            "sources": sources and ids_of(snapshot, sources, "source"),
            "documents": documents and ids_of(snapshot, documents, "document"),
            "where": where,
            "include_withdrawn": include_withdrawn,
        }
        if all_words or order:
            found = snapshot.search_all(
                _typed(words), order=order or "relevance", limit=limit, **filters
            )
            hits, more = list(found.hits), f"{found.total:,} in all" if found.total > limit else ""
        else:
            hits = snapshot.search(" ".join(words), limit=limit + 1, **filters)
            more = "more" if len(hits) > limit else ""
        hits, assumed = hits[:limit], snapshot.assumptions
    if not table_output.write(fields_table("hits", hits, *_HIT_COLUMNS), assumed, json_value=hits):
        _print_hits(hits)
    if more:
        console(stderr=True).print(f"There are {more}; raise --limit to see them.")


def _typed(words: list[str]) -> str:
    """The arguments as one query, with the quotation marks that the shell took off put back."""
    return " ".join(f'"{w}"' if len(w.split()) > 1 and '"' not in w else w for w in words)


def _check_choices(option: str, given: list[str] | None, known: list[str]) -> None:
    if not set(given or ()) <= set(known):
        raise typer.BadParameter(f"use one of {', '.join(known)}.", param_hint=option)


def _print_hits(hits: "list[Hit]") -> None:
    from graph_kb_api.cli.claim_text import states_of

    out = console()
    for hit in hits:
        flags = (
            name for name in ("withdrawn", "outdated", "instruction_like") if getattr(hit, name)
        )
        marks = Text("".join(f" [{name.replace('_', '-')}]" for name in flags), "yellow")
        title = plain(f" {hit.title}" if hit.title and hit.title != hit.snippet else "")
        head = Text(f"{hit.type} ", "dim") + plain(hit.id, "bold") + marks + title
        out.print(head, soft_wrap=True)
        out.print(Text("  ") + plain(hit.snippet), soft_wrap=True)
        if hit.claim:
            out.print(Text.assemble("  ", states_of(hit.claim), f". {hit.claim.summary}."))
    if not hits:
        out.print("Nothing matches.")


@app.command()
def context(
    question: Annotated[str, typer.Argument(help="What the answer is to be about.")],
    budget: Annotated[int, typer.Option(help="The most characters of Markdown.")] = 8_000,
    coherent_only: Annotated[
        bool, typer.Option("--coherent-only", help="Only claims that may be built on.")
    ] = False,
    conversations: Annotated[
        bool, typer.Option(help="Whether to use what was said in conversations.")
    ] = True,
    include_instructions: Annotated[
        bool, typer.Option("--include-instructions", help="Keep text that addresses a model.")
    ] = False,
    without: Without = None,
    as_of: AsOf = None,
    output: Output = None,
    force: Force = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Print the claims that bear on a question, with their states and quotes, as Markdown."""
    asked = TableOutput(output=output, force=force, as_json=as_json)
    with reading(db, as_of, without) as snapshot:
        pack = snapshot.context(
            question,
            budget=budget,
            coherent_only=coherent_only,
            include_conversations=conversations,
            include_instructions=include_instructions,
        )
        assumed = snapshot.assumptions
    if asked.is_json:
        asked.write_json({k: v for k, v in jsonable(pack).items() if k != "markdown"}, assumed)
    else:
        what_if = f"{assumed}\n\n" if without else ""
        write_text(what_if + pack.markdown, output, force)


@app.command()
def trace(
    file: Annotated[str, typer.Argument(help="The answer, as UTF-8 text; - is standard input.")],
    documents: Documents = None,
    allow: Annotated[
        list[str] | None,
        typer.Option("--allow", metavar="LABEL", help="Also accept this label, such as partial."),
    ] = None,
    entailment: UseModel = False,
    model_name: ModelName = None,
    record: Annotated[
        bool, typer.Option("--record", help="If accepted, store it as derived evidence.")
    ] = False,
    author: Annotated[str | None, typer.Option(help="The source that wrote the answer.")] = None,
    author_kind: Annotated[
        Literal["ai", "person", "organization", "publication", "system"] | None,
        typer.Option(help="The kind of a new author; ai unless given."),
    ] = None,
    dry_run: DryRun = False,
    without: Without = None,
    as_of: AsOf = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Label each sentence of an answer. Exits 1 unless every sentence is grounded."""
    _check_choices("--allow", allow, list(_STYLES))
    if record and (not author or as_of or without):
        raise typer.BadParameter(
            "give --author, and no --as-of or --without.", param_hint="--record"
        )
    if not record and (author or author_kind or dry_run):
        raise typer.BadParameter("--author, --author-kind and --dry-run go with --record.")
    text, allowed, recorded = _read_answer(file), allow or (), None
    with open_kb(db, dry_run=dry_run) as kb, refusals(as_json):
        model = load_if_wanted(entailment, model_name)
        snapshot = supposing(kb.at(parse_when(as_of)), without)
        documents = documents and ids_of(snapshot, documents, "document")
        if author:
            recorded = kb.record_answer(
                text,
                author,
                author_kind=author_kind,
                documents=documents,
                model=model,
                allow=allowed,
                dry_run=dry_run,
            )
            traced = recorded.trace
        else:
            traced = snapshot.trace(text, documents=documents, model=model)
    if as_json:
        outcome = {"evidence": recorded.evidence, "report": recorded.report} if recorded else {}
        print_json(jsonable(traced) | outcome)
    else:
        _print_trace(traced)
        if recorded and recorded.report:
            print(f"The answer {'would be' if dry_run else 'is'} the evidence {recorded.evidence}.")
            print_report(recorded.report, as_json=False)
        elif recorded:
            print("The answer is not grounded, so nothing was written.")
    if not traced.passes(allowed) or (recorded and not recorded.evidence):
        raise typer.Exit(1)


def _read_answer(file: str) -> str:
    from graph_kb import InputError

    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"{file} has over 200,000 characters; trace it in parts.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text; save the answer as plain text.") from None


def _print_trace(traced: "Trace") -> None:
    out = console()

    def detail(text: str) -> None:
        out.print(Text(" " * 13) + plain(text, "dim", limit=400), soft_wrap=True)

    for sentence in traced.sentences:
        label = Text.assemble((f"{sentence.label:<13}", _STYLES[sentence.label]))
        out.print(label + plain(sentence.text), soft_wrap=True)
        detail(sentence.reason)
        # Text that merely resembles the sentence is better shown by the closest passages.
        resembles = sentence.label == "partial" and not sentence.claims
        for span in dict.fromkeys([*(() if resembles else sentence.spans), *sentence.closest]):
            where = f"{span.document} {span.start}-{span.end}"
            detail(f"{', '.join(span.evidence) if span.start is None else where}: “{span.text}”")
        if sentence.closest and sentence.missing:
            detail(f"Not in these passages: {', '.join(sentence.missing)}.")
        if advice := sentence.advice:
            opinion = f"{_OPINIONS[advice.label]} ({advice.score:.2f})"
            detail(f"In the opinion of the model {advice.model}, the closest text {opinion}.")
    grounded = sum(sentence.label == "grounded" for sentence in traced.sentences)
    out.print(f"Grounded: {grounded:,} of {len(traced.sentences):,}.")


@app.command()
def mcp(
    allow_writes: Annotated[
        bool, typer.Option("--allow-writes", help="Let the assistant write, as an AI contributor.")
    ] = False,
    actor: Annotated[str, typer.Option(help="The assistant's name in the log.")] = "assistant",
    entailment: UseModel = False,
    model_name: ModelName = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Serve the knowledge base to an assistant, by the Model Context Protocol on stdio."""
    from graph_kb import InputError

    if not find_spec("mcp"):
        raise InputError("The MCP server needs the extra `mcp`: pip install 'graph-kb[mcp]'.")
    from graph_kb_api.mcp_server import build_server

    with open_kb(db, create=allow_writes) as kb:
        model = load_if_wanted(entailment, model_name)
        # The library would wait for its next line of input. A store survives a kill.
        if callable(signal.getsignal(signal.SIGINT)):
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        build_server(kb, writer=actor if allow_writes else None, model=model).run("stdio")
