"""Tell from an address which kind of site it is on, and fetch its threads."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

import httpx

from ingest.threads.addresses import QUESTION_PATH, site_of, topic_in
from ingest.threads.detect import blame, read_content
from ingest.threads.fetch import discourse, github, stackexchange
from ingest.threads.fetch.client import Client
from ingest.threads.fetch.listing import Fetched, Scope, fetch_listed
from ingest.threads.fetch.web import logins_in, parse_address, without_login
from ingest.threads.model import Hints
from kb.files import decode

RAW_POST = re.compile(r"(?P<folder>.*?)/raw/(?P<id>\d+)/\d+/?")
TOPIC_LIST = re.compile(
    r"(?P<folder>.*?)/(?:c/[^.]+|tag/.+|tags/(?:c|intersection)/.+|latest|top|hot)(?:\.json)?/?"
)
ISSUES = re.compile(r"(.*/repos/[^/]+/[^/]+/issues)(/\d+)?/?")
REPOSITORY_PAGE = re.compile(
    r"(?P<repository>/[^/]+/[^/]+)(?:/issues(?P<number>/\d+)?|/labels/(?P<label>.+?))?/?"
)
QUESTIONS = re.compile(r"(/2\.\d/questions/[\d;]+)(?:/answers)?/?")
ANSWERS = re.compile(r"(/2\.\d)/answers/([\d;]+)/?")
ANSWER_PAGE = re.compile(r"/a/(\d+)(?:/|$)")
STACK_EXCHANGE = re.compile(
    r"(.+\.)?((stackoverflow|stackexchange|superuser|serverfault|askubuntu)\.com|mathoverflow\.net)"
)
NOT_FETCHED = {
    "pull requests": re.compile(r".+/pulls?(?:/\d+(?:/[a-z]+)?)?/?"),
    "discussions": re.compile(r".+/discussions(?:/\d+|/categories/[^/]+)?/?"),
}


def api_address(url: httpx.URL) -> httpx.URL:
    """The API's address for a page of GitHub or Stack Exchange; any other address as it is."""
    host = url.host.removeprefix("www.")
    if host == "github.com" and (page := REPOSITORY_PAGE.fullmatch(url.path)):
        path = f"/repos{page['repository']}/issues{page['number'] or ''}"
        url = url.copy_add_param("labels", page["label"]) if page["label"] else url
        return url.copy_with(scheme="https", host="api.github.com", path=path, fragment=None)
    for kind, pattern in (("questions", QUESTION_PATH), ("answers", ANSWER_PAGE)):
        if STACK_EXCHANGE.fullmatch(host) and (post := pattern.match(url.path)):
            return httpx.URL(f"https://api.stackexchange.com/2.3/{kind}/{post[1]}?site={host}")
    return url


def from_api(url: httpx.URL, client: Client, scope: Scope) -> Fetched | None:
    site, name = site_of(str(url)), url.params.get("site", "stackoverflow")
    if found := ISSUES.fullmatch(url.path):
        if found[2]:
            return iter([github.issue(client, site + found[1] + found[2])])
        return fetch_listed(github.issues(client, url, scope), scope)
    if found := QUESTIONS.fullmatch(url.path):
        return iter(stackexchange.questions(client, site + found[1], name))
    if found := ANSWERS.fullmatch(url.path):
        return iter(stackexchange.answered(client, site + found[1], found[2], name))
    return None


def from_forum(url: httpx.URL, client: Client, scope: Scope) -> Fetched | None:
    """Other sites have paths like Discourse's, so only the reply shows that it is a forum."""
    site = site_of(str(url))
    found = topic_in(url.path) or RAW_POST.fullmatch(url.path)
    if found and (topic := discourse.topic_if_any(client, site + found["folder"], found["id"])):
        return iter([topic])
    found = TOPIC_LIST.fullmatch(url.path)
    if found and (topics := discourse.topics_if_any(client, site + found["folder"], url, scope)):
        return fetch_listed(topics, scope)
    return None


def from_file(url: httpx.URL, client: Client, hints: Hints) -> Fetched:
    for kind, pattern in NOT_FETCHED.items():
        if pattern.fullmatch(url.path):
            raise ValueError(
                f"{kind} are not fetched: copy the thread's text into a file, "
                "and give this address with --url"
            )
    text = decode(client.get(str(url)).body, str(url))
    return read_content(text, PurePosixPath(url.path).suffix.lower(), replace(hints, url=str(url)))


def fetch(address: str, client: Client, scope: Scope, hints: Hints) -> Fetched:
    url = parse_address(address)
    client.logins.update(logins_in(url))
    url = url.copy_with(userinfo=b"")
    with blame(without_login(address)):
        yield from (
            from_api(api_address(url), client, scope)
            or from_forum(url, client, scope)
            or from_file(url, client, hints)
        )
