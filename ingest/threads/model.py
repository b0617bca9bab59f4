"""The thread that every reader gives."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from ingest.threads.addresses import key_of as key_of
from ingest.threads.addresses import site_of, topic_in
from kb.paste.environment import read_platforms
from kb.scrub import scrub, scrub_together
from kb.terminal import printable

MAX_POST_CHARS = 200_000
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
LINK = re.compile(r"https?://[^\s<>\"`\\]{1,2000}")


@dataclass(frozen=True)
class Post:
    number: int  # 1 is the question
    text: str  # Markdown, without the forum's own quotes of other posts
    id: str | None = None  # the site's id, where the site doesn't number posts
    author: str | None = None
    author_url: str | None = None
    url: str | None = None
    licence: str | None = None
    automatic: bool = False  # a bot's post, a closure notice, or the stub of a hidden post
    accepted: bool = False
    maintainer: bool = False
    votes: int = 0
    reply_to: int | None = None
    answer: bool = False  # offered as an answer, on a site that tells answers from remarks


@dataclass(frozen=True)
class Thread:
    key: str  # the same for every copy or part of one thread
    title: str
    posts: list[Post]
    url: str | None = None
    tags: list[str] = field(default_factory=list)
    expected: int = 0  # how many posts the site says there are
    stamp: str | None = None  # from a listing: changes when the thread does
    platforms: list[str] = field(default_factory=list)  # read before scrubbing hides the paths
    from_chat: bool = False  # a line of the chat's log: it counts in the backlog, with no draft
    unhelpful: str | None = None  # the entry that the chat offered in vain

    @property
    def by_people(self) -> list[Post]:
        return [post for post in self.posts if not post.automatic]

    @property
    def question(self) -> Post | None:
        """None when a file holds only replies."""
        return next((post for post in self.posts if post.number == 1), None)

    @property
    def by_asker(self) -> list[Post]:
        """In a copy that names nobody, any post may be the asker's."""
        question = self.question
        posts = [post for post in self.by_people if question and post.author == question.author]
        return [post for post in posts if not post.answer]


@dataclass(frozen=True)
class Hints:
    """What the user says about files that don't say it themselves."""

    url: str | None = None
    tags: frozenset[str] = frozenset()

    @property
    def site(self) -> str | None:
        return self.url and site_of(self.url)

    @property
    def forum(self) -> str | None:
        """The site, with the folder that a topic's address shows the forum to be in."""
        topic = topic_in(urlsplit(self.url or "").path)
        return f"{self.site}{topic['folder']}" if topic else self.site

    @property
    def thread_url(self) -> str | None:
        """None if only the site is given, which many threads share."""
        parts = urlsplit(self.url or "")
        return self.url if parts.path.strip("/") or parts.query else None


def digest(text: str) -> str:
    """White space is left out, so that a copy saved by another editor is the same text."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:20]


def merge(old: Thread, new: Thread) -> Thread:
    """Join two copies or parts of a thread. Where both have a post, the newer one counts."""
    posts = {post.id or post.number: post for post in (*old.posts, *new.posts)}
    # Some formats have no solved mark, which doesn't take it away.
    marked = new if any(post.accepted for post in new.posts) else old
    accepted = {post.id or post.number for post in marked.posts if post.accepted}
    joined = [replace(post, accepted=name in accepted) for name, post in posts.items()]
    replies = [post for post in joined if post.id]
    joined = [post for post in joined if not post.id]
    joined += [replace(post, number=number) for number, post in enumerate(replies, 2)]
    return replace(
        new,
        title=new.title or old.title,
        url=new.url if new.question and new.url else old.url or new.url,
        tags=new.tags or old.tags,
        posts=sorted(joined, key=lambda post: post.number),
        expected=max(old.expected, new.expected),
        stamp=new.stamp or old.stamp,
        platforms=sorted({*old.platforms, *new.platforms}),
    )


def plain(text: str) -> str:
    text = text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
    return printable(COLOUR_CODE.sub("", text)).strip("\n")


def within_limit(text: str) -> str:
    if len(text) > MAX_POST_CHARS:  # the error is at the start or at the end
        return f"{text[: MAX_POST_CHARS // 2]}\n[…]\n{text[-MAX_POST_CHARS // 2 :]}"
    return text


def clean_line(text: str | None) -> str:
    return " ".join(scrub(plain(text or "")).split())[:300]


def clean_link(url: str | None) -> str | None:
    return url if url and LINK.fullmatch(url) and url.isprintable() and scrub(url) == url else None


def cleaned(thread: Thread) -> Thread:
    """The thread as it may be kept: scrubbed, with one-line names and plain web links."""
    # Together, so that a user name from the question's paths is hidden in the replies too.
    title, *texts = scrub_together(map(plain, [thread.title, *(p.text for p in thread.posts)]))
    posts = [
        replace(
            post,
            text=within_limit(text),
            author=clean_line(post.author) or None,
            licence=clean_line(post.licence) or None,
            url=clean_link(post.url),
            author_url=clean_link(post.author_url),
        )
        for post, text in zip(thread.posts, texts, strict=True)
    ]
    asked = "\n".join([thread.title, *(post.text[:MAX_POST_CHARS] for post in thread.by_asker)])
    return replace(
        thread,
        title=clean_line(title),
        url=clean_link(thread.url),
        tags=[clean_line(tag) for tag in thread.tags],
        posts=posts,
        platforms=sorted({*thread.platforms, *read_platforms(asked)}),
    )
