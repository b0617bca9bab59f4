"""Discourse's topic JSON: `/t/ID.json`, and the later chunks from `/t/ID/posts.json`."""

import re
from typing import Any

from pydantic import BaseModel

from ingest.threads import markup
from ingest.threads.addresses import key_of
from ingest.threads.model import Hints, Post, Thread

REGULAR_POST = 1
LIKE = 2
BOTS = ("system", "discobot")
QUOTE_TAG = re.compile(r"\[quote(?:=[^\]\n]{0,200})?\]|\[/quote\]", re.IGNORECASE)
QUOTED_POST = re.compile(r"\[quote=[^\]\n]{0,100}post: ?(\d{1,9})|data-post=\"(\d{1,9})\"")
AVATAR_HOST = re.compile(r"/user_avatar/([\w-]+(?:\.[\w-]+)+)/")


class Action(BaseModel):
    id: int
    count: int | None = 0


class Accepted(BaseModel):
    post_number: int


class TopicPost(BaseModel):
    id: int | None = None
    post_number: int
    post_type: int = REGULAR_POST
    username: str | None = None
    avatar_template: str | None = None
    topic_slug: str | None = None
    cooked: str | None = None
    raw: str | None = None
    reply_to_post_number: int | None = None
    hidden: bool | None = None
    user_deleted: bool | None = None
    staff: bool | None = None
    moderator: bool | None = None
    accepted_answer: bool | None = None
    actions_summary: list[Action] | None = None


class PostStream(BaseModel):
    posts: list[TopicPost]
    stream: list[int] = []


class Topic(BaseModel):
    id: int
    post_stream: PostStream
    title: str = ""
    slug: str | None = None
    tags: list[str | dict[str, Any]] | None = None
    accepted_answer: Accepted | None = None
    accepted_answers: list[Accepted] | None = None


def without_quotes(raw: str) -> str:
    """Drop `[quote]` blocks, which nest."""
    kept, depth, start = [], 0, 0
    for tag in QUOTE_TAG.finditer(raw):
        if not depth:
            kept.append(raw[start : tag.start()])
        depth = max(depth - 1, 0) if tag[0][1] == "/" else depth + 1
        start = tag.end()
    return "".join([*kept, raw[start:]])


def quoted_post(text: str) -> int | None:
    found = QUOTED_POST.search(text)
    return int(found[1] or found[2]) if found else None


def site_in(posts: list[TopicPost]) -> str | None:
    """The JSON names its forum only in the paths of uploaded avatars."""
    hosts = (AVATAR_HOST.search(post.avatar_template or "") for post in posts)
    return next((f"https://{host[1]}" for host in hosts if host), None)


def read_post(post: TopicPost, accepted: set[int], site: str | None, url: str | None) -> Post:
    cooked = post.cooked or ""
    gone = post.hidden or post.user_deleted
    return Post(
        post.post_number,
        # `raw` is better: cooking curls quotes and drops the indents of unfenced code.
        without_quotes(post.raw) if post.raw else markup.markdown(markup.parse(cooked)),
        author=post.username,
        author_url=site and post.username and f"{site}/u/{post.username}",
        url=url and f"{url}/{post.post_number}",
        automatic=bool(post.post_type != REGULAR_POST or gone or post.username in BOTS),
        accepted=bool(post.accepted_answer) or post.post_number in accepted,
        maintainer=bool(post.staff or post.moderator),
        votes=sum(action.count or 0 for action in post.actions_summary or [] if action.id == LIKE),
        reply_to=post.reply_to_post_number or quoted_post(post.raw or cooked),
    )


def read_topic(topic: Topic, site: str | None) -> Thread:
    posts = topic.post_stream.posts
    site = site or site_in(posts)
    slug = topic.slug or next((post.topic_slug for post in posts if post.topic_slug), "topic")
    url = site and f"{site}/t/{slug}/{topic.id}"
    marks = [topic.accepted_answer, *(topic.accepted_answers or [])]
    accepted = {mark.post_number for mark in marks if mark}
    return Thread(
        key_of(url) if url else f"topic {topic.id} {slug}",
        topic.title,
        [read_post(post, accepted, site, url) for post in posts],
        url,
        tags=[tag if isinstance(tag, str) else str(tag.get("name")) for tag in topic.tags or []],
        expected=len(topic.post_stream.stream),
    )


def read(data: Any, hints: Hints) -> list[Thread]:
    return [read_topic(Topic.model_validate(data), hints.forum)]
