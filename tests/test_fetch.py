"""Fetching, against servers on loopback that replay the services' documented replies."""

import gzip
import json
import threading
import time
from email.utils import formatdate
from functools import partial

import httpx
import ingesting as made
import pytest
from ingesting import Reply, ingest, serving, workplace  # noqa: F401

from ingest.drafts import gather
from ingest.threads.fetch import client as client_module
from ingest.threads.fetch import github
from ingest.threads.fetch.client import ATTEMPTS, Client
from ingest.threads.fetch.route import api_address
from kb.errors import InputError

ISSUES = "/repos/org/repo/issues"


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False) as http:
        yield http


@pytest.fixture(autouse=True)
def waits(monkeypatch, http):
    """What the client would have slept."""
    waits = []
    monkeypatch.setattr(client_module, "PAUSE", 0)
    monkeypatch.setattr(gather, "Client", partial(Client, sleep=waits.append, http=http))
    return waits


def test_a_long_topic_is_fetched_by_its_stream(site):
    posts = [made.POSTS_HTML[0], *[("other", "<p>Me too</p>")] * 43, made.POSTS_HTML[1]]
    whole = made.topic(posts, accepted_answer={"post_number": 45})
    every = whole["post_stream"]["posts"]

    def chunk(query):
        asked = [post for post in every if str(post["id"]) in query["post_ids[]"][:20]]
        return Reply({"id": 42, "post_stream": {"posts": asked}})

    first = {**whole, "post_stream": {**whole["post_stream"], "posts": every[:20]}}
    site.routes = {"/t/42.json": [Reply(first)], "/t/42/posts.json": chunk}
    [row] = ingest(f"{site.url}/t/widget/42/7?u=me").rows
    assert (row["posts"], row["fix_post"], row["url"]) == (45, 45, f"{site.url}/t/widget/42")
    assert len(site.requests) == 3


@pytest.fixture
def category(site):
    """Topic N was last active on the Nth of January. The oldest is pinned."""

    def listing(query):
        page = int(query.get("page", [0])[0])
        days = [[1, 9, 8], [7, 6], [5]][page]
        topics = [{"id": n, "pinned": n == 1, "bumped_at": f"2024-01-0{n}T10:00:00Z"} for n in days]
        more = {"more_topics_url": f"/c/help/5?page={page + 1}"} if page < 2 else {}
        return Reply({"topic_list": {"topics": topics, **more}})

    site.routes = {f"/t/{n}.json": [Reply(made.topic(topic_id=n))] for n in range(10)}
    site.routes["/c/help/5.json"] = listing
    return f"{site.url}/c/help/5"


def ids(done):
    return "".join(row["url"][-1] for row in done.rows)


def test_a_category_with_limit_and_since(site, category):
    assert ids(ingest(category, "--since", "2024-01-07")) == "987"
    assert site.paths().count("/c/help/5.json") == 2
    assert ids(ingest(category, "--limit", 2)) == "19"
    assert ids(ingest(category)) == "198765"


def test_a_missing_topic_is_named_and_the_rest_go_on(site, category):
    del site.routes["/t/8.json"]
    site.routes["/t/7.json"] = [Reply("<html>Log in</html>")]
    done = ingest(category)
    assert (done.code, ids(done)) == (1, "1965")
    assert "/t/8.json: HTTP 404 not found" in done.err
    assert "/t/7: its JSON is damaged" in done.err


def test_a_rerun_resumes(site, category):
    site.routes["/t/7.json"].insert(0, Reply("Slow down", 429, {"Retry-After": "3600"}))
    stopped = ingest(category)
    assert (stopped.code, ids(stopped), "resume" in stopped.err) == (1, "198", True)
    site.requests.clear()
    assert ids(ingest(category)) == "198765"
    assert [path for path in site.paths() if "/t/" in path] == [f"/t/{n}.json" for n in (7, 6, 5)]


