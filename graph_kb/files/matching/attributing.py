"""Amends stored records with sources that are given by name."""

from collections.abc import Mapping, Sequence
from typing import Any, cast, get_args

from graph_kb.analysis.details import read_details
from graph_kb.analysis.usage import usage_of
from graph_kb.errors import InputError, check_choice
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sources import SourceMatcher, add_named_sources, source_named
from graph_kb.grounding.search import existing_ids
from graph_kb.model.content import Document, SourceKind
from graph_kb.model.findings import excerpt
from graph_kb.model.scalars import id_list, normal_id
from graph_kb.model.source_order import order_attribute
from graph_kb.text.lookups import name_key, one_line
from graph_kb.writing.submission import new_action


def add_attributions(
    context: ImportContext,
    sources: Mapping[str, Sequence[str]],
    kinds: Mapping[str, str],
    source_kind: SourceKind | None,
    reason: str,
) -> None:
    """Add one amendment for each document that learns something. See `attribute_documents`."""
    if source_kind is not None:
        check_choice(source_kind, get_args(SourceKind), "a kind of source")
    reader, matcher = context.read_context, SourceMatcher(context)
    names = {normal_id(id): each for id, each in sources.items()}
    kinds = {normal_id(id): one_line(kind) for id, kind in kinds.items()}
    documents = read_details(reader, sorted(existing_ids(reader, {*names, *kinds}, "document")))
    usage = usage_of(reader, documents)

    def source_id(name: str, document: str) -> str:
        # A name alone would not find a source that a sheet gave with an ORCID.
        for id, quoted in usage[document].quoted_sources.items():
            if name_key(quoted) == name_key(name):
                return id
        try:
            author = source_named(name)
        except InputError as error:
            raise InputError(f"For {excerpt(documents[document].label)}: {error}") from None
        # A well-known assistant stays an AI, whatever the others are.
        kind = author.kind if author.kind == "ai" else source_kind or author.kind
        return matcher.id_of(author._replace(kind=kind), "source")

    for id, details in documents.items():
        named = dict.fromkeys(source_id(name, id) for name in names.get(id, ()))
        changes: dict[str, Any] = {}
        if new := [each for each in named if each not in details.sources]:
            changes["sources"] = new
            changes["attributes"] = {} if details.sources else order_attribute(new)
        if kinds.get(id) and kinds[id] != cast(Document, details.record).kind:
            changes["kind"] = kinds[id]
        if changes:
            changes |= {"target": id, "proposed": not context.may_amend(details.actor)}
            context.items.append(new_action("amend", reason, changes))
    matcher.write_sources()


def add_amendment(
    context: ImportContext,
    given: Mapping[str, Any],
    names: Mapping[str, Sequence[str]],
    reason: str,
) -> None:
    """Add an amendment with the `given` fields, and the sources that `names` has for each field."""
    every = [name for each in names.values() for name in each]
    source_of = dict(zip(every, add_named_sources(context, every), strict=True))
    named = {
        field: id_list([*id_list(given.get(field, ())), *(source_of[name] for name in each)])
        for field, each in names.items()
    }
    context.items.append(new_action("amend", reason, {**given, **named}))
