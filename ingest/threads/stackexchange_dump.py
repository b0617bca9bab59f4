"""`Posts.xml` from a Stack Exchange data dump, streamed.

An answer can lie anywhere in the file, so there are two passes: one for the questions with the
wanted tags, one for their answers. Both go to a temporary database on disk.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from ingest.threads import markup
from ingest.threads.addresses import key_of
from ingest.threads.dump_rows import Row, Rows
from ingest.threads.model import Hints, Post, Thread
from ingest.threads.stackexchange import licence_on

QUESTION, ANSWER = "1", "2"


def recognises(start: str) -> bool:
    declared = start.lstrip().startswith("<?xml") and "<html" not in start.lower()
    return declared or bool(re.match(r"\s*<(posts\b|!DOCTYPE\s+posts)", start))


def tags_of(row: Row) -> list[str]:
    return re.findall(r"[^<>|]+", row.get("Tags", ""))


def read_post(row: Row, number: int, question: Row, site: str | None) -> Post:
    is_answer, user = row is not question, row.get("OwnerUserId")
    revised = row.get("LastEditDate") or row.get("CreationDate")
    return Post(
        number,
        markup.markdown(markup.parse(row.get("Body", ""))),
        id=row["Id"] if is_answer else None,
        author=row.get("OwnerDisplayName") or (user and f"user {user}"),
        author_url=site and user and f"{site}/users/{user}",
        url=site and f"{site}/{'a' if is_answer else 'q'}/{row['Id']}",
        licence=row.get("ContentLicense") or licence_on(revised),
        accepted=row["Id"] == question.get("AcceptedAnswerId"),
        votes=markup.number_in(row.get("Score")) or 0,
        answer=is_answer,
    )


def read_thread(question: Row, answers: list[Row], site: str | None) -> Thread:
    posts = [read_post(row, n, question, site) for n, row in enumerate([question, *answers], 1)]
    url = posts[0].url
    key = key_of(url) if url else f"question {question['Id']} {question.get('CreationDate')}"
    return Thread(key, question.get("Title", ""), posts, url, tags_of(question))


def read(path: Path, hints: Hints) -> Iterator[Thread]:
    wanted: set[str] = set()
    first_pass = Rows(path)
    with closing(sqlite3.connect("")) as spool:  # no name: a file that goes when it is closed
        spool.execute("CREATE TABLE posts (question INTEGER, row TEXT)")
        add = "INSERT INTO posts VALUES (?, ?)"
        for row in first_pass:
            is_question = row.get("PostTypeId") == QUESTION and "Id" in row
            if is_question and (not hints.tags or hints.tags.intersection(tags_of(row))):
                wanted.add(row["Id"])
                spool.execute(add, (row["Id"], json.dumps(row)))
        for row in Rows(path) if wanted else ():
            if row.get("PostTypeId") == ANSWER and "Id" in row and row.get("ParentId") in wanted:
                spool.execute(add, (row["ParentId"], json.dumps(row)))
        spool.execute("CREATE INDEX by_question ON posts (question)")
        in_order = spool.execute("SELECT question, row FROM posts ORDER BY question, rowid")
        for _, group in groupby(in_order, key=lambda stored: stored[0]):
            question, *answers = (json.loads(row) for _, row in group)
            yield read_thread(question, answers, hints.site)
    if first_pass.damage:
        raise ValueError(first_pass.damage)
