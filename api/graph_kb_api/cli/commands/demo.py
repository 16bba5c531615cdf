"""The command that shows what graph-kb does, with nothing to set up."""

from pathlib import Path
from typing import Annotated

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.options import (
    Json,
    Port,
)
from graph_kb_api.cli.output import console, plain, print_json

app = Commands()


@app.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Serve the explorer afterwards.")] = True,
    port: Port = 8000,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the sample as a new store, and serve nothing."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Load an invented sample into a temporary store, print what it shows, and serve it."""
    from graph_kb import InputError, KnowledgeBase
    from graph_kb.presentation.count_wording import RANGE_NOTE
    from graph_kb_api.cli.claim_text import states_of
    from graph_kb_api.demo import NOTICE, TOUR, load_sample

    if save and save.exists():
        raise InputError(f"{save} exists; choose another name for the sample's store.")
    with KnowledgeBase(save) as kb:
        load_sample(kb)
        if as_json:
            print_json({"notice": NOTICE, "claims": [kb.claim(id) for id in TOUR]})
        else:
            out = console()
            out.print(f"{NOTICE} It holds {kb.count_claims()} claims; here are {len(TOUR)}.\n")
            for id, (title, story) in TOUR.items():
                claim = kb.claim(id)
                out.print(plain(title, "bold cyan"), plain(f"“{claim.text}”"))
                out.print(" ", plain(claim.summary, "bold"), "·", states_of(claim))
                out.print(" ", plain(story, "dim"), end="\n\n")
            out.print(RANGE_NOTE, style="dim")
        if serve and not save:
            from graph_kb_api.server.running import serve as run

            hint = f"While it runs, try: graph-kb show {next(iter(TOUR))} --db {kb.location}"
            console(stderr=True).print(hint, soft_wrap=True)
            state = {"notice": NOTICE, "tour": TOUR}
            run(kb.location, port=port, state=state, log_level="warning", is_open=True)
