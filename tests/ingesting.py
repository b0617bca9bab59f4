"""For the tests of `kb ingest`: one synthetic thread in every format, a site, and the command."""

import base64
import html
import io
import json
import shutil
import threading
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import quoteattr

import pytest

from kb.cli import main
from kb.places import SHIPPED_ENTRIES

KNOWN = "float64-labels-in-mse-loss"
KNOWN_ERROR = "RuntimeError: Found dtype Double but expected Float"
TITLE = "Widget layer can't run"
ERROR = "RuntimeError: widget of size [3, 4] does not fit into slot 7"
TRACEBACK = f"""\
Traceback (most recent call last):
  File "/home/asker/env/lib/python3.11/site-packages/torch/nn/widget.py", line 9, in forward
    return fit(x)
{ERROR}"""
INTRO = "My training loop stops on the very first batch, with torch 2.3.1 installed."
ADVICE = "You should flatten the widget before handing it over to the slot."
QUESTION = f"{INTRO}\n\n```\n{TRACEBACK}\n```"
QUESTION_HTML = f"<p>{INTRO}</p><pre><code>{html.escape(TRACEBACK)}</code></pre>"
POSTS = [("asker", QUESTION), ("helper", ADVICE), ("asker", "Thanks, that worked!")]
POSTS_HTML = [("asker", QUESTION_HTML), *((name, f"<p>{text}</p>") for name, text in POSTS[1:])]
TOPIC_URL = "https://forum.example/t/widget/42"
ISSUE_URL = "https://github.example/org/repo/issues/42"
QUESTION_URL = "https://questions.example/questions/42/widget"


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


def kb(*arguments):
    out, err = io.StringIO(), io.StringIO()
    argv = mock.patch("sys.argv", ["kb", *map(str, arguments)])
    with argv, redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main()
    return Done(ended.value.code or 0, out.getvalue(), err.getvalue())


