"""What a write answers when it is sent again."""

from dataclasses import replace

from graph_kb import KnowledgeBase
from graph_kb.model.actions import Action, Retract
from graph_kb.results import Outcome


def as_first_answered(kb: KnowledgeBase, outcome: Outcome) -> Outcome:
    """The outcome of a write. For a retry under an idempotency key, that of the first try."""
    report = outcome.report
    if report.dry_run or report.inserted or not (report.unchanged and outcome.actions):
        return outcome
    number = max(each.revision.number for each in kb.records(outcome.actions).values())
    then = kb.at(number)
    ids = then.added_in([number])[number]
    details = then.records(ids)
    actions = [record for id in ids if isinstance(record := details[id].written, Action)]
    changes = (event.change for event in then.changes_after(number - 1))
    retracted = [action.target for action in actions if isinstance(action, Retract)]
    return Outcome(
        replace(report, revision=number),
        [action.id for action in actions],
        [change for change in changes if change.differences],
        kb.at(number - 1).impact(retracted) if retracted else None,
    )
