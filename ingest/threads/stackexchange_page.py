"""A saved page of a Stack Exchange question."""

from urllib.parse import urljoin

from bs4 import Tag

from ingest.threads.addresses import key_of
from ingest.threads.markup import address, attribute, markdown, number_in, text_of
from ingest.threads.model import Hints, Post, Thread, digest
from ingest.threads.stackexchange import licence_on

BODY = ".js-post-body, .post-text"


def recognises(page: Tag) -> bool:
    return bool(page.select_one("#question[data-questionid]"))


def read_post(node: Tag, number: int, url: str | None) -> Post:
    answer_id = number_in(node.get("data-answerid"))
    # An editor's signature comes before the author's.
    signature = (node.select(".post-signature") or [node])[-1]
    profile = attribute(signature, ".user-details > a", "href")
    stated = attribute(node, ".js-share-link", "data-se-share-sheet-license-name")
    dates = [str(time["title"]) for time in node.select(".post-signature .relativetime[title]")]
    return Post(
        number,
        markdown(node.select_one(BODY)),
        id=str(answer_id) if answer_id else None,
        author=text_of(signature, ".user-details > a") or text_of(signature, "[itemprop=name]"),
        author_url=url and profile and urljoin(url, profile),
        url=url and (urljoin(url, f"/a/{answer_id}") if answer_id else url),
        licence=stated or licence_on(max(dates, default=None)),
        accepted="accepted-answer" in node.get_attribute_list("class"),
        votes=number_in(text_of(node, ".js-vote-count, .vote-count-post")) or 0,
        answer=number > 1,
    )


def read(page: Tag, hints: Hints) -> list[Thread]:
    url = address(page) or hints.thread_url
    nodes = page.select("#question[data-questionid], div.answer[data-answerid]")
    posts = [read_post(node, number, url) for number, node in enumerate(nodes, 1)]
    title = text_of(page, "#question-header h1") or ""
    tags = list(dict.fromkeys(tag.get_text() for tag in nodes[0].select("a.post-tag")))
    answers = number_in(attribute(page, "h2", "data-answercount")) or 0
    key = key_of(url) if url else digest(f"{nodes[0].get('data-questionid')} {title}")
    return [Thread(key, title, posts, url, tags, 1 + answers)]
