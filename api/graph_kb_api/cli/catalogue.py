"""Every command's name, heading and examples, and the module of `commands/` that defines it.

The first help reads only this, and a run imports one of those modules.
The tests run the examples on the store that `graph-kb demo --save graph-kb.db` writes.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

# The commands that most people need, in the order in which they meet them.
MAIN_COMMANDS = {
    "demo": "See what graph-kb does, on an invented sample.",
    "import": "Read sheets, documents or bibliographies into the store.",
    "claims": "List the claims, with their reports and independent lines.",
    "show": "Explain a claim's count, report by report.",
    "find": "Propose passages of the documents as evidence on a claim.",
    "rests-on": "Trace a claim's second-hand reports to their origins.",
    "retract": "Withdraw a source or a document, and see what falls with it.",
    "reports": "List a claim's reports and their lines, for Excel or R.",
    "report": "Write a report on a claim, to send or print.",
    "serve": "Browse and edit the store in a web browser.",
}
FIRST_STEPS = ("demo --save graph-kb.db", "show claim:seaweed")


class Module(NamedTuple):
    """A module of `commands/`: its heading in the help, and what to type after each command."""

    name: str
    heading: str
    examples: Mapping[str, Sequence[str]]


MODULES = (
    Module("demo", "Start", {"demo": ["", "--save sample.db"]}),
    Module(
        "files",
        "Files",
        {
            "import": [
                "sheet.csv --dry-run",
                'papers.ris --claim "Salt raises blood pressure" --set stance=supports',
            ],
            "export": ["-o store.jsonl", "--claim claim:seaweed -o seaweed.graphml"],
            "template": ["-o starter.csv"],
            "enrich": ["--mailto you@example.org --limit 10 --dry-run"],
        },
    ),
    Module(
        "reading",
        "Read",
        {
            "show": ["claim:seaweed", "claim:seaweed --without doc:seaweed-trial", "source:wire"],
            "claims": ["--sort most_inflated --limit 5", "--contested -o contested.csv"],
            "lineage": ["claim:seaweed", "seaweed-blog", "claim:seaweed -o seaweed.svg"],
            "path": ["doc:seaweed-blog source:dairy-lab"],
            "history": ["claim:sleep"],
            "lookup": ['"Headland Wire"'],
        },
    ),
    Module(
        "finding",
        "Cite",
        {
            "find": ['"Seaweed lowers methane" -o passages.csv'],
            "cite": ['"Seaweed lowers methane" doc:seaweed-trial 39 123 for'],
            "cite-documents": ["claim:eelgrass for doc:reef-sampling doc:reef-tanks"],
            "dismiss": ["claim:milk doc:seaweed-blog 0 36"],
        },
    ),
    Module(
        "analysis",
        "Analyse",
        {
            "clusters": ["", "claim:turbines --pivots"],
            "impact": ["doc:seaweed-trial"],
            "diff": ["3 4", "--published 2024-01 2024-06"],
            "queue": ["--limit 10"],
            "proposals": ["", "--stances"],
            "suggest": ["--limit 10"],
        },
    ),
    Module(
        "questions",
        "Research",
        {
            "reports": ["claim:seaweed", "claim:seaweed -o reports.csv"],
            "sources": ["claim:seaweed"],
            "timeline": ["claim:seaweed --scale month"],
            "breakdown": ["claim:hedges --by kind"],
            "influence": ["claim:turbines"],
            "fragility": ["claim:oysters"],
            "overlap": ["claim:hedges"],
            "citation-flow": ["claim:hedges"],
            "after-retraction": ["doc:sleep-study"],
            "study-table": ["sheet.csv -o for-r.csv"],
            "figure": ["claim:seaweed -o map.svg", "claim:seaweed timeline -o timeline.svg"],
            "report": ["claim:seaweed claim:turbines -o report.html"],
        },
    ),
    Module(
        "tracing",
        "Curate",
        {"rests-on": ["claim:lifeboat", 'claim:lifeboat --accept "The Sluice Ledger"']},
    ),
    Module(
        "likenesses",
        "Curate",
        {
            "likenesses": ["claim:rafts", "-o likenesses.csv"],
            "settle": ['distinct --claim claim:rafts -r "Their ORCIDs differ."'],
        },
    ),
    Module(
        "curation",
        "Curate",
        {
            "challenge": ['claim:oysters -r "The tanks had no control."'],
            "contradict": ['claim:carbon claim:keeps-up -r "The cores cannot show both."'],
            "confirm": ['claim:surge -r "I read the gauge\'s log."'],
            "review": ['claim:oysters coherent -r "Three methods agree."'],
            "transition": ['claim:marina archived -r "Only a rumour."'],
            "amend": ['doc:seaweed-trial --identifier doi:10.5555/example -r "Now published."'],
            "same-origin": ['source:gazette source:herald -r "They share a newsroom."'],
            "distinct": ['source:example-full source:example-short -r "Two people."'],
            "accept": ['PROPOSAL -r "Checked against the paper."'],
            "retract": ['doc:seaweed-trial -r "The journal withdrew it." --dry-run'],
            "reinstate": ['doc:sleep-study -r "The journal restored it."'],
            "undo": ['4 -r "It was the wrong study."'],
            "maintain": ["--dry-run"],
        },
    ),
    Module("policy", "Curate", {"policy show": [""], "policy set": ["promote_at=3 --dry-run"]}),
    Module(
        "grounding",
        "Assistants",
        {
            "search": ["seaweed methane --type claim"],
            "context": ['"Does seaweed feed lower methane?"'],
            "trace": ["answer.txt"],
            "mcp": ["--allow-writes"],
        },
    ),
    Module(
        "checks",
        "Check",
        {"check": ["", "--rules checks.toml --json"], "audit": ["--only ai-echo"]},
    ),
    Module(
        "server",
        "Serve",
        {
            "serve": ["--port 8080"],
            "query": ["'{ claims(first: 3) { nodes { id text } } }'"],
            "schema": ["-o schema.graphql"],
            "doctor": [""],
            "token create": ["extractor --kind ai --role contributor"],
            "token list": [""],
            "token revoke": ["TOKEN"],
        },
    ),
    Module(
        "integrity",
        "Keep safe",
        {
            "verify": [""],
            "backup": ["-o monday.jsonl"],
            "restore": ["backup.jsonl --db restored.db"],
            "upgrade": ["--dry-run"],
            "redact": ['doc:eel-blog -r "Its author asked." --dry-run'],
        },
    ),
)
# By the first word of a command, such as "policy" for "policy set".
MODULE_OF = {name.split()[0]: module for module in MODULES for name in module.examples}


def examples_of(command: str) -> list[str]:
    """Whole command lines: those of a command, or of each one in a group such as "policy"."""
    return [
        f"graph-kb {name} {arguments}".rstrip()
        for name, examples in MODULE_OF[command.split()[0]].examples.items()
        if command in (name, name.split()[0])
        for arguments in examples
    ]