def test_a_transferred_issue_with_paged_comments(site):
    first, second = made.rest_comments()
    later = f"{site.url}/repositories/7/issues/42/comments"
    links = f'<{later}?page=0>; rel="prev", <{later}?page=2>; rel="next"'
    site.routes = {
        "/repos/old/name/issues/3": [Reply("", 301, {"Location": f"{ISSUES}/42"})],
        f"{ISSUES}/42": [Reply(made.rest_issue())],
        f"{ISSUES}/42/comments": [Reply([first], headers={"Link": links})],
        "/repositories/7/issues/42/comments": [Reply([second])],
    }
    [row] = ingest(f"{site.url}/repos/old/name/issues/3").rows
    assert (row["posts"], row["fix_post"], row["url"]) == (3, 2, made.ISSUE_URL)


def test_a_repositorys_issues_are_fetched_again_only_when_they_change(site):
    def listed(updated):
        items = [made.rest_issue(41, pull_request={}), made.rest_issue(updated_at=updated)]
        return Reply([*items, made.rest_issue(43, comments=0), made.rest_issue(44)])

    comments = f"{ISSUES}/42/comments"
    site.routes = {ISSUES: [*map(listed, "aab")], comments: [Reply(made.rest_comments())]}
    for fetched in (1, 1, 2):
        assert ids(ingest(site.url + ISSUES, "--limit", 2, "--since", "2024-01-07")) == "23"
        assert site.paths().count(comments) == fetched
    assert site.requests[0][1]["state"] == ["all"]
    assert site.requests[0][1]["since"] == ["2024-01-07T00:00:00Z"]


def test_a_question_with_gzip_paging_and_backoff(site, waits):
    pages = [made.api_answers(has_more=True, backoff=10), made.api_answers(51)]
    site.routes = {
        "/2.3/questions/42": [Reply(gzip.compress(json.dumps(made.api_question()).encode()))],
        "/2.3/questions/42/answers": lambda query: Reply(pages[int(query["page"][0]) - 1]),
        "/2.3/questions/43": [Reply({"items": []})],
    }
    [row] = ingest(f"{site.url}/2.3/questions/42?site=stats").rows
    assert (row["posts"], row["error"]) == (3, made.ERROR)
    assert [10 <= wait <= 12 for wait in waits] == [True]
    assert site.requests[0][1]["site"] == ["stats"]
    assert "no such question" in ingest(f"{site.url}/2.3/questions/43").err


def test_any_other_address_is_read_like_a_file(site):
    site.routes["/n.ipynb"] = [Reply(made.notebook(made.ERROR))]
    [row] = ingest(f"{site.url}/n.ipynb").rows
    assert (row["error"], row["url"]) == (made.ERROR, f"{site.url}/n.ipynb")


def reset_in_90_seconds():
    return {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 90)}


LIMITS = {
    "Retry-After": (lambda: Reply("Slow down", 429, {"Retry-After": "7"}), 7),
    "a date": (lambda: Reply("", 503, {"Retry-After": formatdate(time.time() + 50)}), 50),
    "wait_seconds": (lambda: Reply({"extras": {"wait_seconds": 21}}, 429), 21),
    "primary": (lambda: Reply({}, 403, reset_in_90_seconds()), 90),
    "secondary": (lambda: Reply({"message": "You hit a secondary rate limit"}, 403), 60),
    "throttle": (lambda: Reply({"error_id": 502, "error_message": "more in 30 seconds"}, 400), 30),
}


@pytest.mark.parametrize("name", LIMITS)
def test_it_waits_as_long_as_it_is_told(site, waits, name):
    refusal, seconds = LIMITS[name]
    site.routes["/t/42.json"] = [refusal(), Reply(made.topic())]
    assert ingest(f"{site.url}/t/42").code == 0
    assert waits == [pytest.approx(seconds, abs=4)]


@pytest.mark.parametrize(
    ("reply", "said", "requests"),
    [
        (Reply("", 500), f"HTTP 500, {ATTEMPTS} times", ATTEMPTS),
        (Reply({"message": "Gone"}, 410), "HTTP 410 Gone", 1),
        (Reply("<h1>No</h1>", 403), "HTTP 403", 1),
        (Reply("", 302, {"Location": "/t/42.json"}), "more than 5 redirects", 6),
        (Reply("", 302, {"Location": "file:///nothing"}), "not a web address", 1),
    ],
)
def test_it_gives_up(site, reply, said, requests):
    site.routes["/t/42.json"] = [reply]
    done = ingest(f"{site.url}/t/42")
    assert (done.code, len(site.requests)) == (2, requests)
    assert said in done.err.splitlines()[-1]


