"""Fetch Stack Exchange questions with their answers."""

from collections.abc import Iterator

import httpx

from ingest.threads.fetch.client import Client, seconds
from ingest.threads.model import Thread
from ingest.threads.stackexchange import Item, Reply, read_items

MAX_PAGES = 25  # more need a key
BACKOFF_MARGIN = 2  # waiting exactly as long as asked has been refused


def authorise(request: httpx.Request, token: str) -> None:
    request.url = request.url.copy_set_param("key", token)


def paged(client: Client, url: str, site: str) -> Iterator[Item]:
    for page in range(1, MAX_PAGES + 1):
        query = {"site": site, "filter": "withbody", "pagesize": "100", "page": str(page)}
        reply = client.get(str(httpx.URL(url, params=query)), authorise)
        if backoff := seconds(reply.fields.get("backoff")):  # it can come with a success
            client.hold_off(url, backoff + BACKOFF_MARGIN)
        content = Reply.model_validate(reply.json())
        yield from content.items
        if not content.has_more:
            return


def questions(client: Client, url: str, site: str) -> list[Thread]:
    items = list(paged(client, url, site))
    if not items:
        raise ValueError(f"{site} has no such question")
    if any(item.answer_count for item in items):
        items += paged(client, f"{url}/answers", site)
    return read_items(items, None)


def answered(client: Client, api: str, answer_ids: str, site: str) -> list[Thread]:
    """The whole threads that these answers are in."""
    answers = paged(client, f"{api}/answers/{answer_ids}", site)
    ids = ";".join(dict.fromkeys(str(answer.question_id) for answer in answers))
    if not ids:
        raise ValueError(f"{site} has no such answer")
    return questions(client, f"{api}/questions/{ids}", site)
