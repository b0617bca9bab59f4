"""Turn the query of a list of issues into the API's parameters. No filter is dropped in silence."""

import re
from collections.abc import Iterator
from datetime import date

import httpx

GITEA_API = "/api/v1/repos/"
COMMON = {"state", "labels", "since", "type"}
GITHUB = COMMON | {"creator", "assignee", "mentioned", "milestone", "sort", "direction"}
GITEA = COMMON | {"q", "before", "created_by", "assigned_by", "mentioned_by", "milestones"}
# These leave the choice of issues as it is.
NO_FILTER = re.compile(r"(?:per_page|limit|tab|utf8|utm_\w+)=.*|page=1|[^=]*=")
SEARCH_TERM = re.compile(r'(?:"[^"]*"|\S)+')
# The terms of GitHub's search box that the list has a parameter for. A comma there means "or".
SEARCH_TERMS = [
    re.compile(pattern)
    for pattern in (
        r"(?:is|type):issue",
        r"(?:is|state):(?P<state>open|closed)",
        r'label:"?(?P<labels>[^",]+)"?',
        r"author:(?P<creator>[\w-]+)",
        r"assignee:(?P<assignee>[\w-]+)",
        r"mentions:(?P<mentioned>[\w-]+)",
        r"sort:(?P<sort>created|updated|comments)(?:-(?P<direction>asc|desc))?",
    )
]


def from_search(search: str) -> Iterator[tuple[str, str]]:
    for term in SEARCH_TERM.findall(search):
        found = next(filter(None, (pattern.fullmatch(term) for pattern in SEARCH_TERMS)), None)
        if not found:
            raise ValueError(
                f"can't filter issues by `{term}`: q takes is:open, is:closed, and one value "
                "after each label:, author:, assignee:, mentions: or sort:"
            )
        yield from ((name, value) for name, value in found.groupdict().items() if value)


def asked_for(url: httpx.URL) -> Iterator[tuple[str, str]]:
    known = GITEA if GITEA_API in url.path else GITHUB
    for name, value in url.params.multi_items():
        if NO_FILTER.fullmatch(f"{name}={value}"):
            continue
        if name in known:
            yield name, value
        elif name == "q":
            yield from from_search(value)
        else:
            names = ", ".join(sorted(known | {"q"}))
            raise ValueError(f"can't filter issues by `{name}`: this list takes {names}")


def parameters(url: httpx.URL, since: date | None) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for name, value in asked_for(url):
        if name == "labels" and name in chosen:
            chosen[name] += f",{value}"
        elif chosen.setdefault(name, value) != value:
            raise ValueError(f"it gives two values for `{name}`: {chosen[name]} and {value}")
    if since:
        chosen["since"] = max(f"{since}T00:00:00Z", chosen.get("since", ""))
    # The fixes are in closed issues, which the API leaves out unless it is asked.
    return {"state": "all", "sort": "updated", "per_page": "100"} | chosen
