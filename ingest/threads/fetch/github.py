"""Fetch a GitHub issue, or the issues of a repository."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx

from ingest.threads.fetch import issue_filters
from ingest.threads.fetch.client import Client
from ingest.threads.fetch.listing import Listed, Scope
from ingest.threads.github import Comment, Issue, read_issue, refuse_pull_request
from ingest.threads.model import Thread

MAX_PAGES = 1000


def authorise(request: httpx.Request, token: str) -> None:
    request.headers["Authorization"] = f"Bearer {token}"


def paged(client: Client, first: str) -> Iterator[Any]:
    url: str | None = first
    seen: set[str] = set()
    while url and url not in seen and len(seen) < MAX_PAGES:
        seen.add(url)
        reply = client.get(url, authorise)
        items = reply.json()
        if not isinstance(items, list):
            raise ValueError("the reply is not a list of issues or comments")
        yield from items
        url = reply.next_page


def with_comments(client: Client, url: str, issue: Issue) -> Thread:
    if issue.comments:
        comments = paged(client, f"{url}/comments?per_page=100")
        issue.comments = [Comment.model_validate(comment) for comment in comments]
    return read_issue(issue)


def issue(client: Client, url: str) -> Thread:
    reply = client.get(url, authorise)
    refuse_pull_request(reply.fields)
    found = Issue.model_validate(reply.json())
    return with_comments(client, reply.url, found)  # a transferred issue has a new address


def issues(client: Client, listing: httpx.URL, scope: Scope) -> Iterator[Listed]:
    url = str(listing.copy_with(query=None, fragment=None)).rstrip("/")
    query = issue_filters.parameters(listing, scope.since)
    for item in paged(client, str(httpx.URL(url, params=query))):
        found = Issue.model_validate(item)
        if not found.is_pull_request:
            fetch = partial(with_comments, client, f"{url}/{found.number}", found)
            yield Listed(read_issue(found).key, f"{found.updated_at} {found.comments}", fetch)