def test_a_silent_server_times_out(site, http):
    over = threading.Event()
    site.routes["/"] = lambda query: Reply(over.wait(5))
    with pytest.raises(InputError, match="Timeout"):
        Client(timeout=0.05, sleep=lambda seconds: None, http=http).get(f"{site.url}/")
    over.set()


@pytest.mark.parametrize("body", [b"a" * 300_000, gzip.compress(b"a" * 10**7)], ids=["plain", "gz"])
def test_the_size_cap(site, http, body):
    site.routes["/"] = [Reply(body)]
    with pytest.raises(InputError, match="reply is over"):
        Client(max_bytes=100_000, http=http).get(f"{site.url}/")


def test_a_token_goes_only_to_its_own_host(site, monkeypatch):
    monkeypatch.setenv("KB_TOKENS", f"{site.url.removeprefix('http://')}=own-secret")
    monkeypatch.setenv("GITHUB_TOKEN", "github-secret")
    with serving() as other:
        link = {"Link": f'<{other.url}/more>; rel="next"'}
        other.routes = {"/more": [Reply([])], "/moved": [Reply(made.rest_issue(comments=0))]}
        site.routes = {
            f"{ISSUES}/1": [Reply("", 301, {"Location": f"{other.url}/moved"})],
            ISSUES: [Reply([], headers=link)],
        }
        done = ingest(f"{site.url}{ISSUES}/1", site.url + ISSUES)
    assert [headers["Authorization"] for *_, headers in site.requests] == ["Bearer own-secret"] * 2
    assert [headers["Authorization"] for *_, headers in other.requests] == [None] * 2
    assert "secret" not in done.out + done.err


def test_a_token_is_not_sent_in_the_clear():
    sent = []

    def answer(request):
        sent.append(request.headers.get("Authorization"))
        return httpx.Response(200, stream=httpx.ByteStream(b""))

    http = httpx.Client(transport=httpx.MockTransport(answer))
    client = Client({"forum.example": "secret"}, http=http)
    for scheme in ("https", "http"):
        client.get(f"{scheme}://forum.example/", github.authorise)
    assert sent == ["Bearer secret", None]


@pytest.mark.parametrize(
    ("page", "api"),
    [
        ("github.com/o/r/issues/5#issuecomment-1", "api.github.com/repos/o/r/issues/5"),
        ("www.github.com/o/r", "api.github.com/repos/o/r/issues"),
        ("stackoverflow.com/q/7/9", "api.stackexchange.com/2.3/questions/7?site=stackoverflow.com"),
        ("github.com/o/r/labels/bug", "api.github.com/repos/o/r/issues?labels=bug"),
        ("github.com/o/r/issues?state=open", "api.github.com/repos/o/r/issues?state=open"),
        ("stackoverflow.com/a/7/9", "api.stackexchange.com/2.3/answers/7?site=stackoverflow.com"),
        ("github.com.example/o/r/issues/5", "github.com.example/o/r/issues/5"),
        ("questions.example/questions/7", "questions.example/questions/7"),
    ],
)
def test_the_api_address_of_a_page(page, api):
    assert api_address(httpx.URL(f"https://{page}")) == f"https://{api}"


@pytest.mark.parametrize(
    "paths",
    [
        ("/raw/1AbCdE", "/raw/1XyZwV"),
        ("/raw/12345678", "/raw/12345679"),
        ("/raw/7/1", "/raw/7/2"),
        ("/one/ab12/raw/3f9a/log.txt", "/two/cd34/raw/3e11/log.txt"),
        ("/one/raw/3", "/two/raw/3"),
        ("/raw/abc", "/raw/ABC"),
        ("/t/1a", "/t/1b"),
        ("/q/1a", "/q/1b"),
        ("/mnt/c/logs/one.txt", "/c/logs/two"),
        ("/releases/tag/v1", "/logs/latest"),
    ],
)
def test_pastes_at_addresses_like_a_forums_get_a_draft_each(site, paths):
    errors = [made.ERROR, made.KNOWN_ERROR]
    site.routes = {path: [Reply(error)] for path, error in zip(paths, errors, strict=True)}
    done = ingest(*(site.url + path for path in paths))
    assert (done.code, [row["error"] for row in done.rows]) == (0, errors)
    assert [row["url"] for row in done.rows] == [site.url + path for path in paths]


