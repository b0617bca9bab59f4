"""Proxies and logins, for `kb ingest` and `kb names`. Every server here is on loopback."""

import hashlib
import os
import socket
import socketserver
import threading
from contextlib import contextmanager
from functools import partial

import ingesting as made
import pytest
from ingesting import Reply, ingest, kb, save, serving, workplace  # noqa: F401
from test_names_build import published

from ingest.drafts import gather
from ingest.threads.fetch.client import Client

WHEEL, CONTENT = published("cafe", "0.1.0")


@pytest.fixture(autouse=True)
def no_proxy_and_no_waits(workplace, monkeypatch):  # noqa: F811
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(gather, "Client", partial(Client, sleep=lambda seconds: None))


def listing(link):
    file = {
        "filename": WHEEL,
        "url": link,
        "hashes": {"sha256": hashlib.sha256(CONTENT).hexdigest()},
    }
    return [Reply({"files": [file]})]


@pytest.fixture
def site():
    """A forum, and a package index."""
    with serving() as site:
        site.routes = {
            "/t/42.json": [Reply(made.topic())],
            "/cafe/": listing(f"{site.url}/{WHEEL}"),
            f"/{WHEEL}": [Reply(CONTENT)],
        }
        yield site


def names(*arguments):
    config = save("libraries.toml", 'cafe = { since = "0.1" }')
    return kb("names", "--config", config, "--out", "history", *arguments)


@pytest.fixture(params=["ingest", "names"])
def download(request, site):
    if request.param == "ingest":
        return partial(ingest, f"{site.url}/t/42")
    return partial(names, "--index-url", site.url)


@contextmanager
def proxy(handle):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), lambda client, *_: handle(client)) as s:
        threading.Thread(target=s.serve_forever, args=(0.01,), daemon=True).start()
        yield f"socks5://127.0.0.1:{s.server_address[1]}"
        s.shutdown()


def test_a_socks_proxy_is_used(site, download, monkeypatch):
    port, tunnels = int(site.url.rpartition(":")[2]), []

    def relay(client):
        client.recv(16)
        client.sendall(b"\5\0")  # no login needed
        tunnels.append(int.from_bytes(client.recv(64)[-2:]))
        client.sendall(b"\5\0\0\1" + bytes(6))  # connected
        with socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(client.recv(65536))
            client.sendall(server.makefile("rb").read())

    with proxy(relay) as address:
        monkeypatch.setenv("ALL_PROXY", address)
        assert download().code == 0
    assert tunnels == [port] * len(site.requests) != []


@pytest.mark.parametrize("setting", ["socks4://me:s3cret@127.0.0.1:1", "http://me:s3cret/@:x"])
def test_an_unusable_proxy_setting_gets_one_line(download, monkeypatch, setting):
    monkeypatch.setenv("ALL_PROXY", setting)
    done = download()
    [line] = done.err.splitlines()
    assert (done.code, "ALL_PROXY" in line, "s3cret" in line) == (2, True, False)


def test_a_proxy_that_does_not_speak_socks_is_named(download, monkeypatch):
    def answer(client):
        client.recv(16)
        client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with proxy(answer) as address:
        monkeypatch.setenv("ALL_PROXY", address)
        done = download()
    assert (done.code, "ALL_PROXY" in done.err.splitlines()[-1]) == (2, True)


@pytest.mark.parametrize("through_pip", [False, True])
def test_an_index_gets_its_login(site, monkeypatch, through_pip):
    index = site.url.replace("//", "//me:s3cret%40@")
    monkeypatch.setenv("PIP_INDEX_URL", index)
    done = names() if through_pip else names("--index-url", index)
    assert done.out == "cafe: 1 new releases\n"
    sent = [headers["Authorization"] for *_, headers in site.requests]
    assert sent == [made.basic("me:s3cret@")] * 2


@pytest.mark.parametrize("redirected", [False, True])
def test_an_indexs_login_goes_to_no_other_host(site, redirected):
    with serving() as files:
        files.routes[f"/{WHEEL}"], link = [Reply(CONTENT)], f"{files.url}/{WHEEL}"
        site.routes[f"/{WHEEL}"] = [Reply("", 302, {"Location": link})]
        site.routes["/cafe/"] = listing(f"../{WHEEL}" if redirected else link)
        assert names("--index-url", site.url.replace("//", "//me:s3cret@")).code == 0
    assert [headers["Authorization"] for *_, headers in files.requests] == [None]


@pytest.mark.parametrize(
    ("start", "reply", "said"),
    [
        ("http://me:s3cret@", [Reply("", 401)], "HTTP 401"),
        ("http://s3cret@", [Reply("<html>")], "JSON form"),
        ("http://me:s3cret@", listing("../gone.whl"), "gone.whl: HTTP 404"),
        ("http://me:s3cret#1@", [], "percent-encode"),
        ("me:s3cret@", [], "not a valid address"),
    ],
)
def test_no_error_shows_an_indexs_login(site, start, reply, said):
    site.routes["/cafe/"] = reply
    done = names("--index-url", site.url.replace("http://", start))
    assert (done.code, said in done.err, "s3cret" in done.err) == (2, True, False)
