"""A request for a page: its caller, its parameters, and links that keep those parameters."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from io import BytesIO
from typing import Any, Generic, TypeAlias, TypeVar
from urllib.parse import urlencode

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from graph_kb import InputError, KnowledgeBase, Snapshot
from graph_kb.control.cancellation import limited, stop_if_asked
from graph_kb.model.actors import Actor, Role
from graph_kb.model.as_of import AsOfText
from graph_kb.model.permissions import retraction_barrier
from graph_kb.results import Decision, Matches, RecordDetails, Tabular
from graph_kb_api.explorer import security
from graph_kb_api.explorer.rendering import templates
from graph_kb_api.shared.access import Caller, Gate
from graph_kb_api.shared.conditions import attribute_conditions

_T = TypeVar("_T")
_Choice = TypeVar("_Choice", bound=StrEnum)
Value: TypeAlias = str | int | Iterable[str] | None

_MAX_DIGITS = 15
_MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Paging:
    """One page of a long list: the items `[start:end]`, and the addresses of its neighbours."""

    start: int
    end: int
    total: int
    previous: str | None
    next: str | None

    def of(self, items: Sequence[_T]) -> Sequence[_T]:
        """This page's part of the list, which need not go on past `end`."""
        return items[self.start : self.end]

    def __str__(self) -> str:
        first = f"{self.start + 1:,}\N{EN DASH}" if self.start + 1 < self.end else ""
        return f"{first}{self.end:,} of {self.total:,}"


@dataclass(frozen=True)
class WhatIf:
    """The records that a what-if leaves out, by state. Only those in `tried` change a count."""

    tried: Sequence[RecordDetails]
    retracted: Sequence[RecordDetails]
    withdrawn: Sequence[RecordDetails]
    later: Sequence[RecordDetails]
    # What to give the engine, which refuses an id that was never recorded.
    ids: Sequence[str]

    @classmethod
    def of(cls, kb: KnowledgeBase, recorded: Snapshot, ids: Sequence[str]) -> "WhatIf":
        known = recorded.records(ids)
        later = kb.records(id for id in ids if id not in known)
        standing = [each for each in known.values() if not each.retracted]
        return cls(
            tried=[each for each in standing if not each.withdrawn_by],
            retracted=[each for each in known.values() if each.retracted],
            withdrawn=[each for each in standing if each.withdrawn_by],
            later=list(later.values()),
            ids=[id for id in ids if id not in later],
        )


@dataclass(frozen=True)
class Truncated(Generic[_T]):
    """The start of a long list, how much is left out, and the address that shows more."""

    shown: Sequence[_T]
    hidden: int
    more: str


