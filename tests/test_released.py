"""Files that the first release wrote open whole, keep their proof and still work."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel
from made_entries import MESSAGE

from ingest import runner
from ingest.drafts.folder import THREAD, DraftFolder
from ingest.record import record
from kb.entry.parse import read_entry

RELEASED = Path(__file__).parent / "released"
THREAD_URL = "https://forum.example/t/widget/42"
PROOFS = {
    "bitsandbytes-predates-4-bit": "reported",
    "checkpoint-pickled-under-numpy-2": "simulated",
    "empty-mean": "verified",
    "empty-median": "reported",
    "repository-class-removed": "verified",
    "torch-compile-needs-torch-2": "verified",
    "torchdata-datapipes-removed": "verified",
}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """A copy of the files, as the current folder and the knowledge base."""
    path = shutil.copytree(RELEASED, tmp_path / "stored")
    monkeypatch.chdir(path)
    monkeypatch.setenv("KB_ENTRIES", str(path / "entries"))
    monkeypatch.setenv("KB_CACHE", str(tmp_path / "cache"))
    return path


def read_json(path):
    return json.loads(Path(path).read_bytes())


def printed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def as_much_as(old, new):
    """`new` without the keys that were added after `old` was written."""
    if isinstance(old, dict):
        return {key: as_much_as(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [as_much_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_entries_open_whole_and_keep_their_proof(kb):
    then, now = read_json("list.json"), printed(kb("list", "--json"))
    assert as_much_as(then, now) == then
    assert {card["id"]: card["proof"] for card in now} == PROOFS
    linted = kb("lint", *(name for name in PROOFS if name != "empty-median"))
    assert linted.returncode == 0, linted.stdout


def test_entries_are_found_by_their_errors(kb):
    for name, error in (
        ("empty-mean", MESSAGE),
        (
            "torch-compile-needs-torch-2",
            "AttributeError: module 'torch' has no attribute 'compile'",
        ),
    ):
        first = printed(kb("search", "--json", error))["results"][0]
        assert (first["id"], first["proof"]) == (name, "verified")


@pytest.mark.parametrize("name", [name for name, proof in PROOFS.items() if proof != "reported"])
def test_outcomes_open_whole_and_none_is_void(stored, name):
    entry, file = read_entry(stored / f"entries/{name}.md"), f"entries/{name}.outcomes.json"
    then = read_json(file)["outcomes"]
    assert as_much_as(then, [outcome.model_dump(mode="json") for outcome in entry.outcomes]) == then

    record(entry, [])  # as every `kb verify` does
    assert as_much_as(then, read_json(file)["outcomes"]) == then


def test_a_proved_entry_can_be_rerun(kb):
    [row] = printed(kb("verify", "empty-mean", "--check", "--json", "--python", sys.executable))
    assert row["outcome"] == "reproduced and fixed"


def test_a_runners_outcomes_prove_their_entry(kb, stored):
    [row] = printed(kb("ingest", "runner-outcomes.json", "--json"))
    assert (row["id"], row["proof"]) == ("empty-median", "verified")
    [result] = read_json("runner-outcomes.json")["results"]
    [outcome] = read_entry(stored / "entries/empty-median.md").outcomes
    assert outcome.traceback.strip() == result["runs"]["broken"]["traceback"].strip()
    assert outcome.versions["python"] == result["versions"]["python"]


def test_todays_runner_takes_the_jobs_and_adds_to_the_outcomes(kb):
    [earlier] = read_json("runner-outcomes.json")["results"]
    subprocess.run([sys.executable, runner.RUNNER, "jobs.json", "runner-outcomes.json"], check=True)
    kept, _ = read_json("runner-outcomes.json")["results"]
    assert kept == earlier
    rows = printed(kb("ingest", "runner-outcomes.json", "--json"))
    assert [(row["outcome"], row["proof"]) for row in rows] == 2 * [
        ("reproduced and fixed", "verified")
    ]


def test_a_drafts_thread_opens_whole(stored):
    [file] = stored.glob("drafts/.threads/*.json")
    with DraftFolder.open(stored / "drafts") as folder:
        [thread] = folder.all_stored()
    assert as_much_as(read_json(file), THREAD.dump_python(thread, mode="json")) == read_json(file)


def test_a_draft_is_recognised_and_its_edits_are_kept(kb, stored):
    [draft] = stored.glob("drafts/*.md")

    def ingest_again():
        [row] = printed(kb("ingest", "thread.json", "--url", THREAD_URL, "--json"))
        assert list(stored.glob("drafts/*.md")) == [draft]
        return row["status"]

    edited = draft.read_bytes().replace(b"TODO: explain the mechanism", b"The slot is flat")
    assert ingest_again() in ("unchanged", "updated")
    draft.write_bytes(edited)
    assert ingest_again() == "edited" and draft.read_bytes() == edited


def test_a_draft_starts_an_entry_and_still_guards_its_quotes(kb, stored):
    [draft] = stored.glob("drafts/*.md")
    path = Path(kb("new", "widget-does-not-fit", "--from", draft).stdout.strip())
    entry = read_entry(path)
    assert entry.header.sources == [THREAD_URL]
    assert entry.shows_message("RuntimeError: widget of size [3, 4] does not fit into slot 7")

    assert "copies the thread" not in kb("lint", entry.id).stdout
    advice = "You should flatten the widget before handing it over to the slot."
    path.write_text(path.read_text().replace("## Fix\n", f"## Fix\n{advice}\n\n"))
    assert "copies the thread" in kb("lint", entry.id).stdout


def test_a_miss_log_counts_in_the_backlog_once(kb):
    for _ in range(2):
        assert kb("ingest", "misses.jsonl", "--out", "backlog").returncode == 0
        groups = read_json("backlog/backlog.json")["backlog"]
        assert [(group["error"], group["count"], group["entries"]) for group in groups] == [
            ("RuntimeError: the gizmo refuses to spin", 2, []),
            (MESSAGE, 1, ["empty-mean"]),
        ]


def test_the_notebook_files_still_answer_and_can_be_removed(kb, stored, monkeypatch):
    profiles = stored / "ipython"
    for file in profiles.rglob("*.py"):
        text = file.read_text().replace("@IPYTHONDIR@", profiles.as_posix())
        file.write_text(text.replace("@PYTHON@", Path(sys.executable).as_posix()))
    monkeypatch.setenv("IPYTHONDIR", str(profiles))
    manager, client = start_new_kernel()
    seen = []
    try:
        cell = "import statistics; statistics.mean([])"
        client.execute_interactive(cell, timeout=120, output_hook=seen.append)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert "No losses were kept" in "".join(m["content"].get("text", "") for m in seen)

    kb("notebook", "--remove")
    assert not list(profiles.rglob("knownfix*.py"))
