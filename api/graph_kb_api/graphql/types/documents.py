"""Sources, documents, and publishers' notices on them."""

from datetime import datetime
from typing import Any, cast

import strawberry

from graph_kb import Snapshot, Unit, results
from graph_kb.model import content
from graph_kb_api.graphql.types import refs
from graph_kb_api.graphql.types.declared import with_fields_of
from graph_kb_api.graphql.types.fields import Cost, about, field, load, read, record_at, records_at
from graph_kb_api.graphql.types.nodes import Node, page_of_neighbours
from graph_kb_api.graphql.types.paging import Connection, Found, Page, Paged, page_at
from graph_kb_api.graphql.types.questions import AfterRetraction


@strawberry.type(description="Who said or observed something.")
@with_fields_of(content.Source)
class Source(Node):
    identifiers: list[str] = load(
        "details.identifiers",
        "Its identifiers in normal form, with those of the records that are one with it.",
    )
    aliases: Connection[Node] = page_at(
        "details.aliases", "The sources and documents that are one origin with it."
    )

    @field("The documents that it wrote, or speaks in.")
    async def documents(self, page: Paged) -> "Connection[Document]":
        return await self._attributed("document", page)

    @field("The evidence that names it. Its documents hold more.")
    async def evidence(self, page: Paged) -> Connection[refs.Evidence]:
        return await self._attributed("evidence", page)

    async def _attributed(self, type: str, page: Page) -> Connection[Any]:
        ids = await self.scope.neighbours(self.record.id, "in", "ATTRIBUTED_TO")
        found = await self.scope.loader(Snapshot.records).load_many(ids)
        return page.of_ids(self.scope, (r.id for r in found if r.type == type))


@strawberry.type(description="A page, slide, sheet or message: a span of a document's text.")
class DocumentUnit(Found[Unit]):
    kind: str = read("found.kind", "Such as `page` or `message`.")
    label: str = read("found.label", "Such as a page's number.")
    start: int = read("found.start", "Its first code point.")
    end: int = read("found.end", "The code point after its last.")
    sources: list[Source] = records_at("found.sources", "Who speaks in it.")
    time: datetime | None = read("found.time", "When a message was sent.")


@strawberry.type(description="The tool that took a document's text out of its file.")
class Extractor:
    name: str = about("Its name.")
    version: str = about("Its version.")


@strawberry.type(description="A publisher's word on a work, which need not be stored.")
@with_fields_of(content.Notice, but="proposed")
class Notice(Node):
    pending: bool = load(
        "details.pending",
        "Whether it waits for a curator to `accept` it. A retraction leaves its work in doubt.",
    )


@strawberry.type(description="A paper, page, conversation or data set, or one version of it.")
@with_fields_of(content.Document)
class Document(Node):
    extractor: Extractor | None = read("record.extractor", "What read its file.")
    cited_identifiers: list[str] = read("record.cites", "Those in its references or its links.")
    identifiers: list[str] = load(
        "details.identifiers",
        "Its identifiers in normal form, with those of the records that are one with it.",
    )
    copies: Connection[Node] = page_at(
        "details.copies", "The other documents that are one work with it."
    )
    sources: list[Source] = records_at("details.sources", "Who it is from, in any version.")
    rests_on: list[Source] = records_at(
        "details.rests_on", "From whom it has the story. For own reporting, its own sources."
    )
    outdated: bool = load("details.outdated", "Whether a newer version replaces it.")
    replaces: "Document | None" = record_at("record.replaces", "The version before.")
    turn_of: "Document | None" = record_at("record.turn_of", "The conversation of this turn.")
    aliases: Connection[Node] = page_at(
        "details.aliases", "The sources and documents that are one origin with it."
    )
    evidence: Connection[refs.Evidence] = page_of_neighbours(
        "in", "QUOTES", "The evidence that is taken from this version."
    )
    cites: "Connection[Document]" = page_of_neighbours(
        "out", "CITES", "The documents in its bibliography."
    )

    @field("The publisher's notices on its work, pending ones too.")
    async def notices(self) -> list[Notice]:
        notices = (await self.details).notices
        return await self.scope.nodes(notice.id for notice in notices)

    @field("Its pages, slides or messages, as listed.")
    def units(self, page: Paged) -> Connection[DocumentUnit]:
        return page.in_order(self.record.units, DocumentUnit.each(self.scope))

    @field("For a conversation: its messages and turns, in order.", Cost.UNBATCHED)
    def turns(self, page: Paged) -> "Connection[Turn]":
        found = self.scope.answer(Snapshot.turns, self.record.id)
        return page.in_order(found, Turn.each(self.scope))

    @field("All its versions, oldest first.")
    async def versions(self, page: Paged) -> "Connection[Document]":
        ids = (await self.details).versions
        return page.in_order(ids, self.scope.nodes)

    @field("The works that cite it, by year, before and after its retraction.", Cost.QUESTION)
    def after_retraction(self) -> AfterRetraction:
        return cast(AfterRetraction, self.scope.answer(Snapshot.after_retraction, self.record.id))

    @field(
        "The documents whose bibliographies name its work, by a reference or an identifier.",
        Cost.UNBATCHED,
    )
    def cited_by(self, page: Paged) -> "Connection[Document]":
        found = self.scope.answer(Snapshot.after_retraction, self.record.id)
        referring = self.scope.snapshot.edges([self.record.id], ["CITES"], "in")
        ids = {*(each.id for each in found.citers), *(edge.source for edge in referring)}
        return page.of_ids(self.scope, ids)


@strawberry.type(description="What one speaker said in a conversation.")
class Turn(Found[results.Turn]):
    document: Document = record_at("found.document", "Its own document, or its transcript.")
    start: int = read("found.start", "Where its text starts in that document, in code points.")
    text: str = read("found.text", "What was said.")
    sources: list[Source] = records_at("found.sources", "Who said it.")
    by_ai: bool = read("found.by_ai", "Whether an AI said it, or supplied it.")
    time: datetime | None = read("found.time", "When it was said.")
    withdrawn: bool = read("found.withdrawn", "Whether it, or its speaker, is retracted.")


@strawberry.type(description="One bibliography names a document. Only a RETELLING rests on it.")
class Reference(Node):
    citing: Document = record_at("record.citing", "The document with the bibliography.")
    cited: Document = record_at("record.cited", "The document that it names.")