class PageRequest:
    """What a handler is given, and what templates know as `request`."""

    def __init__(self, request: Request, form: FormData | None = None) -> None:
        self.http = request
        self.form = form or FormData()
        self.kb: KnowledgeBase = request.app.state.kb
        self.gate: Gate = request.app.state.gate
        self.form_key = security.form_key(request)
        self.caller = Caller(None)
        self.token: str | None = None
        self.is_admitted = False
        self._has_writer = self._has_written = False
        self.at = self.text("at")
        self.without = list(dict.fromkeys(self.texts("without")))

    # The caller

    def admit(self) -> None:
        held = self.http.cookies.get(security.token_cookie(self.http))
        # A token left by an earlier server on this port means nothing to an open one.
        self.token = held if held and not self.gate.is_open() else None
        self.caller = self.gate.admit(self.http, self.token)
        self.is_admitted = True

    @property
    def actor(self) -> Actor | None:
        return self.caller.actor

    def may(self, role: Role) -> bool:
        """Whether the page offers the writes that need this role. The engine checks them again."""
        is_present = not (self.at or self.without)
        return is_present and self.actor is not None and self.actor.is_at_least(role)

    def may_retract(self, details: RecordDetails) -> bool:
        """Whether to offer to retract a record, by the rule that the engine validates with."""
        if self.actor is None or not self.may("reader") or details.retracted:
            return False
        forms = [details, *self.recorded.records(details.predecessors).values()]
        actions = (action for form in forms for action in form.actions)
        return not retraction_barrier(self.actor, details.record, details.actor, actions)

    def may_undo(self, *decisions: Decision) -> bool:
        """Whether to offer to undo any of these."""
        actor = self.actor if self.may("reader") else None
        return actor is not None and any(each.may_be_undone_by(actor) for each in decisions)

    def writer(self) -> KnowledgeBase:
        self._has_writer = True
        return self.kb.acting_as(self.gate.admit_write(self.caller))

    def decider(self) -> KnowledgeBase:
        """A writer that refuses what someone has decided since the form was drawn."""
        seen = self.text("seen") or self.field("seen")
        return self.writer().having_seen(int(seen)) if is_number(seen) else self.writer()

    def note_write(self) -> None:
        """Say that something was written other than through `writer`."""
        self._has_written = True

    def finishing(self) -> AbstractContextManager[object]:
        """A block that is not stopped after a write, so that a repeated form finds its answer."""
        return limited(None) if self._has_writer or self._has_written else nullcontext()

    def has_written_since(self, revision: int) -> bool:
        return self._has_written or (self._has_writer and self.kb.revision != revision)

    # The revision to read

    @cached_property
    def recorded(self) -> Snapshot:
        """The store at the chosen moment, with no what-if applied."""
        return self.kb.at(AsOfText(self.at) if self.at else None)

    @cached_property
    def what_if(self) -> WhatIf:
        return WhatIf.of(self.kb, self.recorded, self.without)

    @cached_property
    def snapshot(self) -> Snapshot:
        ids = self.what_if.ids if self.without else ()
        return self.recorded.without(ids) if ids else self.recorded

    def onward(self, details: RecordDetails) -> Response | None:
        """A redirect to the record's successor, unless `earlier` asks for this very form."""
        if not details.successor or self.text("earlier"):
            return None
        return self.redirect(self.here(id=details.successor, done=self.text("done")))

    def backward(self) -> Response | None:
        """A redirect to the form that an edited record had at the chosen moment."""
        if self.at and (present := self.kb.records([self.text("id")])):
            (details,) = present.values()
            then = self.recorded.records([details.id, *details.predecessors])
            if details.id not in then and then:
                earlier = next(id for id in details.predecessors if id in then)
                return self.redirect(self.here(id=earlier))
        return None

    # Parameters

    def text(self, name: str) -> str:
        return self.http.query_params.get(name, "").strip()

    def texts(self, name: str) -> list[str]:
        return [value for value in self.http.query_params.getlist(name) if value]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    @property
    def id(self) -> str:
        if id := self.http.query_params.get("id"):
            return id
        raise InputError("This address names no record; add ?id=… to it.")

    @property
    def attributes(self) -> list[tuple[str, str]]:
        """The values that each `where=NAME=VALUE` asks claims to have."""
        return attribute_conditions(self.texts("where"))

    def number(self, name: str, default: int) -> int:
        given = self.text(name)
        if given and not is_number(given):
            raise InputError(f"{name}={given!r} is not a count; give a whole number, 0 or more.")
        return int(given) if given else default

    def choices(self, name: str, kind: type[_Choice]) -> list[_Choice]:
        try:
            return [kind(value) for value in self.texts(name)]
        except ValueError:
            raise InputError(f"{name} takes one of {', '.join(kind)}; fix the address.") from None

    def choice(self, name: str, kind: type[_Choice]) -> _Choice | None:
        return next(iter(self.choices(name, kind)), None)

    def field(self, name: str) -> str:
        value = self.form.get(name)
        return value if isinstance(value, str) else ""

    def sent(self, *omitted: str) -> list[tuple[str, str]]:
        """The posted fields, but for files and these, for a form that sends them again."""
        fields = self.form.multi_items()
        return [(k, v) for k, v in fields if isinstance(v, str) and k not in omitted]

    def truncate(self, name: str, items: Sequence[_T], size: int) -> Truncated[_T]:
        """The first few items of a list, or as many as the parameter `name` asks for."""
        size = max(size, self.number(name, size))
        more = f"{self.here(**{name: size * 4})}#{name}"
        return Truncated(items[:size], max(0, len(items) - size), more)

    def paging(self, total: int, size: int, name: str = "page") -> Paging:
        """The page that the parameter `name` asks for, or the nearest that there is."""
        last = max(1, -(-total // size))
        number = min(max(1, self.number(name, 1)), last)
        previous = self.here(**{name: number - 1 if number > 2 else None}) if number > 1 else None
        following = self.here(**{name: number + 1}) if number < last else None
        return Paging((number - 1) * size, min(number * size, total), total, previous, following)

    # Links

    def address(self, path: str, /, **query: Value) -> str:
        """An address in the explorer, at the present moment."""
        given = {name: value for name, value in query.items() if value not in (None, "")}
        encoded = urlencode(given, doseq=True, safe=":")
        root = self.http.scope.get("root_path", "")
        return f"{root}{path}?{encoded}" if encoded else f"{root}{path}"

    def url(self, path: str, **query: Value) -> str:
        """An address that keeps this request's "as of" and what-if."""
        return self.address(path, **{**query, "at": self.at, "without": self.without})

    def link(self, id: str) -> str:
        return self.url("/record", id=id)

    def query(self, **changes: Value) -> dict[str, Value]:
        names = (name for name in self.http.query_params if name not in ("done", "named"))
        kept = {name: self.texts(name) for name in names}
        return {**kept, **changes}

    def here(self, **changes: Value) -> str:
        """This page's address, with some parameters changed."""
        return self.address(self.path, **self.query(**changes))

    @property
    def path(self) -> str:
        return str(self.http.scope["path"]).removeprefix(self.address(""))

    # Responses

    def render(self, template: str, status: int = 200, /, **context: object) -> Response:
        page = templates().get_template(template)
        parts = []
        with self.finishing():
            for part in page.generate(request=self, **context):
                stop_if_asked()
                parts.append(part)
        return HTMLResponse("".join(parts), status)

    def download(self, content: bytes | str, stem: str, ending: str) -> Response:
        """A file to save, whose name says what it is about, and what the request assumes."""
        subject = self.snapshot.lookup(self.text("id"))[:1]
        name = self.snapshot.assumptions.file_name(stem, ending, *(each.label for each in subject))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        if ending == "svg":
            headers["Content-Security-Policy"] = security.DRAWING_POLICY
        return Response(content, media_type=_MEDIA_TYPES[ending], headers=headers)

    def download_table(self, answer: Tabular, stem: str) -> Response:
        """An answer's table as a file, in the `format` that the address asks for."""
        if (format := self.text("format") or "csv") not in ("csv", "xlsx"):
            raise InputError("format is csv or xlsx; fix the address.")
        file = BytesIO()
        self.kb.write_table(self.snapshot.assumptions.mark(answer), file, format=format)
        return self.download(file.getvalue(), stem, format)

    def redirect(self, address: str) -> Response:
        return RedirectResponse(address, 303)


def is_number(text: str) -> bool:
    """Whether a parameter is a whole number that is small enough for a store."""
    return text.isascii() and text.isdigit() and len(text) <= _MAX_DIGITS


def search_page(
    request: PageRequest, size: int, text: str, **conditions: Any
) -> tuple[Matches, Paging]:
    """The page of matches that the address asks for. The conditions are `search_all`'s."""
    offset = max(0, request.number("page", 1) - 1) * size
    matches = request.snapshot.search_all(text, offset=offset, limit=size, **conditions)
    paging = request.paging(matches.total, size)
    if paging.start != offset:
        matches = request.snapshot.search_all(text, offset=paging.start, limit=size, **conditions)
    return matches, paging
