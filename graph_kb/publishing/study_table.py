"""A table for R: the rows of an imported sheet as they are, each with its study and its team.

The store keeps what a row means, and not its cells. So the sheet is read again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graph_kb.analysis.study_ids import ID_COLUMNS, StudyIds, open_pairs, study_ids
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.standings import screen
from graph_kb.errors import InputError
from graph_kb.files.stored_sheet import SheetRow, StoredSheet, stored_sheet
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actors import Actor
from graph_kb.model.records import suggest
from graph_kb.model.verdict import Standing
from graph_kb.presentation.table import Table, table_of
from graph_kb.text.phrases import counted

_WITHDRAWN = (Standing.RETRACTED, Standing.OUTDATED, Standing.TAINTED)
# As R reads one.
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_NAMED = 5


class _Row(NamedTuple):
    line: int
    cells: Sequence[str]
    claim: str
    evidence: str
    standing: Standing


def study_table(
    context: ReadContext,
    actor: Actor,
    path: Path,
    *,
    dataset: str | None,
    one_per_study: str | None,
    keep_retracted: bool,
) -> Table:
    sheet = stored_sheet(context, actor, path, dataset)
    if taken := [name for name in sheet.headers if name in (*ID_COLUMNS, "kb_retracted")]:
        raise InputError(f"{path.name} has a column {taken[0]!r} already; use the original sheet.")
    claims = sorted({row.citation.claim for row in sheet.rows})
    facts = facts_of_claims(context.view, claims, context.policy, neutral=True)
    resolver = EvidenceResolver(facts)
    rows = [_screened(resolver, row) for row in sheet.rows]
    # Another sheet's report on the claim may be what ties two of these rows.
    cited = (c for claim in claims for c in facts.citations_of(claim))
    evidence = {c.evidence for c in cited if not facts.is_retracted(c.id)}
    ids = study_ids(resolver, evidence.union(row.evidence for row in rows))

    withdrawn = [row for row in rows if row.standing in _WITHDRAWN]
    done = "Kept, and marked in kb_retracted" if keep_retracted else "Left out"
    notes = [
        *_note(sheet.unread, "Left out, as the import did not cite them: {}."),
        *_note(_lines(withdrawn), f"{done}, as retracted or resting on what is: {{}}."),
    ]
    rows = rows if keep_retracted else [row for row in rows if row.standing not in _WITHDRAWN]
    reviews = {row.line for row in rows if _is_review(resolver, ids, row.evidence)}
    if one_per_study:
        notes += _note(sorted(reviews), "Left out, as reviews or other second-hand reports: {}.")
        rows = [row for row in rows if row.line not in reviews]
        rows, choice = _largest(sheet, rows, ids, one_per_study)
        notes += choice
    else:
        words = "Reviews or other second-hand reports, which may repeat other rows' data: {}."
        notes += _note(sorted(reviews), words)
    notes += [*_doubts(resolver, ids, rows), *_not_numbers(sheet.headers, rows)]

    studies, teams = ({id for row in rows for id in each[row.evidence]} for each in ids)
    size = (
        f"{counted(len(rows), 'row')}, of {counted(len(studies), 'study', 'studies')} "
        f"by {counted(len(teams), 'team')}."
    )
    columns = [*sheet.headers, *ID_COLUMNS, *["kb_retracted"] * keep_retracted]
    cells = (
        [*row.cells, *ids.cells(row.evidence), int(row.standing in _WITHDRAWN)][: len(columns)]
        for row in rows
    )
    table = table_of("studies", columns, cells, [size, *notes], attributes=sheet.headers)
    return replace(table, is_for_excel=False)


def _screened(resolver: EvidenceResolver, row: SheetRow) -> _Row:
    citation = row.citation
    standing = screen(resolver, citation, "studies").standing
    return _Row(row.line, row.cells, citation.claim, citation.evidence, standing)


def _is_review(resolver: EvidenceResolver, ids: StudyIds, evidence: str) -> bool:
    reading = resolver.lineage(evidence).reading
    return len(ids.studies[evidence]) > 1 or resolver.is_second_hand(reading)


def _largest(
    sheet: StoredSheet, rows: list[_Row], ids: StudyIds, by: str
) -> tuple[list[_Row], list[str]]:
    """Of each study's rows on a claim, the first with the largest value, or sum, under `by`."""
    names = [by] if by in sheet.headers else [name.strip() for name in by.split("+")]
    for name in names:
        if name not in sheet.headers:
            raise InputError(f"The sheet has no column {name!r}; {suggest(name, sheet.headers)}")
    places = list(map(sheet.headers.index, names))
    values = {row.line: [_number(row.cells[at]) for at in places] for row in rows}
    sizes = {line: sum(filter(None, each)) for line, each in values.items() if None not in each}
    if rows and not sizes:
        raise InputError(f"No row has a number under {by!r}; name a column such as a sample size.")
    best: dict[tuple[str, str], _Row] = {}
    unranked = []
    for row in sorted(rows, key=lambda row: (row.line not in sizes, -sizes.get(row.line, 0))):
        chosen = best.setdefault((row.claim, ids.studies[row.evidence][0]), row)
        unranked += [row] if chosen is not row and row.line not in sizes else []
    kept = {row.line for row in best.values()}
    others = [row.line for row in rows if row.line not in kept]
    notes = [
        *_note(others, "Left out, for their study's largest row: {}."),
        *_note(_lines(unranked), "Of those, with no number to compare: {}."),
    ]
    return [row for row in rows if row.line in kept], notes


