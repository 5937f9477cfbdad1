"""The real command on a port of this machine: its guards, a kill, and its refusals."""

import json
import signal
import socket
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

ACCEPT = json.dumps([{"word": "pferd", "revision": 0, "state": "accepted", "translation": "steed"}])


def ask(server, method, path, body=None, below=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(HTTPConnection(urlsplit(server.address).netloc, timeout=60)) as connection:
        connection.request(
            method, (below or urlsplit(server.address).path[:-1]) + path, body, headers
        )
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def status_once_open(server):
    while job := (status := json.loads(ask(server, "GET", "/api/status").text))["job"]:
        if not job["running"]:
            break
        time.sleep(0.05)
    assert status["ready"], status
    return status


def test_only_its_own_page_is_answered(serve, garden):
    server = serve(garden)
    port = urlsplit(server.address).port
    status_once_open(server)
    for host in ("elsewhere.test", f"elsewhere.test:{port}", "localhost.elsewhere.test"):
        for path in ("/", "/api/words"):
            assert ask(server, "GET", path, Host=host).status == 400
    for origin in ("http://elsewhere.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert ask(server, "POST", "/api/decisions", ACCEPT, Origin=origin).status == 403
    for site in ("cross-site", "same-site"):
        assert ask(server, "GET", "/api/words", Sec_Fetch_Site=site).status == 403
    assert ask(server, "GET", "/page/../database.py").status == 404
    assert (
        ask(server, "PUT", "/api/files?folder=a&name=a", Content_Length="200000001").status == 413
    )
    assert ask(server, "POST", "/api/texts", " " * 2_000_001).status == 413
    assert "200,000" in ask(server, "POST", "/api/texts", json.dumps("a" * 200_001)).text
    for body in ("", "{", "[]", '[{"word": 1}]', '[{"word": "\\ud800", "revision": 0}]'):
        assert ask(server, "POST", "/api/decisions", body).status == 400
    assert status_once_open(server)["undo"] is None

    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert ask(server, "POST", "/api/decisions", ACCEPT, **own).status == 200
    assert "default-src 'self'" in ask(server, "GET", "/").headers["Content-Security-Policy"]


def test_every_request_needs_the_secret_of_this_start(serve, garden):
    first = serve(garden)
    first.kill()
    first.wait()
    server = serve(garden, "--corpus", "de=de.txt")
    status_once_open(server)
    earlier, own = (urlsplit(each.address).path[:-1] for each in (first, server))
    for below in ("/.", earlier, own[:-1], own + "0", "/%C3%A9%FF", "/page/.."):
        for request in (
            ("GET", "/"),
            ("GET", "/page/app.js"),
            ("GET", "/api/words"),
            ("POST", "/api/decisions", ACCEPT),
            ("DELETE", "/api/files", '["source_text/sentences.txt"]'),
        ):
            refusal = ask(server, *request, below=below)
            assert refusal.status == 403 and "Each start has a new one" in refusal.text
    assert status_once_open(server)["undo"] is None
    assert (garden.parent / "space.review/files/source_text/sentences.txt").exists()
    headers = ask(server, "GET", "/").headers
    assert (headers["Referrer-Policy"], headers["Set-Cookie"]) == ("no-referrer", None)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a browser gets the address itself.")
def test_a_browsers_command_line_does_not_hold_the_secret(monkeypatch, tmp_path):
    from isogloss.cli import review

    def browser(argument):
        page = Path(url2pathname(urlsplit(argument).path))
        seen.append(("hush" in argument, "hush" in page.read_text(), page.parent.stat().st_mode))

    seen = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", browser)
    monkeypatch.setattr(review, "_BROWSER_START", 0)
    review._browse("http://127.0.0.1:1/hush/")
    assert seen == [(False, True, 0o40700)] and not any(tmp_path.iterdir())


def test_a_confirmed_decision_survives_a_kill_and_the_space_is_left_alone(serve, garden, cli):
    before = {path: path.read_bytes() for path in garden.rglob("*") if path.is_file()}
    server = serve(garden, "--corpus", "de=de.txt")
    status_once_open(server)
    assert "already open" in cli("review", garden, "--port=0").error
    assert ask(server, "POST", "/api/decisions", ACCEPT).status == 200
    server.kill()
    server.wait()

    (garden.parent / "de.txt").unlink()
    server = serve("space.review")
    assert status_once_open(server)["tally"]["accepted"] == 1
    assert "\\ge steed" in ask(server, "GET", "/api/export/sfm").text
    assert json.loads(ask(server, "GET", "/api/lookup?word=pferd").text)["uses"] == 6
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    assert {path: path.read_bytes() for path in garden.rglob("*") if path.is_file()} == before


def test_it_listens_on_loopback_alone():
    from isogloss.apps.review.serve import _listen

    with _listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_the_command_refuses_before_it_serves(cli, garden, planted_space):
    pytest.importorskip("flask")
    pytest.importorskip("waitress")

    def refusal(*arguments):
        return cli("review", "--port=0", *arguments).error

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal(garden, "--port", taken.getsockname()[1])
    assert "is not a space or a review project" in refusal(garden.parent)
    assert "inside a space" in refusal(garden, "--project", garden / "project")
    assert "Those given are de, en" in refusal(garden, "--from", "fr")
    assert "has no fr" in refusal(garden, "--corpus", f"fr={garden.parent / 'de.txt'}")
    assert "no such file" in refusal(garden, "--corpus", f"de={garden.parent / 'none.txt'}")
    planted_space(("fr", "en")).save(french := garden.with_name("french"))
    assert "french lacks" in refusal(french, "--project", garden.with_name("space.review"))
    assert "generates its own" in refusal(garden, "--demo")
    assert "project of your own" in refusal(garden.with_name("space.review"), "--demo")


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    assert 'pip install ".[review]"' in cli("review", "--demo").error
