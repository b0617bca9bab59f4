"""Replies of the Stack Exchange API: questions, answers, or questions with their answers."""

import html
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from ingest.threads import markup
from ingest.threads.addresses import key_of, site_of
from ingest.threads.model import Hints, Post, Thread

LICENCES = (("2018-05-02", "4.0"), ("2011-04-08", "3.0"), ("", "2.5"))


def licence_on(date: str | None) -> str:
    """For a post that doesn't state it: the licence goes by the date of the last revision."""
    version = next(version for since, version in LICENCES if (date or "") >= since)
    return f"CC BY-SA {version}" if date else "CC BY-SA"


class Owner(BaseModel):
    display_name: str = ""
    link: str | None = None
    user_type: str | None = None


class Item(BaseModel):
    question_id: int
    answer_id: int | None = None
    title: str = ""
    link: str | None = None
    tags: list[str] = []
    body: str | None = None
    body_markdown: str | None = None
    owner: Owner = Owner()
    score: int = 0
    is_accepted: bool = False
    answer_count: int = 0
    answers: list["Item"] = []
    content_license: str | None = None
    creation_date: datetime | None = None
    last_edit_date: datetime | None = None

    def post(self, number: int, site: str | None) -> Post:
        if self.body is None and self.body_markdown is None:
            raise ValueError("its posts have no body: ask the API with filter=withbody")
        revised = self.last_edit_date or self.creation_date
        path = f"a/{self.answer_id}" if self.answer_id else f"q/{self.question_id}"
        return Post(
            number,
            html.unescape(self.body_markdown or "")
            or markup.markdown(markup.parse(self.body or "")),
            id=str(self.answer_id) if self.answer_id else None,
            author=html.unescape(self.owner.display_name) or None,
            author_url=self.owner.link,
            url=site and f"{site}/{path}",
            licence=self.content_license
            or licence_on(revised.astimezone(UTC).isoformat() if revised else None),
            accepted=self.is_accepted,
            votes=self.score,
            answer=bool(self.answer_id),
        )


class Reply(BaseModel):
    items: list[Item]
    has_more: bool = False


def read_items(items: list[Item], site: str | None) -> list[Thread]:
    by_question: dict[int, list[Item]] = {}
    for item in items:
        by_question.setdefault(item.question_id, []).extend([item, *item.answers])
    links = (link for item in items for link in (item.link, item.owner.link) if link)
    site = next(map(site_of, links), site)  # an answer names its site only in its owner's link
    threads = []
    for question_id, parts in by_question.items():
        question = next((item for item in parts if not item.answer_id), None)
        answers = [item for item in parts if item.answer_id]
        posts = [question.post(1, site)] if question else []
        posts += [answer.post(number, site) for number, answer in enumerate(answers, 2)]
        about = question or Item(question_id=question_id)
        url = about.link or (site and f"{site}/q/{question_id}")
        key, title = key_of(url) if url else f"question {question_id}", html.unescape(about.title)
        threads.append(Thread(key, title, posts, url, about.tags, 1 + about.answer_count))
    return threads


def read(data: Any, hints: Hints) -> list[Thread]:
    return read_items(Reply.model_validate(data).items, hints.site)