def _doubts(resolver: EvidenceResolver, ids: StudyIds, rows: list[_Row]) -> Iterator[str]:
    pending = [row for row in rows if row.standing is Standing.NOTICE_PENDING]
    yield from _note(_lines(pending), "Kept, though a retraction notice awaits a curator: {}.")
    nameless = [row for row in rows if not resolver.lineage(row.evidence).reading.all_sources]
    yield from _note(_lines(nameless), "With no author, so a shared team cannot show: {}.")
    shown = {id for row in rows for id in ids.studies[row.evidence]}
    if pairs := sorted(pair for pair in open_pairs(resolver, ids) if shown.issuperset(pair)):
        claim = rows[0].claim if len({row.claim for row in rows}) == 1 else "CLAIM"
        yield (
            f"Not joined, though each may be one study: {counted(len(pairs), 'pair')} of ids "
            f"({_some([' and '.join(pair) for pair in pairs], '; ')}). "
            f"To see why, run “graph-kb likenesses {claim} --kind study --all”, "
            "and without --kind for alike titles and texts."
        )


def _not_numbers(headers: Sequence[str], rows: list[_Row]) -> Iterator[str]:
    """One cell such as "NR" or "0,5" makes R read a whole column of numbers as text."""
    spoilt = []
    for at, header in enumerate(headers):
        filled = [row.cells[at] for row in rows if row.cells[at] not in ("", "NA")]
        texts = [cell for cell in filled if _number(cell) is None]
        others = [c for c in texts if _number(c.replace(",", ".").replace("−", "-")) is None]
        if texts and 2 * len(others) < len(filled):
            spoilt.append(f"{header!r} has {texts[0][:20]!r}")
    if spoilt:
        yield f"R will read some columns of numbers as text: {_some(spoilt, '; ')}."


def _number(cell: str) -> float | None:
    return float(cell) if _NUMBER.fullmatch(cell) else None


def _lines(rows: Sequence[_Row]) -> list[int]:
    return [row.line for row in rows]


def _note(lines: Sequence[int], said: str) -> list[str]:
    """A list of one sentence, with these rows of the sheet at its `{}`; empty if there are none."""
    where = f"line{'s' * (len(lines) > 1)} {_some(list(map(str, lines)), ', ')}"
    return [said.format(f"{counted(len(lines), 'row')} ({where})")] if lines else []


def _some(items: Sequence[str], separator: str) -> str:
    return separator.join([*items[:_NAMED], *["…"] * (len(items) > _NAMED)])
