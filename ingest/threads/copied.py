"""Text copied from a browser, with the page's buttons and counters in it."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse

from ingest.threads.addresses import key_of
from ingest.threads.discourse import BOTS
from ingest.threads.github import User
from ingest.threads.model import Hints, Post, Thread, digest
from ingest.threads.output import is_output
from kb.paste import read_paste

MAX_TITLE_CHARS = 160
TOP_LINES = 12
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
WHEN = rf"(?:(?:on )?{MONTH} \d.{{0,30}}|.{{1,20}} ago|yesterday|last \w+)"
BARE_DATE = rf"{MONTH} (?:\d{{1,2}}(?:, \d{{4}})?|\d{{4}}|'\d\d)|\d{{1,2}}[dh]"
AUTHOR = r"@?(?P<author>[\w.\[\]-]{1,60})"
POST_HEADERS = [
    re.compile(rf"{AUTHOR}(?: bot)? (?:commented|opened(?: this issue)?) {WHEN}(?: [•·].*)?"),
    re.compile(rf"post by {AUTHOR} (?:{WHEN}|{BARE_DATE})"),
    re.compile(rf"{AUTHOR}(?: \(.{{1,60}}\))? {MONTH} \d+, \d{{4}}, [\d:]+[ap]m(?: +\d+)?"),
]
NAME_THEN_DATE = re.compile(rf"^([\w.-]{{1,60}})\n{{1,3}}({BARE_DATE})$", re.MULTILINE)
ISSUE_TITLE = re.compile(r"^(.{1,200})\s#\d+$", re.MULTILINE)
SIGNATURE_END = re.compile(r"add a comment|show \d+ more comments?", re.IGNORECASE)
ANSWERS_START = re.compile(r"\d+ Answers?(?: \d+)?")
SIGNATURE = re.compile(rf"(?:asked|answered) {WHEN}")
END_OF_THREAD = re.compile(
    r"Related [Tt]opics|(?:New & Unread|Suggested) Topics|Your Answer|Hot Network Questions"
    r"|Sign up for free to join this conversation.*|Share This Page|Compartilhe esta Página"
)
ROLES = ("Owner", "Member", "Collaborator")
FURNITURE = re.compile(
    r"Skip to (?:main )?content|(?:Log|Sign) (?:in|up)|Stack Overflow|Ask Question|New issue"
    r"|Reply|Share|Follow|Copy link|Add a comment|Improve this (?:question|answer)|Sorted by:"
    r"|Open|Closed|Author|Contributor|Owner|Member|Collaborator|All reactions|Continue reading\.+"
    r"|\d+ (?:likes?|repl(?:y|ies)|comments?|(?:day|month|year)s? later)|Viewed \S+ times"
    rf"|(?:Asked|Modified|edited) {WHEN}|Highest score \(default\)|Powered by Discourse.*"
    rf"|{BARE_DATE}|\d+ / \d+",
    re.IGNORECASE,
)


@dataclass
class Part:
    author: str | None = None
    answer: bool = False
    maintainer: bool = False
    lines: list[str] = field(default_factory=list)

    def post(self, number: int, url: str | None) -> Post:
        return Post(
            number,
            "\n".join(self.lines),
            author=self.author,
            url=url,
            automatic=self.author in BOTS or User(login=self.author or "").automatic,
            maintainer=self.maintainer,
            answer=self.answer,
        )


def header_author(line: str) -> str | None:
    headers = (pattern.fullmatch(line) for pattern in POST_HEADERS)
    return next((header["author"] for header in headers if header), None)


def numbered_starts(lines: list[str]) -> set[int]:
    """Discourse puts 1, 2, 3… alone on a line above its posts. A traceback has such lines too."""
    starts: list[int] = []
    for index, line in enumerate(lines[:-1]):
        placed = index < TOP_LINES if not starts else not lines[index - 1]
        if line == str(len(starts) + 1) and placed and not lines[index + 1]:
            starts.append(index)
    return set(starts)


def split(lines: list[str]) -> tuple[list[str], list[Part]]:
    """What stands above the first post's header, if there is one, and the posts."""
    short = [line.strip()[:200] for line in lines]
    numbered = numbered_starts(short)
    head: list[str] = []
    parts, in_signature = [Part()], False
    for index, (line, plain) in enumerate(zip(lines, short, strict=True)):
        author = header_author(plain)
        if END_OF_THREAD.fullmatch(plain) and index > TOP_LINES:
            break
        if author or index in numbered:
            if len(parts) == 1 and not parts[0].author and not head:
                head = parts.pop().lines or [""]
            parts.append(Part(author))
        elif ANSWERS_START.fullmatch(plain) or (in_signature and SIGNATURE_END.fullmatch(plain)):
            # Stack Exchange signs a post at its end; its comments follow.
            parts.append(Part(answer=True))
            in_signature = False
        elif SIGNATURE.fullmatch(plain):
            in_signature = True
        elif FURNITURE.fullmatch(plain):
            parts[-1].maintainer |= plain in ROLES
        elif not in_signature:
            parts[-1].lines.append(line)
        elif plain and not parts[-1].author and not plain.endswith("user avatar"):
            parts[-1].author = plain
    return head, [part for part in parts if any(map(str.strip, part.lines))]


def first_line_as_title(lines: list[str]) -> str:
    """The first line of a few words, unless the copy starts in the middle of a post or a log."""
    line = next((line.strip() for line in lines[:TOP_LINES] if len(line.split()) > 2), "")
    is_prose = not line.endswith(":") and not re.search(r" = |^(File|from|import|raise) ", line)
    return line if is_prose and not is_output(line) and len(line) <= MAX_TITLE_CHARS else ""


def title_among_menus(head: list[str]) -> str:
    numbered = ISSUE_TITLE.search("\n".join(head))
    return numbered[1] if numbered else max(filterfalse(is_output, head), key=len, default="")


def is_a_post(head: list[str], following: Part) -> bool:
    """Above the first header stand menus and the title, unless the copy began inside a post."""
    if any(len(line) > MAX_TITLE_CHARS for line in head):
        return True
    error_above, error_below = (read_paste("\n".join(ls)).error for ls in (head, following.lines))
    return bool(error_above) and not error_below


def read(text: str, hints: Hints) -> list[Thread]:
    # Discourse puts a post's author and date on lines of their own.
    head, parts = split(NAME_THEN_DATE.sub(r"post by \1 \2", text.strip()).split("\n"))
    if not parts or (head and is_a_post(head, parts[0])):
        head, parts = [], [Part(lines=head), *parts]
    title = title_among_menus(head) if head else first_line_as_title(parts[0].lines)
    posts = [part.post(number, hints.url) for number, part in enumerate(parts, 1)]
    key = key_of(hints.thread_url) if hints.thread_url else digest(text)
    return [Thread(key, title, posts, hints.url)]
