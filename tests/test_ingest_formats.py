"""Each format gives the same thread. All files here are synthetic."""

import json

import ingesting as made
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ingesting import ADVICE, ERROR, QUESTION, TITLE, draft_of, ingest, save, workplace  # noqa: F401

from ingest.threads.detect import blame, read_content
from ingest.threads.model import Hints, cleaned, key_of
from kb.errors import InputError

MENUS = "Product\nYou must be signed in to change notification settings\n" * 30
GITHUB_COPY = f"""Skip to content
{MENUS}
Sign in
{TITLE} #42
Open
asker opened this issue Jan 1, 2024 · 2 comments
asker commented Jan 1, 2024
{QUESTION}
All reactions
helper commented Jan 2, 2024
Collaborator
{ADVICE}
stale bot commented Mar 2, 2024
Try to use a newer version.
asker commented Mar 3, 2024
Author
Thanks, that worked!
Sign up for free to join this conversation on GitHub. Already have an account?
Terms and privacy"""
FORUM_COPY = f"{TITLE}\nBeginners\n" + "".join(
    f"{name} January 1, 2024, 3:39pm {n}\n{text}\n1 Like\n"
    for n, (name, text) in enumerate(made.POSTS, 1)
)
NEWER_FORUM_COPY = f"{TITLE}\nBeginners\nJan 2024\n1 / 3\nJan 2024\n\n" + "".join(
    f"{name}\n\nJan 2024\n{text}\n\n" for name, text in made.POSTS
)
STACK_COPY = f"""{TITLE}
Asked 2 years ago
Viewed 5k times
{QUESTION}
Share
asked Oct 10, 2018 at 14:31
asker
34.2k
Add a comment
1 Answer
Sorted by:
{ADVICE}
Share
answered Oct 10, 2018 at 14:39
helper
Add a comment
Your Answer
Thanks for contributing"""
FORMATS = {
    "topic": ([made.topic()], 3, None),
    "raw view": ([made.raw_view()], 3, None),
    "Markdown view": ([made.markdown_view()], 3, made.TOPIC_URL),
    "Markdown view with headings": ([made.markdown_view("### Author:")], 3, made.TOPIC_URL),
    "Markdown view with no-break spaces": (
        [made.markdown_view().replace(" ", "\xa0")],
        3,
        made.TOPIC_URL,
    ),
    "crawler's page": ([made.crawler_page()], 3, made.TOPIC_URL),
    "browser's page": ([made.browser_page()], 3, made.TOPIC_URL),
    "REST": ([made.rest_comments(), made.rest_issue()], 3, made.ISSUE_URL),
    "gh": ([made.gh_issue()], 3, made.ISSUE_URL),
    "API": ([made.api_question(), made.api_answers()], 2, made.QUESTION_URL),
    "question's page": ([made.question_page()], 2, made.QUESTION_URL),
    "dump": ([made.dump(made.answer_row(), made.question_row(AcceptedAnswerId=50))], 2, None),
    "copy of an issue": ([GITHUB_COPY], 3, None),
    "newer copy of a topic": ([NEWER_FORUM_COPY], 3, None),
    "copy of a topic": ([FORUM_COPY], 3, None),
}
QUICK = settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("name", FORMATS)
def test_format_is_told_from_content_and_gives_the_facts(name):
    contents, posts, url = FORMATS[name]
    [row] = ingest(*(save(f"file{n}", content) for n, content in enumerate(contents))).rows
    assert (row["posts"], row["url"], row["error"], row["fix_post"]) == (posts, url, ERROR, 2)
    assert row["title"] == (ERROR if name == "raw view" else TITLE)
    assert row["versions"] == {"torch": "2.3.1", "python": "3.11"}
    draft = draft_of(row)
    assert "widget of size [{shape}] does not fit into slot {number}" in draft
    assert "torch/nn/widget.py:9 in forward" in draft
    assert ADVICE in draft
    assert not any(noise in draft for noise in ("/home/asker", "Log in", "1 Like", "privacy"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_copy_saved_on_windows_is_the_same_thread(encoding):
    text = f"{FORUM_COPY}déjà vu\n"
    [plain] = ingest(save("a.txt", text)).rows
    [again] = ingest(save("b.txt", text.replace("\n", "\r\n").encode(encoding))).rows
    assert again == {**plain, "status": "unchanged"}


def test_a_copy_that_begins_inside_the_question():
    [row] = ingest(save("copy.txt", GITHUB_COPY[GITHUB_COPY.index(QUESTION) :])).rows
    assert (row["error"], row["posts"], row["fix_post"]) == (ERROR, 3, 2)


def test_copied_answers_are_suggestions_as_their_votes_are_lost():
    [row] = ingest(save("copy.txt", STACK_COPY)).rows
    assert (row["title"], row["posts"], row["asker"], row["fix_post"]) == (TITLE, 2, "asker", None)
    assert "by helper" in draft_of(row)
    assert "Thanks for contributing" not in draft_of(row)


@pytest.mark.parametrize(
    "mark", [{"accepted_answer": {"post_number": 2}}, {"accepted_answers": [{"post_number": 2}]}]
)
def test_old_and_new_solved_marks(mark):
    posts = [made.POSTS_HTML[0], ("helper", "<p>Slots are flat.</p>")]
    [row] = ingest(save("t.json", made.topic(posts, tags=[{"name": "peft"}], **mark))).rows
    assert (row["fix_post"], row["evidence"]) == (2, ["it is the accepted answer"])
    assert "- peft" in draft_of(row)


def test_notices_and_hidden_posts_are_not_by_people():
    topic = made.topic([made.POSTS_HTML[0], *[made.POSTS_HTML[1]] * 2])
    for post, change in zip(
        topic["post_stream"]["posts"][1:], ("post_type", "hidden"), strict=True
    ):
        post.update({change: 3 if change == "post_type" else True, "staff": True})
    [row] = ingest(save("t.json", topic)).rows
    assert (row["posts"], row["automatic_posts"], row["fix_post"]) == (1, 2, None)


def test_a_part_of_a_thread_says_so_and_is_completed_later():
    [first] = ingest(save("issue.json", made.rest_issue())).rows
    assert "Only 1 of its 3 posts" in draft_of(first)
    pages = "".join(json.dumps([comment]) for comment in made.rest_comments())
    [second] = ingest(save("comments.json", pages)).rows
    assert (second["path"], second["status"], second["fix_post"]) == (first["path"], "updated", 2)


def test_quotes_keep_link_author_and_licence():
    [row] = ingest(save("answers.json", made.api_answers())).rows
    assert (
        "[Post 2](<https://questions.example/a/50>), by "
        "[helper](<https://questions.example/users/5/helper>). Licence: CC BY-SA 3.0."
    ) in draft_of(row)
    assert "The question is missing" in draft_of(row)


def test_pull_requests_are_left_out():
    listing = [made.rest_issue(1), made.rest_issue(2, pull_request={})]
    assert [row["url"][-1] for row in ingest(save("list.json", listing)).rows] == ["1"]


def test_each_failed_cell_of_a_notebook_is_a_thread():
    rows = ingest(save("n.ipynb", made.notebook(ERROR, made.KNOWN_ERROR))).rows
    assert [row["error"] for row in rows] == [ERROR, made.KNOWN_ERROR]
    assert "x = make()" in draft_of(rows[0])


def test_dump_filters_by_whole_tags_in_both_spellings():
    content = made.dump(
        made.question_row(1, Tags="<python><pytorch>"),
        made.question_row(2, Tags="|pytorch-lightning|"),
        made.question_row(3, Tags="|python|pytorch|"),
        {"Id": 4, "PostTypeId": 5, "Body": "a tag's wiki"},
        made.answer_row(5, 2, Score=9),
        made.answer_row(6, 1, Score=3, OwnerUserId=8, CreationDate="2019-01-01T00:00:00.000"),
    )
    rows = ingest(save("Posts.xml", content), "--tag", "pytorch", "--url", "https://q.example").rows
    found = [(row["url"], row["fix_url"]) for row in rows]
    assert found == [
        ("https://q.example/q/1", "https://q.example/a/6"),
        ("https://q.example/q/3", None),
    ]
    assert "(<https://q.example/users/8>). Licence: CC BY-SA 4.0" in draft_of(rows[0])


BAD_FILES = {
    "empty": "",
    "binary": bytes(range(256)) * 9,
    "JSON is damaged": json.dumps(made.topic())[:-40],
    "not a topic": {"name": "something else"},
    "post_stream.posts": {"id": 1, "post_stream": {"posts": 3}},
    "error reply": {"error_id": 502, "error_message": "Violation of backoff parameter"},
    "filter=withbody": {"items": [{"question_id": 1}]},
    "nested too deeply": "[" * 100_000,
    "no cell has an error": made.notebook(),
    "DOCTYPE": '<?xml version="1.0"?><!DOCTYPE posts [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>',
    "has a DOCTYPE": '<!DOCTYPE posts [<!ENTITY a SYSTEM "secret.txt">]><posts>&a;</posts>',
    "cut short": made.dump(made.question_row())[:-30],
    "only <row>s": "<posts><row><row/></row></posts>",
    "row of over": '<posts><row Body="' + "a" * 6 * 2**20 + '"/></posts>',
    "kinds of attribute": made.dump(*({f"a{n}": 1} for n in range(300))),
}


@pytest.mark.parametrize("said", BAD_FILES)
def test_bad_file_gets_one_line_with_its_name(said):
    done = ingest(save("bad.json", BAD_FILES[said]))
    assert (done.code, done.rows) == (2, [])
    [line] = done.err.splitlines()
    assert said in line
    assert "bad.json" in line


def test_oversized_file_is_refused():
    with open("huge.txt", "wb") as file:
        file.truncate(65 * 2**20)
    assert "huge.txt is over 64 MiB" in ingest("huge.txt").err


def test_one_key_for_the_addresses_of_a_thread():
    paths = ("t/widget/42", "t/42", "t/widget/42/3", "t/42/3", "raw/42", "t/3d-widget/42.json")
    assert {key_of(f"https://forum.example/{path}") for path in paths} == {"forum.example/t/42"}


def read_or_refuse(text):
    try:
        with blame("file"):
            return [cleaned(thread) for thread in read_content(text, "", Hints())]
    except InputError as error:
        assert "\n" not in str(error)
        return []


TEXTS = [c if isinstance(c, str) else json.dumps(c) for cs, *_ in FORMATS.values() for c in cs]
VALUES = st.none() | st.integers() | st.text(max_size=5) | st.just([]) | st.just({}) | st.just([1])


@QUICK
@given(st.sampled_from(TEXTS), st.integers(0, 1500), st.integers(0, 300), st.text(max_size=9))
def test_a_damaged_file_is_read_or_refused(text, start, length, filler):
    for thread in read_or_refuse(text[:start] + filler + text[start + length :]):
        assert thread.key
        assert "\n" not in thread.title


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@QUICK
@given(st.sampled_from([text for text in TEXTS if text[0] in "[{"]), st.integers(0, 999), VALUES)
def test_json_with_a_wrong_value_is_read_or_refused(text, place, value):
    data = json.loads(text)
    places = list(places_in(data))
    holder, key = places[place % len(places)]
    holder[key] = value
    for thread in read_or_refuse(json.dumps(data)):
        assert all(isinstance(post.text, str) for post in thread.posts)


def dump_with(body):
    """`body` is written as it is, in the second of three questions."""
    rows = [made.question_row(n, Body="BODY" if n == 2 else "Fine") for n in (1, 2, 3)]
    return made.dump(*rows, made.answer_row(parent=3)).replace("BODY", body)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *((f"a{odd}b", "ab") for odd in ("&#x0E;", "&#x0;", "&#11;", "&#xFFFF;", "\x0e", "\x00")),
        ("&#x1B;[0;31mab&#x1B;[0m", "ab"),
        ("a&#xD83D;&#xDE00;b", "a😀b"),
        ("a&#xD83D;&#x110000;b", "a\ufffd\ufffdb"),
        ("a&#x0E;&#xE9;b", "aéb"),
    ],
)
def test_a_character_that_xml_forbids_costs_a_dump_nothing(written, read):
    done = ingest(save("Posts.xml", dump_with(f"KeyError: '{written}'")))
    assert (done.code, [row["posts"] for row in done.rows]) == (0, [1, 1, 2])
    assert done.rows[1]["error"] == f"KeyError: '{read}'"


