"""Commands that find passages for a claim, and cite or dismiss one."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from graph_kb_api.cli.acting import Act
from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    ids_of,
    load_if_wanted,
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    ClaimId,
    Db,
    Documents,
    ModelName,
    OptionalReason,
    RestsOn,
    UseModel,
    Without,
)
from graph_kb_api.cli.output import console, plain
from graph_kb_api.cli.table_output import (
    TableOptions,
)

if TYPE_CHECKING:
    from graph_kb.model.content import Stance
    from graph_kb.results import FoundPassage

app = Commands()

DocumentId = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its id, title or DOI.")]
Start = Annotated[int, typer.Argument(help="Where the passage starts, in code points.")]
End = Annotated[int, typer.Argument(help="Where it ends, exclusive.")]
StanceWord = Annotated[
    Literal["supports", "refutes", "neutral", "for", "against"],
    typer.Argument(help="What it says of the claim."),
]


def _stance(word: StanceWord) -> "Stance":
    return "supports" if word == "for" else "refutes" if word == "against" else word


@app.command()
def find(
    table_output: TableOptions,
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help="A stored claim's id or text, or a new text.")
    ],
    documents: Documents = None,
    entailment: UseModel = False,
    model: ModelName = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Propose passages of the stored documents as evidence on a claim.

    It lists 25, unless --limit is given. With --output, it writes a sheet to fill in and import.
    """
    output, is_for_reader = table_output.output, not (table_output.is_json or table_output.as_csv)
    with reading(db, as_of, without) as snapshot:
        passages = snapshot.find_evidence(
            id_of(snapshot, claim, "claim"),
            limit=table_output.most(25),
            documents=documents and ids_of(snapshot, documents, "document"),
            model=load_if_wanted(entailment, model),
        )
        assumed = snapshot.assumptions
        if not snapshot.lookup(claim, "claim"):
            note = "No stored claim has this text; citing a passage on it will write a new one."
            console(stderr=True).print(note, style="yellow", soft_wrap=True)
    if is_for_reader:
        _print_passages(passages)
    table_output.write(passages, assumed)
    if passages and is_for_reader:
        hint = (
            f"Write for, against or neutral in the first column of {output}, and import it."
            if output
            else "To cite some of them, add -o FILE.csv for a sheet to fill in."
        )
        console(stderr=True).print(plain(hint, "dim"), soft_wrap=True)


def _print_passages(passages: "list[FoundPassage]") -> None:
    out = console()
    for number, each in enumerate(passages, 1):
        adds_line = each.support.adds_line or each.refutation.adds_line
        effect = plain(each.effect, "green" if adds_line else "yellow")
        out.print(Text(f"{number}. ") + effect, soft_wrap=True)
        mark = " [instruction-like]" if each.instruction_like else ""
        out.print(Text("   ") + plain(f"“{each.quote}”{mark}"), soft_wrap=True)
        named = [each.title] if each.title != each.document else []
        where = [*named, *filter(None, [each.place]), f"{each.document} {each.start} {each.end}"]
        out.print(Text("   ") + plain(", ".join(where), "dim"), soft_wrap=True)
        if each.suggestion:
            out.print(Text("   ") + plain(f"Suggested: {each.suggestion}"), soft_wrap=True)
    if not passages:
        out.print("No stored passage that is still to be judged has any of the claim's words.")


@app.command()
def cite(
    act: Act,
    claim: ClaimId,
    document: DocumentId,
    start: Start,
    end: End,
    stance: StanceWord,
    rests_on: RestsOn = None,
    own: Annotated[bool, typer.Option("--own", help="It is its own reporting.")] = False,
) -> None:
    """Quote a span of a document, and cite it on a claim. A new text becomes a claim."""
    from graph_kb_api.cli.tracing_text import print_attributions

    outcome = act(
        lambda kb: kb.cite(
            id_of(kb, claim, "claim"),
            id_of(kb, document, "document"),
            start,
            end,
            _stance(stance),
            rests_on=rests_on or (),
            own_reporting=own,
            dry_run=act.dry_run,
        )
    )
    if outcome.attributions is not None and not act.as_json:
        print_attributions(console(), outcome.attributions)


@app.command("cite-documents")
def cite_documents(
    act: Act,
    claim: ClaimId,
    stance: StanceWord,
    documents: Annotated[
        list[str], typer.Argument(metavar="DOCUMENT...", help="Their ids, titles or DOIs.")
    ],
) -> None:
    """Cite whole documents, such as a bibliography's entries, on a claim."""
    act(
        lambda kb: kb.cite_documents(
            id_of(kb, claim, "claim"),
            ids_of(kb, documents, "document"),
            _stance(stance),
            dry_run=act.dry_run,
        ),
        "Each is cited so already.",
    )


@app.command()
def dismiss(
    act: Act,
    claim: ClaimId,
    document: DocumentId,
    start: Start,
    end: End,
    reason: OptionalReason = None,
) -> None:
    """Keep `find` from proposing a passage for a claim. It changes no count."""
    act(
        lambda kb: kb.dismiss(
            id_of(kb, claim, "claim"),
            id_of(kb, document, "document"),
            start,
            end,
            reason,
            dry_run=act.dry_run,
        )
    )
