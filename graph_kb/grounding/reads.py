"""The facade's grounding methods that only read."""

from collections.abc import Iterable

from graph_kb.grounding.context import Options, context
from graph_kb.grounding.entailment import EntailmentModel
from graph_kb.grounding.packs import DEFAULT_BUDGET, ContextPack
from graph_kb.grounding.search import Filters, Hit, search
from graph_kb.grounding.trace import Trace, trace
from graph_kb.loading import versions_of
from graph_kb.model.selection import ClaimFilter
from graph_kb.moment import Moment, Reader
from graph_kb.reads import id_list


class GroundingReads(Reader):
    def search(
        self,
        text: str,
        *,
        types: str | Iterable[str] = ("claim", "evidence", "document"),
        limit: int = 20,
        sources: str | Iterable[str] | None = None,
        documents: str | Iterable[str] | None = None,
        where: ClaimFilter | None = None,
        include_withdrawn: bool = False,
    ) -> list[Hit]:
        """The records that hold the words, best first. The words are never query syntax.

        `sources` and `documents` keep evidence and documents only; `where` keeps claims only.
        """
        moment = self._moment()
        filters = Filters(
            id_list(types),
            None if sources is None else _existing(moment, sources, "source"),
            _named_documents(moment, documents),
            where,
            include_withdrawn,
        )
        return search(moment, text, filters, limit)

    def context(
        self,
        question: str,
        *,
        budget: int = DEFAULT_BUDGET,
        coherent_only: bool = False,
        include_conversations: bool = True,
        include_instructions: bool = False,
    ) -> ContextPack:
        """The open, fresh claims that bear on a question, in `budget` characters of Markdown."""
        options = Options(budget, coherent_only, include_conversations, include_instructions)
        return context(self._moment(), question, options)

    def trace(
        self,
        text: str,
        *,
        documents: str | Iterable[str] | None = None,
        model: EntailmentModel | None = None,
    ) -> Trace:
        """Label each sentence of an answer, by all the stored text or by these documents alone.

        A `model` may settle the sentences that comparing the wording leaves open.
        """
        moment = self._moment()
        return trace(moment, text, _named_documents(moment, documents), model)


def _existing(moment: Moment, ids: str | Iterable[str], type: str) -> set[str]:
    return {moment.require(id, type).record.id for id in id_list(ids)}


def _named_documents(moment: Moment, ids: str | Iterable[str] | None) -> set[str] | None:
    """These documents, in every version."""
    return None if ids is None else versions_of(moment.view, _existing(moment, ids, "document"))
