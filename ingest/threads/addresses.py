"""Which addresses name the same thread."""

import hashlib
import re
from urllib.parse import urlsplit

# A forum may live in a folder. After the id may come a post's number, or a view such as /print.
TOPIC_PATH = re.compile(
    r"(?P<folder>.*?)/t/(?:(?!\d+(?:[/.]|$))[^/]+/)?(?P<id>\d+)"
    r"(?:/(?:\d+|last|print|summary|posts))?(?:\.json|\.md)?/?"
)
RAW_TOPIC_PATH = re.compile(r"(?P<folder>.*?)/raw/(?P<id>\d+)/?")
QUESTION_PATH = re.compile(r"/q(?:uestions)?/(\d+)(?:/|$)")
ISSUE_PATH = re.compile(r"/[^/]+/[^/]+/issues/\d+/?")


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")


def topic_in(path: str) -> re.Match[str] | None:
    return TOPIC_PATH.fullmatch(path) or RAW_TOPIC_PATH.fullmatch(path)


def key_of(url: str) -> str:
    """One key for the many addresses of a topic, an issue or a question, and for no other."""
    host, parts = host_of(url), urlsplit(url)
    if topic := topic_in(parts.path):
        return f"{host}{topic['folder']}/t/{topic['id']}"
    if question := QUESTION_PATH.match(parts.path):
        return f"{host}/q/{question[1]}"
    page = host + parts.path.rstrip("/")
    if ISSUE_PATH.fullmatch(parts.path):
        return page.lower()
    if page == page.lower() and not parts.query:
        return page
    # Elsewhere, case and query tell pastes apart. Keys are stored, and either may hold a token.
    exact = hashlib.sha256(f"{page}?{parts.query}".encode(errors="replace")).hexdigest()
    return f"{host}/{exact[:20]}"


def former_key_of(url: str) -> str:
    """Where version 0.1.0 filed the thread. Different threads could share this key."""
    path = urlsplit(url).path
    if topic := re.search(r"/(?:t|raw)/(?:(?!\d+(?:[/.]|$))[^/]+/)?(\d+)", path):
        return f"{host_of(url)}/t/{topic[1]}"
    return f"{host_of(url)}{path.rstrip('/')}".lower()