def ingest(*arguments):
    return kb("ingest", *arguments, "--json")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """An empty current folder, and a knowledge base of one entry in `entries/`."""
    (tmp_path / "entries").mkdir()
    for file in SHIPPED_ENTRIES.glob(f"*/{KNOWN}.*"):
        shutil.copy(file, tmp_path / "entries")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KB_ENTRIES", str(tmp_path / "entries"))
    monkeypatch.setenv("KB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in ("KB_EXTRA_ENTRIES", "KB_TOKENS", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)


def save(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def draft_of(row):
    return Path(row["path"]).read_text(encoding="utf-8")


def everything_kept():
    files = filter(Path.is_file, Path("drafts").rglob("*"))
    return "".join(file.read_text(encoding="utf-8") for file in files)


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def topic(posts=POSTS_HTML, topic_id=42, **fields):
    made = [
        {"id": 100 + n, "post_number": n, "post_type": 1, "username": name, "cooked": cooked}
        for n, (name, cooked) in enumerate(posts, 1)
    ]
    stream = {"posts": made, "stream": [post["id"] for post in made]}
    return {"id": topic_id, "title": TITLE, "slug": "widget", "post_stream": stream, **fields}


def raw_view():
    return "".join(
        f"{name} | 2024-01-01 10:00:00 UTC | #{n}\n\n{text}\n\n{'-' * 25}\n\n"
        for n, (name, text) in enumerate(POSTS, 1)
    )


def markdown_view(mark="**Author:**"):
    posts = (
        f'<div class="post-metadata">\n\n{mark} [@{name}](https://forum.example/u/{name})\\\n'
        f'[January 1, 2024]({TOPIC_URL}/{n} "2024-01-01T10:00:00Z")\n\n</div>\n\n{text}\n'
        for n, (name, text) in enumerate([*POSTS, ("system", "This topic was closed.")], 1)
    )
    return f"# {TITLE}\n\n**URL:** <{TOPIC_URL}>\\\n**Page:** 1\n\n" + "\n---\n\n".join(posts)


def page(body, url=TOPIC_URL):
    head = f'<link rel="canonical" href="{url}"><meta property="og:title" content="{TITLE}">'
    return f"<!DOCTYPE html><html><head>{head}</head><body><nav>Log in</nav>{body}</body></html>"


def crawler_page():
    return page(
        "".join(
            f'<div id="post_{n}" class="crawler-post"><span class="creator">{name}</span>'
            f'<div class="post" itemprop="text">{cooked}</div></div>'
            for n, (name, cooked) in enumerate(POSTS_HTML, 1)
        )
    )


def browser_page():
    return page(
        "".join(
            f'<div class="topic-post"><article id="post_{n}"><div class="names">'
            f'<a data-user-card="{name}">Name</a></div><div class="cooked">{cooked}</div>'
            "</article></div>"
            for n, (name, cooked) in enumerate(POSTS_HTML, 1)
        )
    )


def rest_issue(number=42, body=QUESTION, comments=2, **fields):
    url = f"https://github.example/org/repo/issues/{number}"
    issue = {"number": number, "title": TITLE, "html_url": url, "body": body.replace("\n", "\r\n")}
    return {**issue, "user": {"login": "asker"}, "comments": comments, **fields}


def rest_comments(posts=POSTS[1:]):
    return [
        {
            "html_url": f"{ISSUE_URL}#issuecomment-{n}",
            "issue_url": "https://api.github.example/repos/org/repo/issues/42",
            "user": {"login": name},
            "body": text,
        }
        for n, (name, text) in enumerate(posts)
    ]


def gh_issue():
    comments = [
        {"author": {"login": name}, "body": text, "url": f"{ISSUE_URL}#issuecomment-{n}"}
        for n, (name, text) in enumerate(POSTS[1:])
    ]
    comments[0]["reactionGroups"] = [{"content": "THUMBS_UP", "users": {"totalCount": 4}}]
    issue = {"title": TITLE, "url": ISSUE_URL, "body": QUESTION, "author": {"login": "asker"}}
    return {**issue, "comments": comments}


def api_question():
    item = {"question_id": 42, "title": html.escape(TITLE), "link": QUESTION_URL, "answer_count": 1}
    return {"items": [{**item, "body": QUESTION_HTML, "owner": {"display_name": "asker"}}]}


def api_answers(answer_id=50, **fields):
    owner = {"display_name": "helper", "link": "https://questions.example/users/5/helper"}
    item = {"question_id": 42, "answer_id": answer_id, "body": f"<p>{ADVICE}</p>", "owner": owner}
    return {"items": [{**item, "is_accepted": True, "creation_date": 1400000000}], **fields}


def question_page():
    def post(name, body):
        signature = f'<div class="user-details"><a href="/users/1/{name}">{name}</a></div>'
        return (
            f'<div class="js-post-body">{body}</div><div class="post-signature">{signature}</div>'
        )

    return page(
        f'<div id="question-header"><h1>{TITLE}</h1></div>'
        f'<div id="question" data-questionid="42">{post(*POSTS_HTML[0])}</div>'
        f'<div class="answer accepted-answer" data-answerid="50">{post(*POSTS_HTML[1])}</div>',
        QUESTION_URL,
    )


def dump(*rows):
    lines = (" ".join(f"{k}={quoteattr(str(v))}" for k, v in row.items()) for row in rows)
    body = "".join(f"  <row {line} />\r\n" for line in lines)
    return f'\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n<posts>\r\n{body}</posts>'


def question_row(row_id=42, **fields):
    return {"Id": row_id, "PostTypeId": 1, "Title": TITLE, "Body": QUESTION_HTML, **fields}


def answer_row(row_id=50, parent=42, **fields):
    return {"Id": row_id, "PostTypeId": 2, "ParentId": parent, "Body": ADVICE, **fields}


def notebook(*errors):
    def cell(error):
        traceback = ["Cell In[3], line 1\n----> 1 fit(x)", f"\x1b[0;31m{error}\x1b[0m"]
        output = {"output_type": "error", "ename": "E", "evalue": "ignored", "traceback": traceback}
        return {"source": ["x = make()\n", "fit(x)"], "outputs": [output]}

    fine = {"source": "print(1)", "outputs": [{"output_type": "stream", "text": ["1\n"]}]}
    return {"cells": [fine, *map(cell, errors)], "nbformat": 4}


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Site:
    """`routes` maps a path to a function of the query, or to replies in turn (the last repeats)."""

    url: str = ""
    routes: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def paths(self):
        return [path for path, _, _ in self.requests]

    def reply_to(self, target, headers):
        path, query = urlsplit(target).path, parse_qs(urlsplit(target).query)
        self.requests.append((path, query, headers))
        route = self.routes.get(path, [Reply({"errors": ["not found"]}, 404)])
        return route(query) if callable(route) else route.pop(0) if route[1:] else route[0]


@contextmanager
def serving():
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = site.reply_to(self.path, self.headers)
            body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client may hang up on purpose
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        server.shutdown()
