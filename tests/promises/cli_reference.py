"""Makes docs/cli.md from the commands' help:

uv run python -m tests.promises.cli_reference
"""

from pathlib import Path

import typer

from graph_kb_api.cli import build_app
from graph_kb_api.cli.catalogue import MAIN_COMMANDS, MODULE_OF, examples_of
from graph_kb_api.cli.help_text import description, shown_parameters, spelling, usage_pieces
from graph_kb_api.cli.options import SHARED

CLI_REFERENCE = Path(__file__).parents[2] / "docs" / "cli.md"
INTRODUCTION = """\
# Command line

Every command, generated from its help. `graph-kb COMMAND --help` prints the same. The examples use
the invented sample that `graph-kb demo --save graph-kb.db` writes; `PROPOSAL` and `TOKEN` stand for
ids of your own. To begin, follow the [tutorial](tutorial.md).

{commands}

## Stores

`--db` names the store: a SQLite file, or a [Neo4j URL](operating.md). It may stand before or after
the command. Without it the store is `GRAPH_KB_DB`, or else `graph-kb.db`. Only `import`, `restore`,
`serve`, `token create`, `mcp --allow-writes` and `demo --save` create one.

## Naming a record

In place of an id, a command takes an identifier (a DOI, PMID, ORCID or address), a row's key, an
exact title, name or claim, or at least four characters of the id's start, with or without `claim:`
and the like. They are tried in that order, and standard error says which record was taken. If
several match, they are listed and nothing is done. `graph-kb lookup` shows the matches. A row's key
is the one that the row had when it was first imported, so do not use keys after renumbering a
sheet.

`graph-kb reports CLAIM --csv` gives the id of each citation, to [retract](curating.md) one and keep
its evidence.

## Shared options

Each means the same in every command that lists it.

{shared}

- Without `--limit`, a terminal shows 250 rows, and `--csv` and `--output` give all. `find` (25),
  `search`, `influence` and `clusters --pivots` (20) and `suggest` (250) stop there in every format,
  and `claims --json` prints 250 with their total. In JSON, the limit cuts each list of objects.
- A table can be written as `.csv` or `.xlsx`, and the JSON of the same command as `.json`. A `.csv`
  file has the byte-order mark that Excel needs, and `--csv` prints none.
- A table that was read with `--as-of` or `--without` says so in the column `assumes`.
  [Analyses](analysis.md) explains both.

## Exit statuses

Results, and the findings on a refused batch, go to standard output. Progress, notes and other
errors go to standard error.

| status | meaning |
|---|---|
| 0 | done |
| 1 | a batch was refused, a check failed, or `lookup` found nothing |
| 2 | bad usage, an unknown id or an unreadable file |
| 3 | the store is unavailable |
| 130 | stopped by Ctrl-C |

## Completion

`graph-kb --install-completion` makes the Tab key complete commands, options and their choices in
bash, zsh, fish or PowerShell, from the next terminal on. `graph-kb --show-completion` prints the
script instead, and changes no file.
"""


def commands():
    pending = [("graph-kb", typer.main.get_command(build_app()))]
    for name, command in pending:
        if hasattr(command, "commands"):
            pending += [(f"{name} {key}", each) for key, each in command.commands.items()]
        else:
            yield name, command


def link(name):
    return f"[{name}](#graph-kb-{name.replace(' ', '-')})"


def contents():
    rows = {"Main": list(MAIN_COMMANDS)}
    for module in {module.name: module for module in MODULE_OF.values()}.values():
        if names := [name for name in module.examples if name not in MAIN_COMMANDS]:
            rows.setdefault(module.heading, []).extend(names)
    return [f"- **{heading}:** {', '.join(map(link, names))}" for heading, names in rows.items()]


def cli_reference():
    lines, shared = [], {}
    for name, command in sorted(commands()):
        usage = " ".join([name, *usage_pieces(command.params)])
        examples = examples_of(name.removeprefix("graph-kb "))
        lines += [f"## {name}", "", command.help, "", "```text", f"Usage: {usage}", ""]
        lines += [*examples, "```", ""]
        flags = []
        for each in shown_parameters(command):
            text = description(each)
            if each.rich_help_panel == SHARED:
                flags.append(f"`{each.opts[0]}`" + " (required)" * each.required)
                shared[each.opts[0]] = f"| `{spelling(each)}` | {each.help} |"
            else:
                lines.append(f"- `{spelling(each)}`: {text}")
        lines += [f"- Shared options: {', '.join(flags)}.", ""]
    table = ["| option | meaning |", "|---|---|", *(row for _, row in sorted(shared.items()))]
    introduction = INTRODUCTION.format(commands="\n".join(contents()), shared="\n".join(table))
    return "\n".join([introduction, *lines])


if __name__ == "__main__":
    CLI_REFERENCE.write_text(cli_reference(), encoding="utf-8")