def test_a_query_tells_pastes_apart_and_its_token_is_not_kept(site):
    token = "hf_" + "a1B2" * 9
    site.routes["/show"] = lambda query: Reply(f"KeyError: 'k{query['id'][0]}'")
    done = ingest(*(f"{site.url}/show?id={n}&token={token}" for n in (1, 2)))
    assert [row["error"] for row in done.rows] == ["KeyError: 'k1'", "KeyError: 'k2'"]
    assert token not in done.out + made.everything_kept()


def test_a_site_that_answers_every_address_is_not_a_forum(site):
    site.routes = {"/t/5.json": [Reply("<html>Welcome</html>")], "/raw/5": [Reply(made.ERROR)]}
    assert ingest(f"{site.url}/raw/5").rows[0]["error"] == made.ERROR


def test_forums_in_two_folders_of_one_host_keep_their_topics(site):
    site.routes = {f"/{folder}/t/42.json": [Reply(made.topic())] for folder in "ab"}
    rows = ingest(*(site.url + path for path in ("/a/raw/42", "/b/t/42", "/a/raw/42/2"))).rows
    assert [row["url"] for row in rows] == [f"{site.url}/{f}/t/widget/42" for f in "ab"]


def list_of(*pages):
    def listing(query):
        page = int(query.get("page", [0])[0])
        topics = [{"id": n, "bumped_at": f"2024-01-0{n}T10:00:00Z"} for n in pages[page]]
        more = {"more_topics_url": "/more"} if pages[page + 1 :] else {}
        return Reply({"topic_list": {"topics": topics, **more}})

    return listing


@pytest.mark.parametrize(
    ("address", "first_page"),
    [
        ("/latest?order=views", [8, 2]),
        ("/latest?ascending=true", [2]),
        ("/top?period=all", [8, 2]),
        ("/c/help/5/l/top", [8, 2]),
        ("/c/help/5", [2, 8, 1]),  # the category's own order
        ("/tags/c/help/5/gpu?order=posts", [8, 2]),
    ],
)
def test_since_reads_on_in_a_list_that_is_not_newest_first(site, category, address, first_page):
    site.routes[f"{address.partition('?')[0]}.json"] = list_of(first_page, [3], [9])
    assert ids(ingest(site.url + address, "--since", "2024-01-07")).endswith("9")


def test_a_list_starts_at_the_page_that_is_named(site, category):
    site.routes["/latest.json"] = list_of([9], [8], [7], [6])
    assert ids(ingest(f"{site.url}/latest?page=2")) == "76"


GITEA_ISSUES = f"/api/v1{ISSUES}"


@pytest.mark.parametrize(
    ("address", "sent"),
    [
        (f"{ISSUES}?q=label:bug", {"labels": "bug", "state": "all"}),
        (f"{ISSUES}?state=closed&creator=me&per_page=5", {"state": "closed", "creator": "me"}),
        (
            f'{ISSUES}?q=is:issue+state:open+label:"needs+repro"+label:gpu+sort:comments-desc',
            {"state": "open", "labels": "needs repro,gpu", "sort": "comments"},
        ),
        (f"{ISSUES}?since=2025-01-01T00:00:00Z", {"since": "2025-01-01T00:00:00Z"}),
        (f"{ISSUES}?since=2020-01-01T00:00:00Z", {"since": "2024-01-07T00:00:00Z"}),
        (f"{GITEA_ISSUES}?q=cuda&created_by=me", {"q": "cuda", "created_by": "me"}),
    ],
)
def test_the_filters_of_a_list_of_issues_reach_the_api(site, address, sent):
    site.routes[address.partition("?")[0]] = [Reply([made.rest_issue(comments=0)])]
    assert ids(ingest(site.url + address, "--since", "2024-01-07")) == "2"
    [(_, query, _)] = site.requests
    assert {name: query.get(name, [None])[0] for name in sent} == sent


