"""Ctrl-C ends the process without a traceback, wherever it lands."""

import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They need POSIX signals.")

# Runs `{moment}` where the command line is imported, which is the first thing that `run` does.
SCRIPT = """
import atexit, signal, sys, time
from graph_kb_api.__main__ import run

def press(*_):
    signal.raise_signal(signal.SIGINT)

def disguised():
    try:
        press()
    except KeyboardInterrupt:
        pass
    raise RuntimeError("A library's own error")

class Pressing:
    __del__ = press

class Broken:
    def __del__(self):
        raise RuntimeError("Left in a bad state")

def moment():
    {moment}
    sys.exit(0)

signal.signal(signal.SIGINT, signal.{handler})
sys.addaudithook(lambda event, given: event == "import" and given[0].endswith(".cli") and moment())
run()
"""


def ended(moment, handler="default_int_handler"):
    script = SCRIPT.format(moment=moment, handler=handler)
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    return run.returncode, run.stderr


@pytest.mark.parametrize(
    "moment",
    [
        "press()",
        "disguised()",
        "Pressing(); [time.sleep(0.01) for _ in range(3000)]",
        "left = Broken(); press()",
    ],
)
def test_it_ends_the_command_quietly(moment):
    assert ended(moment) == (130, "")


def test_it_ends_the_shutdown_quietly():
    assert ended("atexit.register(press)") == (-signal.SIGINT, "")


def test_a_job_in_the_background_ignores_it():
    assert ended("press()", "SIG_IGN") == (0, "")


@pytest.mark.parametrize("moment", ["raise RuntimeError", "Broken()"])
def test_without_it_a_bug_is_shown(moment):
    assert "RuntimeError" in ended(moment)[1]


def test_it_ends_the_mcp_server_while_its_input_is_open(tmp_path):
    pytest.importorskip("mcp")
    with subprocess.Popen(
        [sys.executable, "-m", "graph_kb_api", "mcp", "--allow-writes", "--db", tmp_path / "kb.db"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT
