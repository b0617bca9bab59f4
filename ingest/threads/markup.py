"""Turn the HTML of posts into Markdown."""

import re
import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

NOT_THE_AUTHORS = (
    "aside.quote, aside.onebox, pre.onebox, div.lightbox-wrapper, img, svg, button, script, style"
)
CONVERTER = MarkdownConverter(heading_style="atx", escape_asterisks=False, escape_underscores=False)


def parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "lxml")


def markdown(body: Tag | None) -> str:
    if body is None:
        return ""
    for noise in body.select(NOT_THE_AUTHORS):
        noise.extract()
    for link in body.select("a.mention, a.anchor"):
        link.unwrap()
    try:
        text = CONVERTER.convert_soup(body)
    except RecursionError:  # one post with hundreds of unclosed tags must not end a whole dump
        text = body.get_text()
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def text_of(root: Tag, selector: str) -> str | None:
    found = root.select_one(selector)
    return " ".join(found.get_text().split()) or None if found else None


def attribute(root: Tag, selector: str, name: str) -> str | None:
    found = root.select_one(f"{selector}[{name}]")
    return str(found[name]) if found else None


def number_in(text: object) -> int | None:
    found = re.search(r"-?\d{1,12}", str(text or ""))
    return int(found[0]) if found else None


def address(page: Tag) -> str | None:
    canonical = attribute(page, "link[rel=canonical]", "href")
    return canonical or attribute(page, "meta[property='og:url']", "content")
