"""What can be checked of deploy/ with no container engine."""

import re
import tomllib

import typer.main
import yaml
from starlette.testclient import TestClient
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from graph_kb_api.cli import build_app
from tests.api.support import LOCAL, ROOT, Api, token_for

COMPOSE = (ROOT / "deploy" / "compose.yaml").read_text(encoding="utf-8")
DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text(encoding="utf-8")


def test_the_first_token_is_made_once_however_often_the_service_runs(
    kb, location, cli, monkeypatch
):
    monkeypatch.setenv("GRAPH_KB_DB", location)
    monkeypatch.setenv("GRAPH_KB_ADMIN_TOKEN", secret := "0123456789abcdef" * 4)
    command = yaml.safe_load(COMPOSE)["services"]["first-token"]["command"]
    assert [cli(*command).status for _ in "12"] == [0, 0]
    assert [kb.authenticate(secret)] == kb.tokens()
    assert kb.authenticate(secret).actor.role == "admin"


def test_serve_reads_every_variable_that_is_set_for_it():
    read = {
        option.envvar for option in typer.main.get_command(build_app()).commands["serve"].params
    }
    given = set(re.findall(r"GRAPH_KB_\w+", COMPOSE + DOCKERFILE))
    assert given - read == {"GRAPH_KB_ADMIN_TOKEN"}


def test_the_image_is_given_all_that_the_wheel_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    paths = [*wheel["packages"], *wheel["force-include"], project["project"]["readme"]]
    lines = re.findall(r"^COPY (?!--)(.+) \S+$", DOCKERFILE, re.MULTILINE)
    copied = {name for line in lines for name in line.split()}
    assert all(path in copied or path.split("/")[0] in copied for path in paths)
    ignored = (ROOT / "deploy" / "Dockerfile.dockerignore").read_text(encoding="utf-8")
    assert copied == set(re.findall(r"^!(.+)$", ignored, re.MULTILINE))


def test_the_image_installs_the_pinned_versions():
    assert re.search(r"^COPY .*constraints.txt", DOCKERFILE, re.MULTILINE)
    assert re.search(r"pip install .*--constraint constraints.txt", DOCKERFILE)


def test_a_replica_believes_the_hosts_proxy_about_https(scratch):
    token_for(scratch)
    given = yaml.safe_load(COMPOSE)["services"]["api-1"]["environment"]["FORWARDED_ALLOW_IPS"]
    app = ProxyHeadersMiddleware(Api(scratch).app, given.rstrip("}").partition(":-")[2])
    # Only labels on calls in this process: no packet is sent.
    for address, is_secure in (("172.18.0.1", True), ("192.0.2.1", False)):
        http = TestClient(app, base_url=LOCAL, client=(address, 1))
        response = http.get("/sign-in", headers={"X-Forwarded-Proto": "https"})
        assert ("Secure" in response.headers["Set-Cookie"]) == is_secure
