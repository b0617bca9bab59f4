"""The three places where a paste ends up: the miss report, the miss log and drafts."""

import json
from pathlib import Path

import ingesting
import pytest
from ingesting import workplace  # noqa: F401
from made_secrets import HEX, left_of, made

from bot import bubbles
from bot.conversation import State, respond
from bot.feedback import FeedbackLog
from ingest.threads.model import MAX_POST_CHARS, Post, Thread, clean_line, cleaned
from kb import KnowledgeBase
from kb.paste.excerpt import HEAD_CHARS, TAIL_CHARS, WHOLE_CHARS
from kb.paste.scan import ERROR_CHARS

KEY, TOKEN, PASSWORD = made(40, HEX), "gsk_" + made(52), "tulip" + "42garden"
ERROR = "LookupError: the widget was refused"
PASTE = f"""\
(base) jdoe@orion:~$ PGPASSWORD={PASSWORD} python train.py --api_key {KEY}
Traceback (most recent call last):
  File "/data/jdoe/train.py", line 7, in main
    connect("\x1b[33m{TOKEN}\x1b[0m")
{ERROR} for jdoe with {KEY} and {PASSWORD}"""
FILLER = "step done\n" * (WHOLE_CHARS // 10)


def private_in(text):
    return [piece for secret in (KEY, TOKEN, PASSWORD) for piece in left_of(secret, text)] + [
        name for name in ("jdoe", "orion") if name in text
    ]


@pytest.fixture
def base(workplace):  # noqa: F811
    return KnowledgeBase.open()


def report_of(base, paste):
    turn = respond(base, State(), paste)
    return bubbles.report(turn, turn.answer)


def logged(text):
    log = Path("log.jsonl")
    FeedbackLog.from_path(log).add(text)
    return json.loads(log.read_text().splitlines()[-1])["text"]


def test_the_reports_first_lines_hide_what_only_the_rest_gives_away(base):
    report = report_of(base, PASTE)
    assert f"Error: {ERROR} for USER with <token> and <token>\n" in report
    assert "Last frame in my code: /data/USER/train.py:7 in main\n" in report
    assert not private_in(report)


def test_a_secret_where_the_error_line_is_clipped(base):
    for kept in range(6, 40, 8):
        opening = f"{ERROR} {'x' * ERROR_CHARS}"[: ERROR_CHARS - kept - 1]
        report = report_of(base, f"a.py --api_key {KEY}\n{opening} {KEY}")
        assert f"Error: {ERROR}" in report and not private_in(report)


def test_a_long_logs_report_has_its_traceback(base):
    report = report_of(base, f"{FILLER}{PASTE}\n\n{FILLER}")
    assert '    File "/data/USER/train.py", line 7, in main' in report
    assert len(report) < 2 * bubbles.REPORT_CHARS and not private_in(report)


def test_the_report_comes_with_a_warning(base):
    before_the_report = bubbles.bot_bubble(respond(base, State(), PASTE)).partition("Copy report")[
        0
    ]
    assert "Read it before you post it" in before_the_report
    assert "some may be left" in before_the_report


def test_the_log():
    text = logged(PASTE)
    assert ERROR in text and not private_in(text)


def test_a_secret_where_a_long_log_is_cut():
    line = f"python a.py --api_key {KEY} --password {PASSWORD} {TOKEN}"
    for cut in range(1, len(line), 5):
        head = "\n" * (HEAD_CHARS - cut) + line
        tail = line + ERROR.rjust(TAIL_CHARS - cut, "\n")
        text = logged(f"{head}\n{FILLER}{tail}")
        assert ERROR in text and not private_in(text)


def test_a_long_log_on_one_line_keeps_its_error():
    text = logged(f"{FILLER}--password {PASSWORD} {ERROR} {FILLER}".replace("\n", " "))
    assert ERROR in text and not private_in(text)


def test_drafts_and_all_that_is_kept_with_them():
    issue = ingesting.rest_issue(body=f"```\n{PASTE}\n```", title=f"{TOKEN} in /scratch/jdoe")
    done = ingesting.ingest(ingesting.save("issue.json", issue), "--out", "out")
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    kept = "".join([done.out, done.err, *(f"{path} {path.read_text()}" for path in files)])
    assert ERROR in ingesting.draft_of(done.rows[0]) and not private_in(kept)


def test_a_post_and_a_title_are_scrubbed_before_they_are_cut():
    padding = "a " * (MAX_POST_CHARS // 4 - 10)
    posts = [Post(1, f"{padding}--api_key {KEY} {padding * 2}")]
    assert not private_in(cleaned(Thread("key", "", posts)).posts[0].text)
    assert not private_in(clean_line(f"{'a ' * 140}--api_key {KEY}"))


def test_a_name_from_the_question_is_hidden_in_the_title_and_the_replies():
    posts = [Post(1, 'File "/home/jdoe/a.py"'), Post(2, "Look in /data/jdoe/runs")]
    thread = cleaned(Thread("key", "No access for jdoe", posts))
    assert "jdoe" not in thread.title + thread.posts[1].text
