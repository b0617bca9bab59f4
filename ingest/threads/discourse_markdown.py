"""Discourse's Markdown view, `/t/SLUG/ID.md`."""

import re
from urllib.parse import unquote

from ingest.threads.addresses import key_of
from ingest.threads.discourse import BOTS
from ingest.threads.model import Hints, Post, Thread, digest

POST_START = re.compile(r"^[ \t]*<div class=\"post-metadata\">[ \t]*$", re.MULTILINE)
TITLE = re.compile(r"^# (.+)", re.MULTILINE)
TOPIC = re.compile(r"https?://[^\s<>()]{1,200}?/t/(?:[^/\s<>()]{1,300}/)?\d+")
AUTHOR = re.compile(r"\[@([^\]\n]{1,100})\]")
PROFILE = re.compile(r"https?://[^\s<>()]{1,200}/u/[\w.-]+")
POST_NUMBER = re.compile(r"/t/[^/\s]{1,300}/\d+/(\d{1,9}) \"")
TAGS = re.compile(r"\*\*Tags:\*\*(.*)")
PAGE_LINK = re.compile(r"\.md(?:\?|%3F)page", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(POST_START.search(text))


def unescaped(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text)


def without_footer(body: str) -> str:
    lines = body.split("\n")
    while lines and (lines[-1].strip() in ("", "---") or PAGE_LINK.search(lines[-1])):
        lines.pop()
    return "\n".join(lines)


def read_post(part: str, position: int, topic: str | None) -> Post:
    metadata, _, body = part.partition("</div>")
    metadata = unquote(metadata)  # a proxy may have wrapped the links
    name, profile, link = (pattern.search(metadata) for pattern in (AUTHOR, PROFILE, POST_NUMBER))
    author, number = unescaped(name[1]) if name else None, int(link[1]) if link else position
    text = without_footer(body)
    return Post(
        number,
        text,
        author=author,
        author_url=profile[0] if profile else None,
        url=topic and f"{topic}/{number}",
        automatic=author in BOTS or not text.strip(),
    )


def read(text: str, hints: Hints) -> list[Thread]:
    head, *parts = POST_START.split(text)
    title, tags = TITLE.search(head), TAGS.search(head)
    address = TOPIC.search(unquote(head.partition("**URL:**")[2]))
    url = address[0] if address else hints.thread_url
    posts = [read_post(part, position, url) for position, part in enumerate(parts, 1)]
    names = re.sub(r"\]\([^)]{0,500}\)", "", tags[1]).split(",") if tags else []
    key = key_of(url) if url else digest(head + posts[0].text)
    labels = [name.strip(" [\\") for name in names]
    return [Thread(key, unescaped(title[1]) if title else "", posts, url, labels)]
