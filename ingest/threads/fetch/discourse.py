"""Fetch a Discourse topic, or the topics of a category."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count, pairwise
from typing import Any

import httpx
from pydantic import BaseModel

from ingest.threads.addresses import key_of
from ingest.threads.discourse import Topic, read_topic
from ingest.threads.fetch.client import Client, NotFound
from ingest.threads.fetch.listing import Listed, Scope
from ingest.threads.model import Thread

CHUNK = 20
RANKED_LIST = re.compile(r"/(?:top|hot|votes)(?:/[a-z]+)?\.json$")


class ListedTopic(BaseModel):
    id: int
    pinned: bool = False
    posts_count: int = 0
    has_accepted_answer: bool = False
    created_at: str | None = None
    last_posted_at: str | None = None
    bumped_at: str | None = None

    @property
    def active(self) -> str:
        return self.bumped_at or self.last_posted_at or self.created_at or ""


class TopicList(BaseModel):
    topics: list[ListedTopic]
    more_topics_url: str | None = None


class Listing(BaseModel):
    topic_list: TopicList


def authorise(request: httpx.Request, token: str) -> None:
    request.headers["User-Api-Key"] = token


def forum_reply(client: Client, url: str, key: str) -> dict[str, Any] | None:
    """None if what is at this address is not Discourse's."""
    try:
        fields = client.get(url, authorise).fields
    except NotFound:
        return None
    return fields if key in fields else None


def topic_if_any(client: Client, site: str, topic_id: str) -> Thread | None:
    first = forum_reply(client, f"{site}/t/{topic_id}.json?include_raw=true", "post_stream")
    return completed(client, site, Topic.model_validate(first)) if first else None


def topic(client: Client, site: str, topic_id: int) -> Thread:
    first = client.get(f"{site}/t/{topic_id}.json?include_raw=true", authorise).json()
    return completed(client, site, Topic.model_validate(first))


def completed(client: Client, site: str, whole: Topic) -> Thread:
    stream = whole.post_stream
    have = {post.id for post in stream.posts}
    # Go by `stream`: a page past the end is a redirect to the last one, never a 404.
    missing = [post_id for post_id in stream.stream if post_id not in have]
    for start in range(0, len(missing), CHUNK):
        ids = "&".join(f"post_ids[]={post_id}" for post_id in missing[start : start + CHUNK])
        reply = client.get(f"{site}/t/{whole.id}/posts.json?{ids}&include_raw=true", authorise)
        stream.posts += Topic.model_validate(reply.json()).post_stream.posts
    by_number = {post.post_number: post for post in stream.posts}
    stream.posts = [by_number[number] for number in sorted(by_number)]
    return read_topic(whole, site)


def topics_if_any(
    client: Client, site: str, listing: httpx.URL, scope: Scope
) -> Iterator[Listed] | None:
    url = listing.copy_with(path=f"{listing.path.rstrip('/').removesuffix('.json')}.json")
    first = forum_reply(client, str(url), "topic_list")
    return topics(client, site, url, first, scope) if first else None


def pages(client: Client, url: httpx.URL, first: dict[str, Any]) -> Iterator[list[ListedTopic]]:
    """From the page that the address names, each without the topics already seen."""
    reply, seen = first, set[int]()
    for next_page in count(int(url.params.get("page") or 0) + 1):
        listed = Listing.model_validate(reply).topic_list
        new = [item for item in listed.topics if item.id not in seen]
        seen.update(item.id for item in new)
        yield new
        if not new or not listed.more_topics_url:
            return
        reply = client.get(str(url.copy_set_param("page", next_page)), authorise).json()


def asks_for_another_order(url: httpx.URL) -> bool:
    by_activity = url.params.get("order", "") in ("", "default", "activity")
    ascending = url.params.get("ascending") == "true"
    return ascending or not by_activity or bool(RANKED_LIST.search(url.path))


def topics(
    client: Client, site: str, url: httpx.URL, first: dict[str, Any], scope: Scope
) -> Iterator[Listed]:
    """An old topic ends the list only if the list has the newest activity first."""
    since, newest_first = str(scope.since or ""), not asks_for_another_order(url)
    dates: list[str] = []
    for page in pages(client, url, first):
        for item in (item for item in page if item.active >= since):
            stamp = f"{item.active} {item.posts_count} {item.has_accepted_answer}"
            yield Listed(
                key_of(f"{site}/t/{item.id}"), stamp, partial(topic, client, site, item.id)
            )
        # A category can have an order of its own. Pinned topics come first whatever their date.
        dates = dates[-1:] + [item.active for item in page if not item.pinned]
        newest_first &= all(above >= below for above, below in pairwise(dates))
        if newest_first and dates and dates[-1] < since:
            return
