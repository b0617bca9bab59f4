"""A saved Discourse page, in the view for crawlers or for browsers."""

from bs4 import Tag

from ingest.threads.addresses import key_of, site_of
from ingest.threads.discourse import BOTS
from ingest.threads.markup import address, attribute, markdown, number_in, text_of
from ingest.threads.model import Hints, Post, Thread, digest

POSTS = "div.crawler-post[id^=post_], .topic-post"


def recognises(page: Tag) -> bool:
    return bool(page.select_one(POSTS))


def read_post(node: Tag, position: int, url: str | None, accepted: int | None) -> Post:
    anchor = node.get("id") or attribute(node, "article[id^=post_]", "id")
    number = number_in(anchor) or position
    author = attribute(node, ".names a", "data-user-card")
    author = author or text_of(node, ".creator [itemprop=name]") or text_of(node, ".creator")
    quoted = number_in(attribute(node, "aside.quote", "data-post"))
    text = markdown(node.select_one("div.post[itemprop=text], .cooked"))
    return Post(
        number,
        text,
        author=author,
        author_url=url and author and f"{site_of(url)}/u/{author}",
        url=url and f"{url}/{number}",
        automatic=author in BOTS or not text,
        accepted=number == accepted or node.get("itemprop") == "acceptedAnswer",
        maintainer=bool(node.select_one(".names .staff, .names .moderator")),
        votes=number_in(text_of(node, ".post-likes, .like-count")) or 0,
        reply_to=quoted,
    )


def read(page: Tag, hints: Hints) -> list[Thread]:
    url = (address(page) or hints.thread_url or "").partition("?")[0] or None
    accepted = number_in(attribute(page, "aside.accepted-answer", "data-post"))
    posts = [read_post(node, n, url, accepted) for n, node in enumerate(page.select(POSTS), 1)]
    title = attribute(page, "meta[property='og:title']", "content")
    title = title or text_of(page, "#topic-title h1") or text_of(page, "title") or ""
    return [Thread(key_of(url) if url else digest(title + posts[0].text), title, posts, url)]
