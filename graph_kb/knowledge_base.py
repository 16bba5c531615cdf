"""Opening a store, and every write, as thin calls into the engine.

A method imports its own part of the engine, so that a program loads only what it uses.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO, Self, TypeVar, Unpack, cast

from graph_kb.access.tokens import TokenInfo, TokenManager
from graph_kb.analysis.claims import AssessedClaim
from graph_kb.control.progress import Progress, no_progress
from graph_kb.errors import InputError, refusal
from graph_kb.integrity.opening import open_counted
from graph_kb.loading.context import ReadContext, When, context_at, present_context
from graph_kb.model.actions import Amendment, ReviewOutcome, SettableStatus
from graph_kb.model.actors import LOCAL_ADMIN, Actor, Role
from graph_kb.model.content import AUTO_PREFIX, SourceKind, Stance
from graph_kb.model.findings import Finding, Report
from graph_kb.model.records import Located, Record
from graph_kb.model.scalars import id_list
from graph_kb.presentation.table import Table, Tabular
from graph_kb.snapshot import Reads, Snapshot, context_of

if TYPE_CHECKING:
    from graph_kb.analysis.history import ClaimChange
    from graph_kb.analysis.impact import Outcome
    from graph_kb.files.enrichment.result import Enrichment
    from graph_kb.files.formats.registry import FileFormats
    from graph_kb.files.frames import DataFrame
    from graph_kb.files.matching.context import ImportContext
    from graph_kb.files.report import ImportReport
    from graph_kb.grounding.entailment import EntailmentModel
    from graph_kb.grounding.recording import RecordedAnswer
    from graph_kb.grounding.trace import TraceLabel
    from graph_kb.integrity.backup import Backup
    from graph_kb.integrity.verify import Verification
    from graph_kb.memory.results import AddedTurn, Remembered
    from graph_kb.tracing.results import Basis, CitingOutcome
    from graph_kb.writing.intake import Item
    from graph_kb.writing.plan import Plan
    from graph_kb.writing.settling import Settlement
    from graph_kb.writing.submission import Submitter

_T = TypeVar("_T")


def _system_clock() -> datetime:
    return datetime.now(UTC)


class KnowledgeBase(Reads):
    """A store of sources, documents, evidence and claims. Threads may share one."""

    def __init__(
        self,
        location: str | Path | None = None,
        *,
        create: bool = True,
        actor: Actor = LOCAL_ADMIN,
        clock: Callable[[], datetime] = _system_clock,
        upgrade: bool = True,
        progress: Progress = no_progress,
    ) -> None:
        """Open a SQLite file or a Neo4j URL. With neither, use a temporary file.

        A store from an earlier release is upgraded, which reports its `progress`. Without
        `upgrade`, it stays as it is: reads give today's counts, and writes fail.
        """
        self._scratch = None
        if location is None:
            self._scratch = TemporaryDirectory(prefix="graph-kb-")
            location = Path(self._scratch.name, "graph-kb.db")
        self._store = open_counted(location, clock, progress, create=create, may_upgrade=upgrade)
        self._clock = clock
        self.location = str(location)
        self.actor = actor
        self._seen: int | None = None

    def close(self) -> None:
        """Release the store's connections, and delete it if it was temporary."""
        self._store.close()
        if self._scratch:
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self._store.discard()
        self.close()

    def acting_as(self, actor: Actor) -> Self:
        """The same open store, writing as someone else."""
        other = copy.copy(self)
        other.actor = actor
        return other

    def having_seen(self, revision: int) -> Self:
        """The same store, which raises `InputError` for what was decided after this revision."""
        other = copy.copy(self)
        other._seen = revision
        return other

    def __repr__(self) -> str:
        return f"<KnowledgeBase {self.location}>"

    def _context(self) -> ReadContext:
        return present_context(self._store, self._clock())

    @property
    def _submitter(self) -> Submitter:
        from graph_kb.writing.submission import Submitter

        return Submitter(self._store, self.actor, self._clock, self._seen)

    def _require(self, role: Role, action: str) -> None:
        if not self.actor.is_at_least(role):
            who = "an admin" if role == "admin" else f"a {role}"
            forbidden = Finding("FORBIDDEN", f"Only {who} may {action}; ask one to do it.")
            raise refusal([forbidden], self.revision)

    # The past

    def at(self, when: When | None = None) -> Snapshot:
        """Read as of a revision's number or a time, under the policy and the clock of that moment.

        With neither, read the present revision, so that several reads agree.
        """
        return Snapshot(context_at(self._context(), when))

    def diff(self, start: When, end: When | None = None) -> list[ClaimChange]:
        """The claims whose verdict changed between two moments, and the records that did it."""
        from graph_kb.analysis.history import diff

        present = self._context()
        before, after = context_at(present, start), context_at(present, end)
        if before.view.revision > after.view.revision:
            raise InputError(f"{start} is later than {end}; give the earlier one first.")
        return diff(before, after)

    # Records and files

    def add(
        self,
        records: Record | Mapping[str, Any] | Iterable[Record | Mapping[str, Any]],
        *,
        dataset: str | None = None,
        dry_run: bool = False,
    ) -> Report:
        """Commit records, or their JSON forms, as one batch. Raises `RefusedError` otherwise."""
        is_one = isinstance(records, Mapping | str) or not isinstance(records, Iterable)
        batch: Any = [records] if is_one else records
        return self._submitter.submit(batch, dataset=dataset, dry_run=dry_run).report

    def import_files(
        self,
        paths: str | Path | Iterable[str | Path] | DataFrame,
        *,
        format: str | None = None,
        sources: str | Iterable[str] = (),
        kind: str | None = None,
        claim: str | None = None,
        columns: Mapping[str, str] | None = None,
        constants: Mapping[str, str] | None = None,
        stance_words: Mapping[str, str] | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        sync: bool = False,
        forget_options: bool = False,
        all_findings: bool = False,
        skip_misquotes: bool = False,
        confined: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> ImportReport:
        """Commit files and folders as one batch; `-` is standard input. Or one DataFrame.

        A file's ending tells its format, unless `format` does. `sources` are the authors of the
        documents, and of the rows that name none, and `kind`, such as "news", is their kind.
        For tables, `claim` is the one claim that all
        rows are about, `columns` gives fields their headers, `constants` gives them values, and
        `stance_words` says what other words mean. `sync` retracts what a `dataset` no longer has.
        `skip_misquotes` leaves out and lists the rows whose quotes their documents lack.
        A data set remembers these options, unless `forget_options`. The report has the first 100
        findings, or `all_findings`.
        With `confined`, a table or mapping can name no file outside its own folder.

        Raises `InputError` for a file that cannot be read, and `RefusedError` for a broken rule.
        """
        from graph_kb.files.formats.options import Options
        from graph_kb.files.importing import import_files

        options = Options(
            format=format,
            sources=[sources] if isinstance(sources, str) else list(sources),
            kind=kind,
            columns={**({"claim": ""} if claim else {}), **(columns or {})},
            constants={**({"claim": claim} if claim else {}), **(constants or {})},
            stance_words=stance_words or {},
            date_order=date_order,
            encoding=encoding,
            dataset=dataset,
            confined=confined,
            skip_misquotes=skip_misquotes,
            store=self.location,
        )
        return import_files(
            self._submitter,
            paths,
            options,
            sync=sync,
            forget_options=forget_options,
            all_findings=all_findings,
            dry_run=dry_run,
            progress=progress,
        )

    def study_table(
        self,
        sheet: str | Path,
        *,
        one_per_study: str | None = None,
        keep_retracted: bool = False,
        dataset: str | None = None,
        snapshot: Snapshot | None = None,
    ) -> Table:
        """An imported sheet's own rows, with the ids `kb_study` and `kb_team`, for pooling in R.

        `one_per_study` keeps each study's row with the largest value in a column, or in a sum
        such as "n1+n2". Retracted rows are left out, unless `keep_retracted`. Read its `notes`.
        A `snapshot` of this store, from `at` or `without`, is read in place of the present.
        """
        from graph_kb.publishing.study_table import study_table

        return study_table(
            context_of(snapshot or self),
            self._submitter.actor,
            Path(sheet),
            dataset=dataset,
            one_per_study=one_per_study,
            keep_retracted=keep_retracted,
        )

    def enrich(
        self,
        *,
        url: str | None = None,
        mailto: str | None = None,
        refresh: bool = False,
        limit: int | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Enrichment:
        """Ask Crossref about the stored DOIs, and add their authors, references and notices.

        This uses the network. It asks about at most `limit` DOIs that were never checked or, with
        `refresh`, not checked today. `mailto` is sent as a contact, and `url` replaces Crossref's
        address. Raises `InputError` if Crossref fails, after storing the answers so far.
        """
        from graph_kb.files.enrichment.crossref import Crossref
        from graph_kb.files.enrichment.enriching import enrich

        self._require("curator", "enrich documents")
        return enrich(
            self._submitter,
            self._context(),
            Crossref(url, mailto),
            refresh=refresh,
            limit=limit,
            dry_run=dry_run,
            progress=progress,
        )

    def import_json_lines(
        self, lines: Iterable[bytes], *, name: str = "line", dry_run: bool = False
    ) -> Report:
        """Commit JSON Lines as one batch. `name` stands for the file in findings."""
        from graph_kb.files.formats.jsonl import read_json_lines

        return self._submitter.submit(read_json_lines(lines, name), dry_run=dry_run).report

    def export(
        self,
        target: str | Path | BinaryIO,
        *,
        format: str | None = None,
        claim: str | None = None,
        as_of: When | None = None,
        force: bool = False,
    ) -> None:
        """Write the store, or one claim's provenance, to a path or a binary stream.

        `format` is one of `file_formats().writable`. A path's ending tells it too.
        As with every output, an existing file is replaced only with `force`, and a store never.
        """
        from graph_kb.files.exporting import export

        export(context_at(self._context(), as_of), target, format, claim, force=force)

    @staticmethod
    def file_formats() -> FileFormats:
        """The formats that `import_files` and `export` take, and which extras are installed."""
        from graph_kb.files.formats.registry import file_formats

        return file_formats()

    @staticmethod
    def write_template(target: str | Path | BinaryIO, *, force: bool = False) -> None:
        """Write a starter sheet of invented rows: CSV, or XLSX for a path that ends so."""
        from graph_kb.files.formats.tables.template import TEMPLATE

        KnowledgeBase.write_table(TEMPLATE, target, force=force)

    @staticmethod
    def write_table(
        result: Tabular,
        target: str | Path | BinaryIO,
        *,
        format: str | None = None,
        force: bool = False,
    ) -> None:
        """Write a result's table as CSV, or as XLSX for that `format` or a path that ends so."""
        from graph_kb.files.exporting import write_table

        write_table(result.table(), target, format, force=force)

    def record_answer(
        self,
        text: str,
        author: str,
        *,
        author_kind: SourceKind | None = None,
        documents: str | Iterable[str] | None = None,
        model: EntailmentModel | None = None,
        allow: Collection[TraceLabel | str] = (),
        dry_run: bool = False,
    ) -> RecordedAnswer:
        """Trace an answer and, if it passes, store it as evidence derived from its spans.

        `author` is a source's id. A new one is made, of kind `ai` unless `author_kind` differs.
        """
        from graph_kb.grounding.recording import record_answer

        return record_answer(
            self._submitter,
            self._context(),
            text,
            author,
            author_kind=author_kind,
            documents=documents,
            model=model,
            allow=allow,
            dry_run=dry_run,
        )

    # One claim or passage at a time. Each of these is safe to repeat.

    def add_claim(self, text: str) -> AssessedClaim:
        """Write a claim, with the id that an import gives its text, unless it is stored."""
        from graph_kb.files.matching.selections import add_claim

        return self.claim(self._submit_matched(lambda batch: add_claim(batch, text), False)[0])

    def cite(
        self,
        claim: str,
        document: str,
        start: int,
        end: int,
        stance: Stance,
        *,
        rests_on: str | Iterable[str] = (),
        own_reporting: bool = False,
        dry_run: bool = False,
    ) -> CitingOutcome:
        """Quote a document's text from `start` to `end`, in code points, and cite it on a claim.

        `claim` is an id, or a text of several words, which is written as `add_claim` would.
        `rests_on` names those from whom the passage has it, unless it is `own_reporting`.
        With neither, the outcome's `attributions` offers the names that the document gives.
        """
        from graph_kb.files.matching.selections import Selection
        from graph_kb.tracing.citing import Citing, add_citing, citing_outcome

        selection = Selection(document, start, end)
        citing = Citing(claim, selection, stance, id_list(rests_on or ()), own_reporting)
        evidence, plan = self._submit_matched(lambda batch: add_citing(batch, citing), dry_run)
        return citing_outcome(self._store, plan, citing, evidence)

    def cite_documents(
        self, claim: str, documents: str | Iterable[str], stance: Stance, *, dry_run: bool = False
    ) -> Outcome:
        """Cite whole documents, such as a bibliography's entries, on a claim. They need no text.

        `claim` is an id or a text, as for `cite`.
        """
        from graph_kb.files.matching.selections import add_document_citations, claim_meant

        ids = id_list(documents)
        return self._write_batch(
            lambda batch: add_document_citations(batch, claim_meant(batch, claim), ids, stance),
            dry_run,
        )

    def undo_citing(self, revision: int, *, dry_run: bool = False) -> Outcome:
        """Take back what `cite`, `cite_documents` or `dismiss` wrote in a revision.

        A claim that it wrote is archived, unless it has been used since. Citing it reopens it.
        """
        from graph_kb.writing.undo_citing import undoing_actions

        return self._write_actions(lambda now: undoing_actions(now, revision), dry_run)

    def attribute_documents(
        self,
        sources: Mapping[str, str | Iterable[str]],
        *,
        kinds: Mapping[str, str] | None = None,
        source_kind: SourceKind | None = None,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Add sources to many documents, by name, and set their `kinds`. Both go by document id.

        `source_kind` is that of the sources that are new; without it, their names decide.
        A contributor's word on someone else's document is a proposal.
        """
        from graph_kb.files.matching.attributing import add_attributions

        given = {id: id_list(names) for id, names in sources.items()}
        why = reason or "Names who it is from, or what it is."
        return self._write_batch(
            lambda batch: add_attributions(batch, given, kinds or {}, source_kind, why), dry_run
        )

    def dismiss(
        self,
        claim: str,
        document: str,
        start: int,
        end: int,
        reason: str | None = None,
        *,
        dry_run: bool = False,
    ) -> Outcome:
        """Keep `find_evidence` from proposing a passage for a claim. To undo it, retract it."""
        from graph_kb.files.matching.selections import Selection, add_dismissal

        selection = Selection(document, start, end)
        return self._write_batch(
            lambda batch: add_dismissal(batch, claim, selection, reason), dry_run
        )

    def add_turn(
        self,
        conversation: str,
        speaker: str,
        kind: SourceKind,
        text: str,
        *,
        time: datetime | str | None = None,
        id: str | None = None,
        dry_run: bool = False,
    ) -> AddedTurn:
        """Append a turn to a conversation, which is made if no record has that id.

        `speaker` is a name, and `kind` is "person", or "ai" for an assistant and its tools. `time`
        is now by default. With an `id` of your own, sending the turn again writes nothing.
        """
        from graph_kb.memory.appending import NewTurn, add_turn
        from graph_kb.memory.results import AddedTurn

        new = NewTurn(conversation, speaker, kind, text, time, id)
        added, plan = self._submit_matched(lambda batch: add_turn(batch, new), dry_run)
        return AddedTurn(added, plan.report)

    def remember(
        self,
        claim: str,
        quote: str,
        document: str,
        *,
        stance: Stance = "supports",
        speaker: str | None = None,
        supersedes: str | None = None,
        dry_run: bool = False,
    ) -> Remembered:
        """Cite a quote on a claim, which is written unless it is stored.

        `document` is a turn, a conversation or any other document. `speaker` says whose words are
        meant, where several say them. `supersedes` is the id or text of a claim that has changed.
        """
        from graph_kb.memory.remembering import Memory, add_memory, remembered

        memory = Memory(claim, quote, document, stance, speaker, supersedes)
        written, plan = self._submit_matched(lambda batch: add_memory(batch, memory), dry_run)
        return remembered(plan.before_and_after(self._store)[1], plan.report, written)

    def _submit_matched(
        self, fill: Callable[[ImportContext], _T], dry_run: bool
    ) -> tuple[_T, Plan]:
        """Submit the records that `fill` makes under the write lock, and return its result too."""
        from graph_kb.files.matching.context import ImportContext

        results = []

        def match(context: ReadContext) -> Iterable[Item]:
            batch = ImportContext(context, self.actor)
            results.append(fill(batch))
            return batch.items

        plan = self._submitter.submit(match=match, dry_run=dry_run)
        return results[-1], plan

    def _write_batch(self, fill: Callable[[ImportContext], None], dry_run: bool) -> Outcome:
        from graph_kb.analysis.impact import outcome_of

        return outcome_of(self._store, self._submit_matched(fill, dry_run)[1])

    # Actions

    def challenge(self, claim: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Dispute a claim, until the challenge is retracted."""
        return self._act("challenge", reason, dry_run, {"claim": claim})

    def contradict(self, one: str, other: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Declare that two claims cannot both hold."""
        return self._act("contradiction", reason, dry_run, {"claims": [one, other]})

    def confirm(self, claim: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Vouch for a claim, as a person."""
        return self._act("confirm", reason, dry_run, {"claim": claim})

    def review(
        self, claim: str, coherence: ReviewOutcome, reason: str, *, dry_run: bool = False
    ) -> Outcome:
        """Say whether others may build on a claim."""
        return self._act("review", reason, dry_run, {"claim": claim, "coherence": str(coherence)})

    def transition(
        self,
        claim: str,
        status: SettableStatus,
        reason: str,
        *,
        superseded_by: str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Move a claim through the workflow.

        A contributor may close or reopen their own claim, while nobody else has built on it.
        Otherwise that is a proposal, and the report says so.
        """
        fields = {"claim": claim, "status": str(status), "superseded_by": superseded_by}
        return self._act("transition", reason, dry_run, fields)

    def same_origin(self, members: Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Record that sources or documents are one origin."""
        return self._act("same_origin", reason, dry_run, {"members": id_list(members)})

    def distinct(self, one: str, other: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Record that two sources or documents are not one origin, or dismiss a pair of claims."""
        return self._act("distinct", reason, dry_run, {"members": [one, other]})

    def settle(
        self, decisions: str | Path | Iterable[Settlement], reason: str, *, dry_run: bool = False
    ) -> Outcome:
        """Settle likenesses in one revision: these, or those in a CSV or XLSX file.

        The file is the table of `likenesses`, with `same` or `distinct` in its `decision` column.
        """
        from graph_kb.files.likeness_sheet import read_sheet
        from graph_kb.writing.settling import settling_actions

        self._require("curator", "settle likenesses")
        given = read_sheet(Path(decisions)) if isinstance(decisions, str | Path) else [*decisions]
        return self._write_actions(lambda now: settling_actions(now, given, reason), dry_run)

    def trace_reports(
        self,
        bases: str | Path | Basis | Iterable[Basis],
        reason: str | None = None,
        *,
        dry_run: bool = False,
    ) -> Outcome:
        """Record what reports rest on, in one revision. It is safe to repeat.

        A path is the table of `tracing`, filled in and saved as CSV or XLSX. A contributor's word
        on someone else's report is a proposal. The outcome's `actions` are its amendments.
        """
        from graph_kb.tracing.recording import add_bases, tracing_outcome
        from graph_kb.tracing.results import Basis
        from graph_kb.tracing.sheet import read_bases

        self._require("contributor", "trace reports")
        if isinstance(bases, str | Path):
            bases = read_bases(self._context(), Path(bases))
        given = [bases] if isinstance(bases, Basis) else list(bases)
        _, plan = self._submit_matched(lambda batch: add_bases(batch, given, reason), dry_run)
        return tracing_outcome(self._store, plan)

    def undo_tracing(
        self, revision: int, reason: str | None = None, *, dry_run: bool = False
    ) -> Outcome:
        """Retract what a revision said that reports rest on. It is safe to repeat."""
        from graph_kb.analysis.impact import Outcome
        from graph_kb.tracing.overview import standing_tracings

        ids = standing_tracings(self._context(), revision)
        if ids is None:
            raise InputError(f"Revision {revision} traced no report; give that of a decision.")
        if not ids:
            return Outcome(Report(True, self.revision, dry_run=dry_run), (), ())
        return self.retract(ids, reason or "Takes back what it rests on.", dry_run=dry_run)

    def amend(
        self,
        target: str,
        reason: str,
        *,
        source_names: str | Iterable[str] = (),
        rests_on_names: str | Iterable[str] = (),
        dry_run: bool = False,
        **learnt: Unpack[Amendment],
    ) -> Outcome:
        """Record what was learnt later. Lists are added to, and the other fields are set.

        `remove` takes out identifiers, studies, `cites` or `rests_on`. With `proposed=True`, any
        contributor may amend any record, and the amendment waits for a curator's `accept`.
        `source_names` adds sources by name, as an import does, and writes those that are new.
        `rests_on_names` does the same for `rests_on`.
        """
        fields = {**learnt, "target": target}
        names = {"sources": id_list(source_names), "rests_on": id_list(rests_on_names)}
        if not any(names.values()):
            return self._act("amend", reason, dry_run, fields)
        from graph_kb.files.matching.attributing import add_amendment

        return self._write_batch(lambda batch: add_amendment(batch, fields, names, reason), dry_run)

    def retract(
        self,
        ids: str | Iterable[str],
        reason: str,
        *,
        issued_at: datetime | str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Withdraw records, and report what that changes. `issued_at` is a publisher's date.

        To retract a claim is a `transition` to rejected.
        """
        from graph_kb.analysis.decisions.actions import retracting

        actions = retracting(self._context(), self.actor, id_list(ids), reason, issued_at)
        return self._submit_actions(list(actions), dry_run)

    def accept(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Put proposals in force, or agree with the stances of an AI's citations.

        A claim stands for all its unchecked citations. To decline either, retract it. To
        take an acceptance back, retract the outcome's `actions`.
        """
        from graph_kb.analysis.decisions.actions import accepting

        actions = accepting(self._context(), self.actor, id_list(ids), reason)
        outcome = self._submit_actions(list(actions), dry_run)
        return replace(
            outcome, actions=[id for id in outcome.actions if not id.startswith(AUTO_PREFIX)]
        )

    def reinstate(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Undo retractions."""
        return self._act("reinstate", reason, dry_run, *_targets(ids))

    def undo(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Undo `decisions` of any kind, in one revision. Those already undone are passed over."""
        from graph_kb.analysis.decisions.log import undoing

        return self._write_actions(lambda now: undoing(now, id_list(ids), reason), dry_run)

    def uphold(self, challenge: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Agree with a challenge, and reject its claim; or with an appeal, and reopen it."""
        from graph_kb.analysis.decisions.actions import upholding

        self._require("curator", "uphold a challenge")
        return self._write_actions(lambda now: upholding(now, challenge, reason), dry_run)

    def redact(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Retract records for good, and erase their free text."""
        return self._act("redact", reason, dry_run, *_targets(ids))

    def set_policy(
        self, values: Mapping[str, Any], reason: str, *, dry_run: bool = False
    ) -> Outcome:
        """Change some of the policy, from this revision on."""
        return self._act("policy", reason, dry_run, {"values": dict(values)})

    def maintain(self, *, dry_run: bool = False) -> Outcome:
        """Archive the claims that have been candidates for over `candidate_days`."""
        from graph_kb.analysis.impact import outcome_of
        from graph_kb.writing.decisions import overdue_candidates

        self._require("curator", "run maintenance")
        return outcome_of(
            self._store, self._submitter.submit(decide=overdue_candidates, dry_run=dry_run)
        )

    def upgrade(self, *, dry_run: bool = False, progress: Progress = no_progress) -> Outcome:
        """Upgrade an earlier release's store that was opened with `upgrade=False`.

        The outcome has the claims whose counts or states change. No revision is added.
        """
        from graph_kb.analysis.impact import Outcome
        from graph_kb.integrity.upgrading import upgrade

        self._require("curator", "upgrade a store")
        changes = upgrade(self._store, self._clock(), progress, dry_run=dry_run) or []
        head = self._store.log.head()
        return Outcome(Report(True, head.number if head else 0, dry_run=dry_run), (), changes)

    def _write_actions(
        self, choose: Callable[[ReadContext], Iterable[Item]], dry_run: bool
    ) -> Outcome:
        """Write the actions that `choose` makes under the write lock."""
        from graph_kb.analysis.impact import outcome_of

        return outcome_of(self._store, self._submitter.submit(match=choose, dry_run=dry_run))

    def _act(self, type: str, reason: str, dry_run: bool, *each: Mapping[str, Any]) -> Outcome:
        from graph_kb.writing.submission import new_action

        return self._submit_actions([new_action(type, reason, fields) for fields in each], dry_run)

    def _submit_actions(self, actions: list[Located], dry_run: bool) -> Outcome:
        from graph_kb.analysis.impact import outcome_of

        outcome = outcome_of(self._store, self._submitter.submit(actions, dry_run=dry_run))
        # A retry under an idempotency key writes nothing, but still names its actions.
        ids = [cast(dict[str, str], action.value)["id"] for action in actions]
        return replace(outcome, actions=outcome.actions or ids)

    # Integrity

    def verify(
        self, head: str | None = None, *, history: bool = False, progress: Progress = no_progress
    ) -> Verification:
        """Check every hash and the present counts, and with `history` those of every revision.

        `head` is a hash noted earlier, which the log must still hold.
        """
        from graph_kb.integrity.verify import verify

        return verify(self._store, head, progress, history=history)

    def stranded_decisions(self) -> list[Finding]:
        """The decisions that an earlier sync left on the old form of an edited row."""
        from graph_kb.files.matching.sync.stranded import stranded_decisions

        return stranded_decisions(self._context())

    def backup(
        self, path: str | Path, *, force: bool = False, progress: Progress = no_progress
    ) -> Backup:
        """Write the whole log to a file. Others may go on writing meanwhile."""
        from graph_kb.integrity.backup import back_up

        return back_up(self._store, Path(path), progress, force=force)

    def restore(self, path: str | Path, *, progress: Progress = no_progress) -> Backup:
        """Fill this store, which must be empty, from a backup: all of it, or nothing."""
        from graph_kb.integrity.restore import restore

        self._require("admin", "restore")
        return restore(self._store, Path(path), progress)

    def describe_store(self) -> dict[str, str]:
        """The kind of store, its version and its format."""
        return self._store.describe()

    # Tokens

    @property
    def _tokens(self) -> TokenManager:
        return TokenManager(self._store.tokens, self.actor, self._clock)

    def create_token(self, actor: Actor, *, secret: str | None = None) -> tuple[TokenInfo, str]:
        """A token for an actor, and its secret, of which only a hash is kept.

        With a secret of your own, doing it again changes nothing, and never undoes a revocation.
        """
        return self._tokens.create(actor, secret=secret)

    def tokens(self) -> list[TokenInfo]:
        """Every token, revoked ones too, oldest first."""
        return self._tokens.all()

    def has_tokens(self) -> bool:
        """Whether a token was ever made."""
        return self._tokens.any()

    def revoke_token(self, id: str) -> TokenInfo:
        """End a token for good, on every server that uses this store."""
        return self._tokens.revoke(id)

    def authenticate(self, secret: str) -> TokenInfo | None:
        """The token with this secret, unless it is revoked."""
        return self._tokens.authenticate(secret)


def _targets(ids: str | Iterable[str]) -> list[dict[str, str]]:
    return [{"target": id} for id in id_list(ids)]
