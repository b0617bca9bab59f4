"""The first start: the model's files, indexing, and what is answered meanwhile."""

import http.server
import json
import shutil
import signal
import socket
import subprocess
import sys
import threading

import httpx
import pytest
from filelock import FileLock
from made_entries import MESSAGE, write_entry
from serving import serving

from kb import KnowledgeBase
from kb.index import model_files
from kb.index.encoders import OnnxEncoder

DESCRIPTION = "my list of losses has nothing in it whenever the epoch comes to its end"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, folder):
    write_entry(folder)
    monkeypatch.setenv("KB_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


def test_a_server_answers_messages_while_descriptions_wait(cache):
    with FileLock(cache / "indexing.lock") as lock, serving() as address:

        def ask(text):
            return httpx.post(f"{address}api/search", json={"text": text}, timeout=60).json()

        assert (ask(MESSAGE)["verdict"], ask(MESSAGE)["notes"]) == ("match", [])
        assert "still being indexed" in ask(DESCRIPTION)["notes"][0]
        lock.release()
        assert any(not ask(DESCRIPTION)["notes"] for _ in range(5_000))


def test_mcp_is_initialised_while_descriptions_wait(cache):
    pytest.importorskip("mcp")
    about = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize"}
    request["params"] = {"protocolVersion": "2025-06-18", **about}
    command, pipe = [sys.executable, "-m", "kb", "mcp"], subprocess.PIPE
    with (
        FileLock(cache / "indexing.lock"),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server,
    ):
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "knownfix"
    assert server.returncode == 0


@pytest.fixture
def many_texts(folder):
    write_entry(folder, "wordy", asked_as=[f"loss number {n} was not kept" for n in range(200)])


def test_an_interrupted_index_keeps_its_work(many_texts, monkeypatch):
    batches, encode = [], OnnxEncoder.encode

    def encode_until_interrupted(self, texts):
        if len(batches) == 3:
            batches.append([])
            signal.raise_signal(signal.SIGINT)
        batches.append(texts)
        return encode(self, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", encode_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        KnowledgeBase.open().index.load_meanings()
    assert KnowledgeBase.open().index.meanings
    texts = [text for batch in batches for text in batch]
    assert len(texts) == len(set(texts)) > 200


def test_two_processes_do_not_both_index(many_texts):
    command = [sys.executable, "-m", "kb", "index"]
    both = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(process.communicate()[1] for process in both)
    assert (said.count("new texts"), said.count("entries are indexed")) == (1, 2)


class Hub(http.server.SimpleHTTPRequestHandler):
    """Serves the cached model as the Hub does."""

    def translate_path(self, path):
        self.file = path.partition(f"{model_files.ONNX_REVISION}/")[2]
        return str(model_files.cached_path(self.file))

    def end_headers(self):
        self.send_header("X-Repo-Commit", model_files.ONNX_REVISION)
        self.send_header("ETag", f'"{model_files.cached_path(self.file).resolve().name}"')
        super().end_headers()

    def log_message(self, *_):
        pass


def test_a_truncated_model_is_fetched_again(kb, tmp_path):
    repository = model_files.cached_path("file").parents[2]
    copy = shutil.copytree(repository, tmp_path / "hub" / repository.name, symlinks=True)
    model = next(copy.glob("snapshots/*/onnx/model.onnx"))
    model.write_bytes(model.read_bytes()[:9_000])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        done = kb("search", "--json", DESCRIPTION, HF_HUB_CACHE=copy.parent, HF_ENDPOINT=address)
        hub.shutdown()
    assert "damaged" in done.stderr and json.loads(done.stdout)["notes"] == []


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "never answers"])
def test_an_unreachable_hub_is_not_retried(kb, tmp_path, listens):
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if listens:
            hub.listen()
        address = f"http://127.0.0.1:{hub.getsockname()[1]}"
        done = kb("search", "--json", DESCRIPTION, HF_HUB_CACHE=tmp_path, HF_ENDPOINT=address)
    answer = json.loads(done.stdout)
    assert answer["results"][0]["id"] == "empty-mean" and "`kb index`" in answer["notes"][0]
    assert done.stderr == ""  # each retry would be logged