@pytest.mark.parametrize(
    ("address", "named"),
    [
        (f"{ISSUES}?q=is:issue+cuda", "`cuda`"),
        (f"{ISSUES}?q=-label:bug", "`-label:bug`"),
        (f"{ISSUES}?q=label:bug,gpu", "`label:bug,gpu`"),
        (f"{ISSUES}?q=is:pr", "`is:pr`"),
        (f"{ISSUES}?q=is:open&state=closed", "two values for `state`"),
        (f"{ISSUES}?page=3", "`page`"),
        (f"{GITEA_ISSUES}?creator=me", "`creator`"),
        ("/org/repo/pull/5", "pull requests are not fetched"),
        ("/org/repo/pull/5/files", "pull requests are not fetched"),
        ("/repos/org/repo/pulls/5", "pull requests are not fetched"),
        ("/org/repo/discussions/5", "discussions are not fetched"),
        ("/orgs/org/discussions", "discussions are not fetched"),
    ],
)
def test_what_cannot_be_fetched_is_refused_by_name(site, address, named):
    done = ingest(site.url + address)
    [line] = done.err.splitlines()
    assert (done.code, site.requests) == (2, [])
    assert named in line


def test_giteas_issues_are_not_pull_requests(site):
    issue, pull = (
        made.rest_issue(number, comments=0, pull_request=mark)
        for number, mark in ((2, None), (3, {"merged": False}))
    )
    site.routes = {GITEA_ISSUES: [Reply([issue, pull])]}
    site.routes |= {f"{GITEA_ISSUES}/{item['number']}": [Reply(item)] for item in (issue, pull)}
    assert ids(ingest(site.url + GITEA_ISSUES)) == ids(ingest(f"{site.url}{GITEA_ISSUES}/2")) == "2"
    assert "it is a pull request" in ingest(f"{site.url}{GITEA_ISSUES}/3").err


def test_an_answers_link_gives_its_whole_thread(site):
    site.routes = {
        "/2.3/answers/50": [Reply(made.api_answers())],
        "/2.3/answers/51": [Reply({"items": []})],
        "/2.3/questions/42": [Reply(made.api_question())],
        "/2.3/questions/42/answers": [Reply(made.api_answers())],
    }
    [row] = ingest(f"{site.url}/2.3/answers/50?site=stats").rows
    assert (row["url"], row["error"], row["fix_post"]) == (made.QUESTION_URL, made.ERROR, 2)
    assert {query["site"][0] for _, query, _ in site.requests} == {"stats"}
    assert "no such answer" in ingest(f"{site.url}/2.3/answers/51").err


def test_a_login_goes_to_its_host_and_into_no_output(site):
    private = site.url.replace("//", "//me:s3cret%2F@")
    with serving() as other:
        other.routes["/log.txt"] = [Reply(made.ERROR)]
        site.routes = {
            "/t/42.json": [Reply(made.topic())],
            "/log.txt": [Reply("", 302, {"Location": f"{other.url}/log.txt"})],
            ISSUES: [Reply([])],
        }
        done = ingest(*(private + path for path in ("/t/42", "/log.txt", ISSUES, "/gone")))
    assert [row["url"] for row in done.rows] == [f"{site.url}/t/widget/42", f"{site.url}/log.txt"]
    assert {headers["Authorization"] for *_, headers in site.requests} == {made.basic("me:s3cret/")}
    assert [headers["Authorization"] for *_, headers in other.requests] == [None]
    assert len(done.err.splitlines()) > 2
    assert "s3cret" not in done.out + done.err + made.everything_kept()


def test_a_login_that_breaks_its_address_is_not_shown(site):
    done = ingest(site.url.replace("//", "//me:s3c/ret@") + "/t/42")
    assert (done.code, "percent-encode" in done.err, "s3c" in done.err) == (2, True, False)
