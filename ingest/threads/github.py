"""GitHub issues and their comments, from the REST API or from `gh issue view --json`."""

import re
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from ingest.threads.addresses import key_of
from ingest.threads.model import Hints, Post, Thread, digest

MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
APPROVING = ("+1", "hooray", "heart", "rocket", "THUMBS_UP", "HOORAY", "HEART", "ROCKET")
BOT_ENDINGS = ("[bot]", "-bot", "github-actions", "pytorchmergebot", "pytorchbot")
PULL_REQUEST_URL = re.compile(r"/pulls?/\d+/?$")  # GitHub's and Gitea's


class User(BaseModel):
    login: str = ""
    html_url: str | None = None
    type: str | None = None
    is_bot: bool = False

    @property
    def automatic(self) -> bool:
        # In comments, gh gives only the login, and without its [bot].
        by_name = self.login.endswith(BOT_ENDINGS) or self.login == "stale"
        return self.is_bot or self.type == "Bot" or by_name


class Reactors(BaseModel):
    total: int = Field(0, alias="totalCount")


class ReactionGroup(BaseModel):
    content: str
    users: Reactors


class Comment(BaseModel):
    body: str | None = None
    url: str | None = Field(None, validation_alias=AliasChoices("html_url", "url"))
    user: User | None = Field(None, validation_alias=AliasChoices("user", "author"))
    association: str | None = Field(
        None, validation_alias=AliasChoices("author_association", "authorAssociation")
    )
    reactions: dict[str, int | str] | None = None
    groups: list[ReactionGroup] | None = Field(None, alias="reactionGroups")
    minimized: bool = Field(False, alias="isMinimized")

    def post(self, number: int) -> Post:
        user = self.user or User()
        counts = {group.content: group.users.total for group in self.groups or []}
        reactions = {**counts, **(self.reactions or {})}
        return Post(
            number,
            self.body or "",
            id=None if number == 1 else (self.url or "").partition("#")[2] or str(number),
            author=user.login or None,
            author_url=user.html_url,
            url=self.url,
            automatic=user.automatic or self.minimized,
            maintainer=self.association in MAINTAINERS,
            votes=sum(int(reactions.get(name, 0)) for name in APPROVING),
        )


class Issue(Comment):
    title: str
    number: int | None = None
    labels: list[str | dict[str, Any]] | None = None
    comments: list[Comment] | int = 0
    updated_at: str | None = None
    pull_request: Any = None

    @property
    def is_pull_request(self) -> bool:
        # GitHub leaves the key out of an issue, and Gitea sets it to null.
        return self.pull_request is not None or bool(PULL_REQUEST_URL.search(self.url or ""))


def recognises(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    is_issue = "title" in item and bool({"number", "body", "comments"} & item.keys())
    return is_issue or ("issue_url" in item and "html_url" in item)


def refuse_pull_request(item: Any) -> None:
    """For an item that was asked for by itself. Among others, it is merely left out."""
    if recognises(item) and "title" in item and Issue.model_validate(item).is_pull_request:
        raise ValueError("it is a pull request, not an issue")


def read_issue(issue: Issue) -> Thread:
    comments = issue.comments if isinstance(issue.comments, list) else []
    labels = issue.labels or []
    return Thread(
        key_of(issue.url) if issue.url else digest(f"{issue.number} {issue.title}"),
        issue.title,
        [comment.post(number) for number, comment in enumerate([issue, *comments], 1)],
        issue.url,
        tags=[label if isinstance(label, str) else str(label.get("name")) for label in labels],
        expected=1 + (issue.comments if isinstance(issue.comments, int) else len(comments)),
    )


def read(data: Any, hints: Hints) -> list[Thread]:
    """One issue, a list of them, or a list of comments. Pull requests are left out."""
    threads: list[Thread] = []
    replies: dict[str, list[Post]] = {}
    for item in data if isinstance(data, list) else [data]:
        if isinstance(item, dict) and "title" in item:
            issue = Issue.model_validate(item)
            threads += [] if issue.is_pull_request else [read_issue(issue)]
        else:
            comment = Comment.model_validate(item)
            posts = replies.setdefault((comment.url or "").partition("#")[0], [])
            posts.append(comment.post(len(posts) + 2))
    parts = [(url, posts) for url, posts in replies.items() if not PULL_REQUEST_URL.search(url)]
    return threads + [Thread(key_of(url), "", posts, url) for url, posts in parts]
