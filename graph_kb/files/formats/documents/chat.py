"""Chat transcripts: a JSON list of messages, or the export of ChatGPT or Claude."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.documents.parts import Parts, document_contents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.stated_dates import stated_date
from graph_kb.files.values.names import Author, author_named
from graph_kb.text.assistants import is_assistant
from graph_kb.text.lookups import one_line, title_key
from graph_kb.text.plain_names import is_role

# System prompts and tool results are not written by the user, so they count as an AI's.
_MACHINE_ROLES = frozenset(
    {"assistant", "ai", "model", "bot", "chatbot", "gpt", "system", "developer", "tool", "function"}
    | {"llm", "ipython", "claude", "gemini", "grok", "llama"}
)
_TIME_FIELDS = ("time", "timestamp", "created_at", "createdat", "create_time", "created", "date")
_SINCE_1970 = re.compile(r"(?:[0-9]{9,10}|[0-9]{12,13})(?:\.[0-9]+)?")
_TIMES = TypeAdapter(datetime)

Message = dict[str, Any]


def _messages_in(value: object) -> list[Any] | None:
    """The messages, if these JSON values are a transcript."""
    messages = value.get("messages") if isinstance(value, dict) else value
    if isinstance(messages, list) and messages and isinstance(messages[0], dict):
        return messages if "role" in _by_field(messages[0]) else None
    return None


def recognizes(file: File) -> bool:
    return _messages_in(file.json()) is not None or bool(conversations_in(file.json()))


def _numbered(file: File) -> Iterator[tuple[str, Any]]:
    """Each message with its label. In an export of several conversations, 2.1 starts the second."""
    if conversations := conversations_in(file.json()):
        with file.parsed_as("an export of conversations"):
            listed = [list(messages_of(each)) for each in conversations]
    elif messages := _messages_in(file.json()):
        listed = [messages]
    else:
        raise file.unreadable('is not a transcript; write [{"role": …, "content": …}, …].')
    for conversation, messages in enumerate(listed, 1):
        prefix = f"{conversation}." if len(listed) > 1 else ""
        yield from ((f"{prefix}{number}", each) for number, each in enumerate(messages, 1))


def _title(value: object) -> object:
    if len(conversations := conversations_in(value)) == 1:
        return conversations[0].get("title") or conversations[0].get("name")
    return value.get("title") if isinstance(value, dict) else None


def read(file: File) -> FileContents:
    parts, left_out = Parts(file, "message"), 0
    for number, message in _numbered(file):
        fields = _by_field(message) if isinstance(message, dict) else {}
        if not isinstance(fields.get("role"), str) or not fields["role"].strip():
            raise file.unreadable(f"has no `role` in message {number}; add it.")
        if not fields.keys() & {"content", "tool_calls"}:
            raise file.unreadable(f"has no `content` in message {number}; add it.")
        content = fields.get("content") or []
        blocks = content if isinstance(content, list) else [content]
        texts = [block.get("text") if isinstance(block, dict) else block for block in blocks]
        left_out += sum(not isinstance(text, str) for text in texts)
        said = "\n".join(text for text in texts if isinstance(text, str))
        parts.add(number, said, _speakers(file, fields), _time(file, fields))
    warnings = []
    if left_out:
        warning = f"Parts of messages that are not text ({left_out}) were left out."
        warnings.append(file.warning("NOT_CARRIED_OVER", warning))
    title = _title(file.json())
    return document_contents(file, parts.to_draft("graph-kb", title, "conversation"), warnings)


def _by_field(message: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in message.items()}


def _time(file: File, fields: dict[str, Any]) -> datetime | None:
    """When a message was sent: a date, or seconds or milliseconds since 1970."""
    written = next(filter(None, map(fields.get, _TIME_FIELDS)), None)
    if written is None:
        return None
    if _SINCE_1970.fullmatch(str(written)):
        return _TIMES.validate_python(written)
    return stated_date(file, str(written))


def _speakers(file: File, fields: dict[str, Any]) -> list[Author]:
    role, name = one_line(fields["role"]).lower(), one_line(fields.get("name") or "")
    if role in _MACHINE_ROLES or is_assistant(role):
        return [Author(name or role, "ai")]
    if speaker := author_named(name):
        return [speaker]
    # In a conversation, "Editor" and "Author" are two people.
    if is_role(name):
        return [Author(name)]
    # Unnamed users are all one source: nothing shows that they are different people.
    return file.options.named_authors() or [Author(role)]


def conversations_in(value: object) -> list[dict[str, Any]]:
    """The conversations, if these JSON values are an export or one conversation from it."""
    listed: list[Any] = value if isinstance(value, list) else [value]
    return listed if listed and _is_conversation(listed[0]) else []


def _is_conversation(value: object) -> bool:
    return (
        isinstance(value, dict)
        and "type" not in value
        and (isinstance(value.get("mapping"), dict) or isinstance(value.get("chat_messages"), list))
    )


def messages_of(conversation: dict[str, Any]) -> Iterator[Message]:
    """Each message, with a `role`, a `content` and, for the model and its tools, a `name`."""
    if "mapping" in conversation:
        return _chatgpt(conversation["mapping"])
    return map(_claude, conversation["chat_messages"])


def _chatgpt(nodes: dict[str, Any]) -> Iterator[Message]:
    """The messages of a tree, branch by branch. An answer that was regenerated was still given."""
    children: dict[str | None, list[str]] = {}
    for id, node in nodes.items():
        children.setdefault(node.get("parent") if node.get("parent") in nodes else None, []).append(
            id
        )
    pending = children.get(None, [])[::-1]
    while pending:
        id = pending.pop()
        pending += children.get(id, [])[::-1]
        message = nodes[id].get("message")
        if message and not (message.get("metadata") or {}).get(
            "is_visually_hidden_from_conversation"
        ):
            content = message.get("content") or {}
            parts = content.get("parts") or [content.get("text") or content.get("result")]
            yield _message(message["author"]["role"], "ChatGPT", parts, message.get("create_time"))


def _claude(message: dict[str, Any]) -> Message:
    files = [None] * len([*(message.get("attachments") or ()), *(message.get("files") or ())])
    blocks = message.get("content") or [message.get("text")]
    return _message(message["sender"], "Claude", [*blocks, *files], message.get("created_at"))


def _message(role: str, model: str, content: list[Any], time: object) -> Message:
    # Any role that is not plainly the user's is taken for the model's.
    is_users = title_key(role) in ("user", "human")
    speaker = {"role": "user"} if is_users else {"role": "assistant", "name": model}
    return {**speaker, "content": content, "time": time}
