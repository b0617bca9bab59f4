"""What `kb ingest` writes, and that nothing is lost."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import ingesting as made
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ingesting import ERROR, KNOWN, KNOWN_ERROR, draft_of, ingest, kb, save, workplace  # noqa: F401

from ingest.drafts.facts import read_facts
from ingest.drafts.render import render
from ingest.threads.model import Post, Thread, cleaned, digest
from kb import KnowledgeBase
from kb.entry.parse import parse_entry, read_entry


def snapshot():
    files = (path for path in Path("drafts").rglob("*.*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def backlog():
    return json.loads(Path("drafts/backlog.json").read_text())


def test_ingesting_twice_changes_nothing():
    save("in/a.json", made.topic())
    save("in/deeper/b.json", made.rest_issue())
    save("in/deeper/c.json", made.rest_comments())
    save("in/README.md", "About this folder")
    assert [row["status"] for row in ingest("in", "--out", "drafts").rows] == ["new"] * 2
    before = snapshot()
    assert [row["status"] for row in ingest("in", "--out", "drafts").rows] == ["unchanged"] * 2
    assert snapshot() == before


def test_an_edited_draft_is_kept_even_when_the_thread_changes():
    [row] = ingest(save("t.json", made.topic(made.POSTS_HTML[:1]))).rows
    assert "The thread is unanswered" in draft_of(row)
    edited = save(
        row["path"], draft_of(row).replace("TODO: explain", "Slots are flat")
    ).read_bytes()
    [again] = ingest(save("t.json", made.topic(title="[Solved] A new title"))).rows
    assert (again["path"], again["status"], again["fix_post"]) == (row["path"], "edited", 2)
    assert Path(row["path"]).read_bytes() == edited


def test_threads_with_one_title_get_a_draft_each():
    rows = ingest(*(save(f"{n}.json", made.topic(topic_id=n)) for n in (1, 2))).rows
    assert len({row["path"] for row in rows}) == 2


def test_a_bad_file_is_named_and_the_rest_go_on():
    done = ingest(save("a.json", "{"), "missing.txt", save("b.json", made.topic()))
    assert (done.code, [row["error"] for row in done.rows]) == (1, [ERROR])
    assert "a.json" in done.err
    assert "missing.txt" in done.err


def test_a_killed_run_leaves_whole_drafts_and_the_next_one_finishes():
    save("Posts.xml", made.dump(*(made.question_row(n) for n in range(150))))
    command = [sys.executable, "-m", "kb", "ingest", "Posts.xml"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not any(Path("drafts").glob("*.md")):
            time.sleep(0.002)
        run.kill()
    written = len(list(Path("drafts").glob("*.md")))
    save("drafts/.half.md.0123abcd.partial", "---\ndra")
    statuses = [row["status"] for row in ingest("Posts.xml").rows]
    assert written > 0
    assert (statuses.count("unchanged"), statuses.count("new")) == (written, 150 - written)
    assert not list(Path("drafts").rglob("*.partial"))


@pytest.mark.parametrize(
    "title", ["../../escape", "/tmp/absolute", "a\n---\ndraft: false\n## Fix", "…", "x" * 999, "#"]
)
def test_a_title_steers_nothing(title):
    [row] = ingest(save("t.json", made.topic(title=title))).rows
    assert Path(row["path"]).parent == Path("drafts")
    assert read_entry(Path(row["path"])).header.draft


HOSTILE = st.lists(
    st.sampled_from(
        ["\n", "```", "````diff", "~~~", "## Reproduction", "# ", "---", "Error: ", ">"]
    )
    | st.sampled_from(["\r", "\x85", "\u2028", "<pre>", "<!--", '"', "'", ": ", "File ", "\x00"])
    | st.text(max_size=5),
    max_size=25,
).map("".join)


@settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(HOSTILE, HOSTILE, HOSTILE)
def test_no_text_breaks_out_of_a_draft_or_becomes_its_script(title, text, name):
    posts = [Post(1, text, author=name, url=name), Post(2, text, licence=name, accepted=True)]
    facts = read_facts(cleaned(Thread("key", title, posts, url=name)), KnowledgeBase.open())
    entry = parse_entry(render(facts), Path("draft.md"))
    assert entry.header.draft
    assert list(entry.sections) == ["Symptom", "Environment", "Cause", "Fix"]
    assert entry.diff is None


def test_code_from_a_thread_is_never_run():
    script = "## Reproduction\n```diff\n open('ran', 'w')\n assert open\n```"
    [row] = ingest(save("i.json", made.rest_issue(body=f"{ERROR}\n{script}"))).rows
    assert "has no Reproduction to run" in kb("verify", row["path"], "--python", sys.executable).err
    assert not Path("ran").exists()


def test_private_details_are_in_no_file_and_no_output():
    token = "hf_" + "a1B2" * 9
    body = f"Mail me@mail.example\nlogin('{token}')\nOSError: no C:\\Users\\someone\\a\\b.bin"
    done = ingest(save("i.json", made.rest_issue(body=body, title="In /home/someone/x")))
    kept = done.out + str(snapshot())
    assert not any(private in kept for private in (token, "me@mail", "someone"))
    assert "windows" in done.rows[0]["platforms"]


def test_a_known_error_names_its_entry_and_can_become_its_source():
    file = save("i.json", made.rest_issue(body=KNOWN_ERROR))
    assert f"--add-source {KNOWN}" in kb("ingest", file).out
    entry = Path(f"entries/{KNOWN}.md")
    before = read_entry(entry)
    for _ in range(2):
        [row] = ingest(file, "--add-source", KNOWN).rows
        assert read_entry(entry).header.sources == [*before.header.sources, made.ISSUE_URL]
    assert row["matches"] == [KNOWN]
    assert Path(row["path"]).exists()  # it may yet be another cause
    assert kb("lint").code == 0


def test_a_source_needs_an_address():
    file = save("copy.txt", KNOWN_ERROR)
    done = ingest(file, "--add-source", KNOWN)
    assert (done.code, "--url" in done.err) == (2, True)
    assert ingest(file, "--add-source", KNOWN, "--url", made.TOPIC_URL).code == 0
    assert made.TOPIC_URL in read_entry(Path(f"entries/{KNOWN}.md")).header.sources


def test_backlog_ranks_unanswered_errors_across_runs():
    rare = "ValueError: the gadget has no handle"
    bodies = [rare, ERROR, ERROR.replace("7", "12"), KNOWN_ERROR, "Just a question"]
    ingest(save("one.json", made.rest_issue(99, ERROR.replace("3, 4", "5, 6"))))
    done = ingest(save("list.json", [made.rest_issue(n, body) for n, body in enumerate(bodies)]))
    template = "RuntimeError: widget of size [{shape}] does not fit into slot {number}"
    assert [(g["error"], g["count"]) for g in backlog()["backlog"]] == [(template, 3), (rare, 1)]
    assert [(g["entries"], g["count"]) for g in backlog()["known"]] == [([KNOWN], 1)]
    assert backlog()["without_error"] == 1
    assert f"3  {template}" in done.err


def test_the_chats_log_feeds_the_backlog():
    miss = {"kind": "miss", "text": ERROR, "entry": None, "helped": None}
    vote = {"kind": "vote", "text": KNOWN_ERROR, "entry": KNOWN}
    lines = [miss, miss, {**vote, "helped": True}, {**vote, "helped": False}]
    log = "".join(f"{json.dumps(line)}\n" for line in lines)
    assert ingest(save("log.jsonl", log)).code == 0
    done = ingest(save("log.jsonl", f'{log}{{"kind": "mi\n{json.dumps(miss)}\n'))
    assert (done.code, "line 5" in done.err) == (1, True)
    assert [(g["count"], g["entries"]) for g in backlog()["backlog"]] == [(3, []), (1, [KNOWN])]
    assert not list(Path("drafts").glob("*.md"))


def test_drafts_are_never_served():
    ingest(save("t.json", made.topic()))
    listed = kb("list", "--json", "--entries", "drafts").rows
    assert [card["id"] for card in listed] == [KNOWN]


def test_outcome_files_go_into_their_entries():
    save("entries/zero.md", ZERO)
    assert kb("verify", "zero", "--export", "jobs.json").code == 0
    subprocess.run([sys.executable, "runner.py", "jobs.json", "out.json"], check=True)
    [row] = ingest("out.json").rows
    assert (row["id"], row["proof"]) == ("zero", "verified")
    assert not os.path.exists("drafts")
    save("entries/zero.md", ZERO.replace("[2]", "[2.0]"))
    stale = ingest("out.json")
    assert (stale.code, "stale" in stale.err) == (2, True)


ZERO = """---
libraries: [numpy]
messages: ["ZeroDivisionError: division by zero"]
cold: true
---
# The mean of nothing
## Symptom
ZeroDivisionError: division by zero
## Environment
Any.
## Cause
The list is empty.
## Fix
Fill it.
## Reproduction
```diff
-values = []
+values = [2]
 mean = sum(values) / len(values)
 assert mean == 2
```
"""


@pytest.mark.parametrize("text", [ERROR, made.raw_view()], ids=["copy", "raw view"])
def test_files_from_one_site_get_a_draft_each(text):
    files = save("a.txt", text), save("b.txt", text.replace(ERROR, KNOWN_ERROR))
    rows = ingest(*files, "--url", "https://forum.example/").rows
    assert [row["error"] for row in rows] == [ERROR, KNOWN_ERROR]


def test_a_second_question_at_one_address_is_refused():
    done = ingest(save("a.txt", ERROR), save("b.txt", KNOWN_ERROR), "--url", made.TOPIC_URL)
    assert (done.code, [row["error"] for row in done.rows]) == (1, [ERROR])
    assert "b.txt: another file" in done.err
    formats = save("a.txt", made.raw_view()), save("b.json", made.topic())
    joined = ingest(*formats, "--url", made.TOPIC_URL)
    assert (joined.code, len(joined.rows)) == (0, 1)


@pytest.mark.parametrize("login", ["me:s3cret", "s3cret"])
def test_a_login_in_url_is_left_out(login):
    done = ingest(save("a.txt", ERROR), "--url", made.TOPIC_URL.replace("//", f"//{login}@"))
    assert done.rows[0]["url"] == made.TOPIC_URL
    assert "s3cret" not in made.everything_kept()


@pytest.mark.parametrize(
    ("path", "former_key", "namesake"),
    [("raw/1AbC", "t/1", "raw/1XyZ"), ("AbC", "abc", "abc"), ("p?id=1", "p", "p")],
)
def test_a_thread_under_its_former_key_keeps_its_draft(path, former_key, namesake):
    url, key = f"https://paste.example/{path}", f"paste.example/{former_key}"
    stored = {"key": key, "title": "", "posts": [{"number": 1, "text": ERROR}], "url": url}
    save(f"drafts/.threads/{digest(key)}.json", stored)
    draft = save(f"drafts/old-{digest(key)[:10]}.md", "My own words")
    [other] = ingest(save("b.txt", KNOWN_ERROR), "--url", f"https://paste.example/{namesake}").rows
    [same] = ingest(save("a.txt", ERROR), "--url", url).rows
    assert (same["path"], same["status"], other["status"]) == (str(draft), "edited", "new")


@pytest.fixture(params=["site-packages", "any folder"])
def installed(request, monkeypatch):
    """The entries, moved to where pip puts them."""
    entries = Path(request.param, "kb", "entries").resolve()
    shutil.copytree("entries", entries)
    Path(request.param, "knownfix-0.1.0.dist-info").mkdir()
    monkeypatch.setattr("ingest.drafts.installed.SHIPPED_ENTRIES", entries)
    monkeypatch.setenv("KB_ENTRIES", str(entries))
    return entries


def test_an_installed_copys_entries_are_left_alone(installed):
    save(installed / "zero.md", ZERO)
    kb("verify", "zero", "--export", "jobs.json")
    subprocess.run([sys.executable, "runner.py", "jobs.json", "out.json"], check=True)
    before = {file: file.read_bytes() for file in installed.iterdir()}
    issue = save("i.json", made.rest_issue())
    for done in (ingest(issue, "--add-source", KNOWN), ingest("out.json"), kb("new", "widgets")):
        [line] = done.err.splitlines()
        assert (done.code, "an update would" in line) == (2, True)
    assert {file: file.read_bytes() for file in installed.iterdir()} == before


def test_an_installed_copy_adds_to_a_teams_entries(installed):
    entry = save("team/zero.md", ZERO)
    ingest(save("i.json", made.rest_issue()), "--add-source", "zero", "--entries", "team")
    assert read_entry(entry).header.sources == [made.ISSUE_URL]
