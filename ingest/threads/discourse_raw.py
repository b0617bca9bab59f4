"""Discourse's `/raw/ID` view: Markdown posts under `USER | DATE | #N` lines."""

import re
from urllib.parse import urlsplit

from ingest.threads.addresses import key_of, topic_in
from ingest.threads.discourse import BOTS, quoted_post, without_quotes
from ingest.threads.model import Hints, Post, Thread, digest

HEADER = r"(\S{1,60}) \| \d{4}-\d\d-\d\d [\d:]{8} UTC \| #(\d{1,9})[ \t]*$"
RULE = "-" * 25
# A header counts only after the rule, as a post may quote one.
BOUNDARY = re.compile(rf"(?:\A\s*|^{RULE}\s*\n){HEADER}", re.MULTILINE)


def recognises(text: str) -> bool:
    return bool(BOUNDARY.match(text))


def read(text: str, hints: Hints) -> list[Thread]:
    parts = BOUNDARY.split(text.rstrip().removesuffix(RULE))[1:]
    url = hints.thread_url  # the topic's, or that of a paste which holds a copy
    key = key_of(url) if url else digest("".join(parts[:3]))
    found = topic_in(urlsplit(url or "").path)
    topic = f"{hints.forum}/t/{found['id']}" if found else None
    posts = [
        Post(
            int(number),
            without_quotes(body),
            author=author,
            url=f"{topic}/{number}" if topic else url,
            automatic=author in BOTS or not body.strip(),
            reply_to=quoted_post(body),
        )
        for author, number, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    return [Thread(key, "", posts, topic or url)]
