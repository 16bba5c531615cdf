"""One input file, as a reader sees it, and the limits that every reader shares."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar, cast

import jiter

from graph_kb.errors import GraphKBError, InputError
from graph_kb.files.formats.decoding import STRAY_BYTES, WINDOWS_1252, encoding_of, legacy_encoding
from graph_kb.files.formats.options import Options
from graph_kb.model.findings import Finding
from graph_kb.text.lookups import one_line, storable

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_PACKED_FILES = 20_000

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_T = TypeVar("_T")


@dataclass
class File:
    """A file's bytes, and the import's options. `name` does not depend on where its folder is.

    `open_beside` opens another file that this one names, by its path from this one's folder.
    """

    name: str
    data: bytes
    options: Options = field(default_factory=Options)
    open_beside: Callable[[str], "File"] | None = None
    # Whether it is imported with an edge list, whose keys may be its own.
    is_beside_links: bool = False
    # What was lost in reading it, whichever reader takes it.
    warnings: list[Finding] = field(default_factory=list, init=False)
    # Several readers may look at a file before one takes it, so it is decoded and parsed once.
    _texts: dict[str | None, str] = field(default_factory=dict, init=False)
    _parsed: dict[object, Any] = field(default_factory=dict, init=False)
    _is_guessed: bool = field(default=False, init=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def dataset(self) -> str:
        """The name of the data set that its rows belong to."""
        return self.options.dataset or self.stem

    @property
    def is_workbook(self) -> bool:
        return self.suffix in (".xlsx", ".xlsm") or self.data.startswith(b"PK\x03\x04")

    def warning(self, code: str, message: str) -> Finding:
        return Finding(code, message, None, self.name, "warning")

    def unreadable(self, problem: str) -> InputError:
        """An error to raise. `problem` follows the file's name, and says how to fix it."""
        return InputError(f"{self.name} {problem}")

    def text(self, charset: str | None = None) -> str:
        """The file as text. A `charset` that it declares applies only if it is not Unicode.

        With one, a stray byte spoils only its own letter, as in a browser.
        """
        if charset not in self._texts:
            self._texts[charset] = self._decode(charset)
        return self._texts[charset]

    def _decode(self, charset: str | None) -> str:
        encoding, declared = encoding_of(self.data, self.options.encoding), legacy_encoding(charset)
        is_legacy = encoding == WINDOWS_1252 and not self.options.encoding
        if charset and is_legacy:
            encoding = declared or "utf-8"
        try:
            text = self.data.decode(encoding, STRAY_BYTES if charset else "strict")
        except (UnicodeError, LookupError):
            raise self.unreadable(
                "is binary, or its encoding is unclear; save it as UTF-8, or name its --encoding."
            ) from None
        if "\0" in text.rstrip("\0"):
            raise self.unreadable("holds binary data, not text; check its ending, or use --as.")
        self._is_guessed = is_legacy and not declared and not text.isascii()
        return storable(text).lstrip("\ufeff").rstrip("\x1a")

    def encoding_warnings(self) -> list[Finding]:
        """A warning if the text was read as Windows-1252, which nothing in a file can confirm."""
        message = "It is not UTF-8, and was read as Windows-1252; if not so, use --encoding."
        return [self.warning("ENCODING", message)] if self._is_guessed else []

    def once(self, parse: Callable[["File"], _T]) -> _T:
        """What `parse` makes of this file. Callers share the result, and must not change it."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        return cast(_T, self._parsed[parse])

    def json(self) -> Any:
        """The file's JSON value, which callers share."""
        return self.once(File._parse_json)

    def _parse_json(self) -> Any:
        try:
            return jiter.from_json(self.text().encode())
        except ValueError as error:
            raise self.unreadable(f"is not valid JSON ({error}); fix it there.") from None

    def package(self, what: str = "an Office file") -> io.BytesIO:
        """The bytes of a zip or an Office file, once it is known to unpack within the limits."""
        if self.data.startswith(_OLD_OFFICE):
            raise self.unreadable(
                "is encrypted, or in an old Office format; save it anew, without a password."
            )
        with self.parsed_as(what), zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            members = archive.infolist()
        # zipfile never inflates a member past the size that is declared for it.
        unpacked = sum(member.file_size for member in members)
        if unpacked > MAX_UNPACKED_BYTES or len(members) > MAX_PACKED_FILES:
            raise self.unreadable(
                f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB or {MAX_PACKED_FILES:,} parts; "
                "split it."
            )
        return io.BytesIO(self.data)

    @contextmanager
    def parsed_as(self, what: str) -> Iterator[None]:
        """Turn any failure of a parsing library into an `InputError` that names this file."""
        try:
            yield
        except (GraphKBError, ImportError):
            raise
        except RecursionError:
            raise self.unreadable("is nested too deeply; flatten it.") from None
        except Exception as error:
            cause = one_line(error)[:200] or type(error).__name__
            raise self.unreadable(
                f"cannot be read as {what} ({cause}); fix it, or save it again."
            ) from None
