import gc
import json
import socket
import time
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi.testclient import TestClient
from made_entries import MESSAGE, write_entry
from serving import serving

from bot.feedback import FeedbackLog
from bot.guard import LARGE_BYTES, MAX_BODY_BYTES, MAX_WAITING
from bot.server import build_app

LOGIN = ("team", "sésame")


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    return write_entry(tmp_path_factory.mktemp("entries")).parent


@pytest.fixture(scope="module")
def client(entries, scratch_cache):
    with (
        serving(KB_LOGIN=":".join(LOGIN), KB_ENTRIES=entries) as address,
        httpx.Client(base_url=address, auth=LOGIN, timeout=60, trust_env=False) as client,
    ):
        yield client


def test_it_listens_on_loopback_only(client):
    assert client.base_url.host == "127.0.0.1"


def test_the_api_gives_the_json_of_the_command(client, kb, entries):
    for reply, arguments in (
        (client.post("/api/search", json={"text": MESSAGE}), ("search", MESSAGE)),
        (client.get("/api/entries/empty-mean"), ("show", "empty-mean")),
    ):
        assert reply.json() == json.loads(kb(*arguments, "--json", KB_ENTRIES=entries).stdout)
    assert "/api/search" in client.get("/openapi.json").json()["paths"]


def test_bad_requests_get_a_reason(client):
    assert client.get("/api/entries/absent").status_code == 404
    assert "nothing to search" in client.post("/api/search", json={"text": ""}).json()["detail"]
    assert '{"text"' in client.post("/api/search", content=b"{").json()["detail"]
    assert (
        client.post(
            "/api/search",
            content=b'{"text": "\\ud800 a"}',
            headers={"content-type": "application/json"},
        ).status_code
        == 200
    )


def test_the_login_covers_everything_but_the_health_check(client):
    for route in (
        "/",
        "/config",
        "/openapi.json",
        "/api/entries/empty-mean",
        "/entries/empty-mean",
    ):
        assert client.get(route).status_code == 200
        assert client.get(route, auth=("team", "wrong")).status_code == 401
    for route in ("/api/search", "/gradio_api/run/predict"):
        assert client.post(route, json={"text": MESSAGE}, auth=None).status_code == 401
    assert client.get("/api/health", auth=None).json() == {"status": "ok"}


def test_no_route_serves_or_stores_a_file(client, entries):
    secret = entries / "empty-mean.md"
    up = "..%2F" * 12
    routes = ["/gradio_api/file=", "/gradio_api/file/", "/file=", f"/assets/{up}", f"/static/{up}"]
    for route in (*routes, f"/svelte/{up}", f"/entries/{up}"):
        reply = client.get(f"{route}{secret}")
        assert reply.status_code in (403, 404) and "## Symptom" not in reply.text
    assert client.post("/gradio_api/upload", files={"files": b"x"}).status_code == 404


def started_request(client, size):
    """A request whose body has not been sent."""
    address = urlsplit(str(client.base_url))
    connection = socket.create_connection((address.hostname, address.port), 30)
    login = client.get("/api/health").request.headers["authorization"]
    head = f"POST /api/search HTTP/1.1\r\nHost: x\r\nAuthorization: {login}\r\n"
    connection.sendall(f"{head}Content-Length: {size}\r\n\r\n".encode())
    return connection


def test_an_oversized_request_is_refused_before_it_is_read(client):
    with started_request(client, MAX_BODY_BYTES + 1) as connection:
        assert b" 413 " in connection.recv(100)
    chunks = (b" " * 2**20 for _ in range((MAX_BODY_BYTES >> 20) + 1))
    assert client.post("/api/search", content=chunks).status_code == 413


def test_a_full_queue_is_refused_and_clears(client):
    waiting = [started_request(client, 10) for _ in range(MAX_WAITING)]
    assert client.get("/api/health").status_code == 503
    refused = client.post("/api/search", json={"text": MESSAGE})
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    for connection in waiting:
        connection.close()
    time.sleep(0.5)
    assert client.post("/api/search", json={"text": MESSAGE}).status_code == 200


def test_stalled_uploads_hold_up_nobody_and_are_dropped(client):
    stalled = [started_request(client, MAX_BODY_BYTES) for _ in range(4)]
    for connection in stalled:
        connection.sendall(b" " * (MAX_BODY_BYTES - 1))
    assert client.post("/api/search", json={"text": MESSAGE}).status_code == 200
    for connection in stalled:
        with connection:
            assert b" 408 " in connection.recv(100)
    long_log = "step 1\n" * LARGE_BYTES + MESSAGE
    assert client.post("/api/search", json={"text": long_log}).json()["verdict"] == "match"


def test_a_busy_port_gets_one_line(client, kb):
    done = kb("serve", "--port", client.base_url.port)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "in use" in done.stderr


def test_the_server_holds_no_paste_after_it_has_replied(shipped):
    def holders(mark):
        gc.collect()
        values = (value for held in gc.get_objects() for value in gc.get_referents(held))
        return [value for value in values if type(value) is str and value.count(mark) == 2]

    with TestClient(build_app(shipped, FeedbackLog.from_path(None), None)) as client:
        for mark in ("first-private-name", "second-private-name"):
            body = {"data": [f"KeyError: {mark} {mark}", [], ""], "session_hash": mark}
            assert mark in client.post("/gradio_api/run/send", json=body).text
        assert holders("second-private-name")  # this test's own copy, so the search works
        assert holders("first-private-name") == []