@pytest.mark.parametrize("damage", ['a"b', "a<b", "a&nbsp;b", "a & b"])
@pytest.mark.parametrize("chunk", [50, 2**20])
def test_a_damaged_row_is_named_and_the_rest_are_read(damage, chunk, monkeypatch):
    monkeypatch.setattr("ingest.threads.dump_rows.CHUNK_CHARS", chunk)
    done = ingest(save("Posts.xml", dump_with(damage)))
    assert (done.code, [row["posts"] for row in done.rows]) == (1, [1, 2])
    assert "Posts.xml: 1 damaged rows were left out, from line 4" in done.err


@pytest.mark.parametrize("lost", [len("</posts>"), 30])
def test_a_dump_that_is_cut_short_gives_what_it_has(lost):
    done = ingest(save("Posts.xml", dump_with("Fine")[:-lost]))
    assert (done.code, len(done.rows), "cut short" in done.err) == (1, 3, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_a_dump_is_read_in_its_encoding(encoding):
    rows = made.question_row(1, Body="a " * 5000), made.question_row(2, Title="Déjà vu")
    text = made.dump(*rows).lstrip("\ufeff").replace("utf-8", encoding)
    assert ingest(save("Posts.xml", text.encode(encoding))).rows[1]["title"] == "Déjà vu"


def test_a_post_that_is_nested_too_deeply_for_markdown_keeps_its_text():
    done = ingest(save("Posts.xml", dump_with("&lt;div>" * 1000 + ERROR)))
    assert (done.code, [row["error"] for row in done.rows]) == (0, [None, ERROR, None])


def test_only_pull_requests_count_as_such():
    in_a_repository_named_pull = made.rest_issue(html_url="https://github.example/o/pull/issues/1")
    issues = [in_a_repository_named_pull, made.rest_issue(pull_request=None)]
    assert len(ingest(save("issues.json", issues)).rows) == 2
    comment = {**made.rest_comments()[0], "html_url": "https://gitea.example/o/r/pulls/3#c"}
    assert ingest(save("comments.json", [comment])).rows == []
    alone = ingest(save("pull.json", made.rest_issue(pull_request={})))
    assert (alone.code, "it is a pull request" in alone.err) == (2, True)
