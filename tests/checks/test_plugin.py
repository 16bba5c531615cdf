import subprocess
import sys

USERS_TESTS = """
def test_sound(knowledge_base, assert_checks):
    knowledge_base.add({"type": "claim", "id": "c", "text": "It holds."})
    assert assert_checks(knowledge_base).claims == 1

def test_starts_empty(knowledge_base, assert_checks):
    assert_checks(knowledge_base)
"""


def run(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_a_failed_assertion_prints_the_findings(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    output = run("-m", "pytest", "-p", "graph_kb", cwd=tmp_path).stdout
    assert "1 failed, 1 passed" in output
    assert "The store has 0 claims, and needs 1; check the import. [TOO_FEW_CLAIMS]" in output


def test_loading_the_plugin_does_not_load_the_engine():
    code = "import sys, graph_kb_api.pytest_plugin; print('graph_kb' in sys.modules)"
    assert run("-c", code).stdout == "False\n"
