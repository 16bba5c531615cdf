"""Chooses the encoding in which a file's bytes are read."""

import codecs

WINDOWS_1252 = "cp1252"

# A byte-order mark or a pattern of zero bytes shows these, so they outrank `--encoding`.
_EVIDENT = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Given every code page to choose from, chardet takes a sheet with one "ë" for Arabic.
_CANDIDATES = (*_EVIDENT, "ascii", "utf-8", WINDOWS_1252)
# For `bytes.decode`: a byte that does not fit the encoding is read as Windows-1252.
STRAY_BYTES = "graph-kb.stray"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(WINDOWS_1252, "replace"), error.end


codecs.register_error(STRAY_BYTES, _as_windows_1252)


def encoding_of(data: bytes, named: str | None = None) -> str:
    """The encoding of `data`. `named` is the user's choice, from `--encoding`."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False
    )["encoding"]
    return found if found in _EVIDENT else named or found or "utf-8"


def legacy_encoding(label: str | None) -> str | None:
    """The encoding that a page's or an email's charset names, unless it is ASCII or UTF-8."""
    try:
        name = codecs.lookup(label or "ascii").name
    except (LookupError, ValueError):
        return None
    # Browsers read Latin-1 as Windows-1252, so texts that declare it are written in that.
    return {"iso8859-1": WINDOWS_1252, "ascii": None, "utf-8": None}.get(name, name)
