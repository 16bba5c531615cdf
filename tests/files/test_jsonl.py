import io
import json

import pytest

from graph_kb.files.formats.jsonl import read_json_lines

VALUES = [{"type": "claim", "id": id, "text": "Café."} for id in "ab"]
LINES = "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in VALUES)


def read(data):
    return list(read_json_lines(io.BytesIO(data), "f"))


@pytest.mark.parametrize(
    "data",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(LINES.replace("\n", end).encode() for end in ("\r\n", "\r", "\n \n")),
        json.dumps(VALUES).encode(),
        json.dumps(VALUES, indent=2).encode("utf-16"),
        "\n".join(json.dumps(value, indent=2) for value in VALUES).encode(),
    ],
    ids=range(10),
)
def test_records_as_people_save_them(data):
    assert [item.value for item in read(data) if hasattr(item, "value")] == VALUES


@pytest.mark.parametrize(
    "line", [b"{oops", b'{"a": 1, "a": 2}', b'{"a": NaN}', b"[" * 9999], ids=range(4)
)
def test_a_bad_line_is_reported_and_the_rest_is_read(line):
    _, _, finding, *rest = read(LINES.encode() + line + b"\n" + LINES.encode())
    assert (finding.code, finding.location, len(rest)) == ("INVALID_RECORD", "f:3", 2)


def test_lines_are_streamed():
    lines = iter([b'{"type": "claim"}\n'] * 10)
    next(read_json_lines(lines, "f"))
    assert len(list(lines)) == 9
