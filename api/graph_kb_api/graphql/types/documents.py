"""Sources, documents, and publishers' notices on them."""

from typing import Any, cast

import strawberry

from graph_kb import Snapshot, Unit
from graph_kb.model import content
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import refs
from graph_kb_api.graphql.types.declared import with_fields_of
from graph_kb_api.graphql.types.fields import After, Cost, First, about, field, read
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, each, page, page_in_order, page_of_ids
from graph_kb_api.graphql.types.questions import AfterRetraction


@strawberry.type(description="Who said or observed something.")
@with_fields_of(content.Source)
class Source(Node):
    @field("Its identifiers in normal form, with those of the records that are one with it.")
    async def identifiers(self) -> list[str]:
        return list((await self.scope.details(self.record.id)).identifiers)

    @field("The sources and documents that are one origin with it.")
    async def aliases(self, first: First = None, after: After = None) -> Connection[Node]:
        ids = (await self.scope.details(self.record.id)).aliases
        return page_of_ids(self.scope, ids, first, after)

    @field("The documents that it wrote, or speaks in.")
    async def documents(self, first: First = None, after: After = None) -> "Connection[Document]":
        return await self._attributed("document", first, after)

    @field("The evidence that names it. Its documents hold more.")
    async def evidence(self, first: First = None, after: After = None) -> Connection[refs.Evidence]:
        return await self._attributed("evidence", first, after)

    async def _attributed(self, type: str, first: int | None, after: str | None) -> Connection[Any]:
        ids = await self.scope.neighbours(self.record.id, "in", "ATTRIBUTED_TO")
        found = await self.scope.loader(Snapshot.records).load_many(ids)
        return page_of_ids(self.scope, (r.id for r in found if r.type == type), first, after)


@strawberry.type(description="A page, slide, sheet or message: a span of a document's text.")
class DocumentUnit:
    scope: strawberry.Private[Scope]
    unit: strawberry.Private[Unit]

    kind: str = read("unit.kind", "Such as `page` or `message`.")
    label: str = read("unit.label", "Such as a page's number.")
    start: int = read("unit.start", "Its first code point.")
    end: int = read("unit.end", "The code point after its last.")

    @field("Who speaks in it.")
    async def sources(self) -> list[Source]:
        return await self.scope.nodes(self.unit.sources)


@strawberry.type(description="The tool that took a document's text out of its file.")
class Extractor:
    name: str = about("Its name.")
    version: str = about("Its version.")


@strawberry.type(description="A publisher's word on a work, which need not be stored.")
@with_fields_of(content.Notice, but="proposed")
class Notice(Node):
    @field("Whether it waits for a curator to `accept` it, and has no effect meanwhile.")
    async def pending(self) -> bool:
        return (await self.scope.details(self.record.id)).pending


@strawberry.type(description="A paper, page, conversation or data set, or one version of it.")
@with_fields_of(content.Document)
class Document(Node):
    extractor: Extractor | None = read("record.extractor", "What read its file.")
    cited_identifiers: list[str] = read("record.cites", "Those in its references or its links.")

    @field("Its identifiers in normal form, with those of the records that are one with it.")
    async def identifiers(self) -> list[str]:
        return list((await self.scope.details(self.record.id)).identifiers)

    @field("The publisher's notices on its work, pending ones too.")
    async def notices(self) -> list[Notice]:
        notices = (await self.scope.details(self.record.id)).notices
        return await self.scope.nodes(notice.id for notice in notices)

    @field("The other documents that are one work with it.")
    async def copies(self, first: First = None, after: After = None) -> Connection[Node]:
        ids = (await self.scope.details(self.record.id)).copies
        return page_of_ids(self.scope, ids, first, after)

    @field("Who it is from, in any version.")
    async def sources(self) -> list[Source]:
        return await self.scope.nodes((await self.scope.details(self.record.id)).sources)

    @field("Its pages, slides or messages, as listed.")
    def units(self, first: First = None, after: After = None) -> Connection[DocumentUnit]:
        units = self.record.units
        build = each(lambda number: DocumentUnit(scope=self.scope, unit=units[number]))
        return page(range(len(units)), lambda number: (number,), build, first, after)

    @field("Whether a newer version replaces it.")
    async def outdated(self) -> bool:
        return (await self.scope.details(self.record.id)).outdated

    @field("The version before.")
    async def replaces(self) -> "Document | None":
        return cast(Document | None, await self.scope.node(self.record.replaces))

    @field("All its versions, oldest first.")
    async def versions(self, first: First = None, after: After = None) -> "Connection[Document]":
        ids = (await self.scope.details(self.record.id)).versions
        return page_in_order(self.scope, ids, first, after)

    @field("The sources and documents that are one origin with it.")
    async def aliases(self, first: First = None, after: After = None) -> Connection[Node]:
        ids = (await self.scope.details(self.record.id)).aliases
        return page_of_ids(self.scope, ids, first, after)

    @field("The evidence that is taken from this version.")
    async def evidence(self, first: First = None, after: After = None) -> Connection[refs.Evidence]:
        return await self.linked("in", "QUOTES", first, after)

    @field("The works that cite it, by year, before and after its retraction.", Cost.QUESTION)
    def after_retraction(self) -> AfterRetraction:
        return cast(AfterRetraction, self.scope.answer(Snapshot.after_retraction, self.record.id))

    @field("The documents in its bibliography.")
    async def cites(self, first: First = None, after: After = None) -> "Connection[Document]":
        return await self.linked("out", "CITES", first, after)

    @field(
        "The documents whose bibliographies name its work, by a reference or an identifier.",
        Cost.UNBATCHED,
    )
    def cited_by(self, first: First = None, after: After = None) -> "Connection[Document]":
        found = self.scope.answer(Snapshot.after_retraction, self.record.id)
        referring = self.scope.snapshot.edges([self.record.id], ["CITES"], "in")
        ids = {*(each.id for each in found.citers), *(edge.source for edge in referring)}
        return page_of_ids(self.scope, ids, first, after)


@strawberry.type(description="One bibliography names a document. Only a RETELLING rests on it.")
class Reference(Node):
    @field("The document with the bibliography.")
    async def citing(self) -> Document:
        return cast(Document, await self.scope.node(self.record.citing))

    @field("The document that it names.")
    async def cited(self) -> Document:
        return cast(Document, await self.scope.node(self.record.cited))
