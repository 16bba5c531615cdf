"""Says what a decision was, with the names of the records that it is about."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias, cast

from graph_kb.analysis.decisions.actions import UPHOLDS
from graph_kb.analysis.details import name_of
from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import reads_as_disputed
from graph_kb.model import actions, content
from graph_kb.model.permissions import is_proposal, is_tracing
from graph_kb.model.records import Record
from graph_kb.presentation.labels import moment, quoted, shown_value
from graph_kb.text.phrases import clipped, counted
from graph_kb.text.studies import AUTHOR_CONFIRMATION
from graph_kb.writing.confirmations import confirmation_in

_LONGEST_NAME, _MOST_NAMED = 90, 6
_SIDES = {"supports": "for", "refutes": "against", "neutral": "as neutral on"}
_FIELDS = {
    "parents": "what it derives from",
    "rests_on": "what it rests on",
    "uri": "address",
    "published_at": "date",
    "family": "family name",
    "given": "given names",
    "cites": "references",
}


class Wording(NamedTuple):
    """A piece of a sentence. `record` is the id of the record that it names, if it names one."""

    text: str
    record: str | None = None


_Words: TypeAlias = list[str | Wording]


class _Act(NamedTuple):
    # Its verb, as in "Merged" and in "to merge".
    past: str
    plain: str
    rest: _Words


def describe(facts: Facts, records: Sequence[Record]) -> list[Wording]:
    """One decision as a sentence without its subject, such as: Merged “Lee A” and “Ann Lee”."""
    act = _act(facts, records)
    verb = f"Proposed to {act.plain}" if is_proposal(records[0]) else act.past
    return [Wording(each) if isinstance(each, str) else each for each in (f"{verb} ", *act.rest)]


def _act(facts: Facts, records: Sequence[Record]) -> _Act:
    def name(*ids: str) -> _Words:
        return _names(facts, ids)

    match record := records[0]:
        case actions.Retract() | actions.Reinstate():
            return _switch(facts, cast(Sequence[actions.Retract | actions.Reinstate], records))
        case actions.Amend() if tie := confirmation_in(record):
            shared = "an author" if tie.startswith(AUTHOR_CONFIRMATION) else "one origin"
            pair = name(*(cast(actions.Amend, each).target for each in records))
            return _Act("Confirmed", "confirm", ["that ", *pair, f" have {shared} in common"])
        case actions.Amend() if is_tracing(record):
            return _Act("Traced", "trace", [*name(record.target), " to ", *_basis(facts, record)])
        case actions.Amend():
            return _Act("Edited", "edit", [*name(record.target), *_changes(facts, record)])
        case actions.SameOrigin():
            return _Act("Merged", "merge", name(*record.members))
        case actions.Distinct():
            return _Act("Marked", "mark", [*name(*record.members), " as different"])
        case actions.Contradiction():
            return _Act("Marked", "mark", [*name(*record.claims), " as contradicting each other"])
        case actions.Challenge():
            return _Act("Challenged", "challenge", name(record.claim))
        case actions.Confirm():
            return _Act("Vouched for", "vouch for", name(record.claim))
        case actions.Review():
            return _Act("Judged", "judge", [*name(record.claim), f" to be {record.coherence}"])
        case actions.Transition():
            return _transition(facts, record)
        case actions.Dismissal():
            passage = [*_passage(facts, record), " as no evidence on ", *name(record.claim)]
            return _Act("Dismissed", "dismiss", passage)
        case actions.Acceptance():
            return _Act("Agreed", "agree", ["with an AI on ", *name(record.target)])
        case actions.Succession():
            edit = [*name(record.successor), " as an edited form of ", *name(record.target)]
            return _Act("Marked", "mark", edit)
        case actions.Redact():
            return _Act("Erased", "erase", ["the words of ", Wording("a record", record.target)])
        case actions.PolicyChange():
            values = (f"{key.replace('_', ' ')} to {value}" for key, value in record.values.items())
            return _Act("Changed", "change", [f"the policy: {'; '.join(values)}"])
    return _Act("Carried over", "carry over", ["a record's history from another store"])


def _switch(facts: Facts, switches: Sequence[actions.Retract | actions.Reinstate]) -> _Act:
    """A retraction or a reinstatement, which is named for what it does to its target."""
    switch, targets = switches[0], [facts.entries[each.target].record for each in switches]
    target, is_retraction = targets[0], switch.type == "retract"
    if isinstance(target, actions.Challenge) and switch.attributes.get(UPHOLDS):
        return _Act("Upheld", "uphold", ["the appeal for ", *_names(facts, [target.claim])])
    subject = _names(facts, [target.id])
    if isinstance(target, actions.Action):
        inner, noun = _act(facts, targets), "proposal" if is_proposal(target) else "decision"
        subject = [f"the {noun} to {inner.plain} ", *inner.rest]
    earlier = facts.actions_on(target.id, "retract", "reinstate")
    if is_proposal(target) and not is_retraction:
        return _Act("Accepted", "accept", subject)
    if is_proposal(target) and earlier[0].record.id == switch.id:
        return _Act("Declined", "decline", subject)
    if isinstance(target, actions.Action):
        return (
            _Act("Undid", "undo", subject)
            if is_retraction
            else _Act("Restored", "restore", subject)
        )
    if target.type in ("source", "document"):
        subject = [f"the {target.type} ", *subject]
    if is_retraction:
        return _Act("Retracted", "retract", subject)
    return _Act("Reinstated", "reinstate", subject)


def _transition(facts: Facts, record: actions.Transition) -> _Act:
    claim = _names(facts, [record.claim])
    if record.superseded_by:
        return _Act(
            "Replaced", "replace", [*claim, " with ", *_names(facts, [record.superseded_by])]
        )
    if record.attributes.get(UPHOLDS) == "challenge":
        return _Act("Upheld", "uphold", ["a challenge, which rejects ", *claim])
    made = facts.entries[record.id].order
    challenges = facts.standing_actions_on(record.claim, "challenge")
    if reads_as_disputed(record.status, [each for each in challenges if each.order < made]):
        later = f" to disputed ({record.status} once its challenge ends)"
        return _Act("Set", "set", ["the status of ", *claim, later])
    return _Act("Set", "set", ["the status of ", *claim, f" to {record.status}"])


def _basis(facts: Facts, tracing: actions.Amend) -> _Words:
    report = facts.record(tracing.target)
    document = getattr(report, "document", None)
    holders = (report, facts.record(document)) if document else (report,)
    authors = {id for each in holders for id in getattr(each, "sources", ())}
    if not tracing.parents and authors.issuperset(tracing.rests_on):
        return ["the own reporting of ", *_names(facts, tracing.rests_on)]
    return _names(facts, [*tracing.rests_on, *tracing.parents])


def changes_in_words(facts: Facts, amendment: actions.Amend) -> str:
    """Such as ": “Ann Lee” added to sources; title is “Salt”"."""
    return "".join(
        each if isinstance(each, str) else each.text for each in _changes(facts, amendment)
    )


def _changes(facts: Facts, amendment: actions.Amend) -> Iterator[str | Wording]:
    for number, (field, value) in enumerate(amendment.changes().items()):
        yield "; " if number else ": "
        label = _FIELDS.get(field, field)
        if field in ("text", "units"):
            yield "its text is supplied" if field == "text" else "its parts are marked"
        elif field == "attributes":
            yield "; ".join(
                f"{key} is {quoted(str(each), _LONGEST_NAME)}" for key, each in value.items()
            )
        elif field == "remove":
            yield from (*_names(facts, value), " removed")
        elif field in ("sources", "rests_on", "parents"):
            yield from (*_names(facts, value), f" added to {label}")
        elif isinstance(value, tuple):
            added = clipped(", ".join(map(shown_value, value)), 2 * _LONGEST_NAME)
            yield f"{added} added to {label}"
        else:
            shown = moment(value) if isinstance(value, datetime) else quoted(value, _LONGEST_NAME)
            yield f"{label} is {shown}"


def _passage(facts: Facts, dismissal: actions.Dismissal) -> _Words:
    text = facts.get(dismissal.document, content.Document).text or ""
    words = text[dismissal.start : dismissal.end]
    passage = quoted(words, _LONGEST_NAME) if words else "a passage"
    return [f"{passage} in ", *_names(facts, [dismissal.document])]


def _names(facts: Facts, ids: Iterable[str]) -> _Words:
    """Such as: “A”, “B” and “C”."""
    named = [_name(facts, id) for id in ids]
    if len(named) > _MOST_NAMED + 1:
        named[_MOST_NAMED:] = [[counted(len(named) - _MOST_NAMED, "other")]]
    joints = ["", *[", "] * (len(named) - 2), " and "]
    return [
        word for joint, each in zip(joints, named, strict=False) for word in (joint, *each) if word
    ]


def _name(facts: Facts, id: str) -> _Words:
    if id not in facts.entries:
        return [quoted(shown_value(id), _LONGEST_NAME)]
    if facts.entries[id].erased:
        return [Wording("an erased record", id)]
    match record := facts.record(id):
        case content.Citation():
            report, claim = _name(facts, record.evidence), _name(facts, record.claim)
            return [
                Wording("the citation", id),
                " of ",
                *report,
                f" {_SIDES[record.stance]} ",
                *claim,
            ]
        case content.Reference():
            citing, cited = _name(facts, record.citing), _name(facts, record.cited)
            return [Wording("the reference", id), " from ", *citing, " to ", *cited]
        case content.Notice():
            return ["the notice ", Wording(quoted(name_of(facts, id), _LONGEST_NAME), id)]
        case content.Evidence() if by := _reporter(facts, record):
            return [Wording(f"{quoted(name_of(facts, id), _LONGEST_NAME // 2)} ({by})", id)]
    return [Wording(quoted(name_of(facts, id), _LONGEST_NAME), id)]


def _reporter(facts: Facts, report: content.Evidence) -> str:
    """What tells a report from others with the same words: its document's title, or its source."""
    document = facts.get(report.document, content.Document) if report.document else None
    if document and document.title:
        return clipped(document.title, _LONGEST_NAME // 2)
    sources = report.sources or (document.sources if document else ())
    by = name_of(facts, sources[0]) if sources else ""
    return "" if by in name_of(facts, report.id) else clipped(by, _LONGEST_NAME // 2)
