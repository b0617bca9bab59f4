"""A patient HTTP client: it waits when told to, gives up in the end, and keeps tokens at home."""

import json
import os
import re
import time
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from ingest.threads.fetch.web import NETWORK_ERRORS, Origin, connect, describe, origin_of
from kb.errors import InputError
from kb.terminal import tell

Authorise = Callable[[httpx.Request, str], None]  # puts a token where its service wants it
ATTEMPTS = 4
MAX_REDIRECTS = 5
MAX_WAIT = 300
PAUSE = 0.3  # Discourse allows 200 requests a minute
SECONDARY_LIMIT_WAIT = 60  # GitHub's advice when it names no time
PASSING_ERRORS = (500, 502, 503)  # Stack Exchange sends these as HTTP 400, with an `error_id`
LOOPBACK = ("127.0.0.1", "localhost", "::1")
RESUME = "run the same command later to resume"


class GaveUp(InputError):
    """The site is down, or asks for a longer wait than is worth sitting through."""


class NotFound(InputError):
    """The site answered with HTTP 404."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    next_page: str | None

    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def fields(self) -> dict[str, Any]:
        """The body's top level. Error bodies need not be JSON."""
        try:
            data = self.json()
        except (ValueError, RecursionError):
            return {}
        return data if isinstance(data, dict) else {}

    @property
    def reason(self) -> str:
        fields = self.fields
        said = fields.get("error_message") or fields.get("message") or fields.get("errors") or ""
        said = " ".join(map(str, said)) if isinstance(said, list) else str(said)
        return f"HTTP {self.status} {' '.join(said.split())[:200]}".strip()


def tokens_from_environment() -> dict[str, str]:
    pairs = [pair.partition("=") for pair in os.environ.get("KB_TOKENS", "").split()]
    if not all(host and token for host, _, token in pairs):
        raise InputError("KB_TOKENS takes HOST=TOKEN pairs, separated by spaces")
    github = {"api.github.com": os.environ.get("GITHUB_TOKEN", "").strip()}
    return github | {host.lower(): token for host, _, token in pairs}


def seconds(value: object) -> float | None:
    return float(str(value)) if re.fullmatch(r"\d{1,12}(\.\d+)?", str(value)) else None


def wait_asked(reply: Reply, attempt: int) -> float | None:
    """How long to wait before asking again. None if that wouldn't help."""
    after = reply.headers.get("retry-after", "")
    if after and (reply.status in (403, 429) or reply.status >= 500):
        date = parsedate_tz(after)
        if date or seconds(after) is not None:
            return mktime_tz(date) - time.time() if date else seconds(after)
    if reply.status in (403, 429) and reply.headers.get("x-ratelimit-remaining") == "0":
        return (seconds(reply.headers.get("x-ratelimit-reset")) or 0) - time.time() + 1
    if "secondary rate limit" in reply.reason:
        return SECONDARY_LIMIT_WAIT * attempt
    passing = reply.status >= 500 or reply.fields.get("error_id") in PASSING_ERRORS
    if passing or reply.status in (408, 429):
        named = re.search(rb"(\d{1,9}) seconds|\"wait_seconds\": ?(\d{1,9})", reply.body[:2000])
        return float(named[1] or named[2]) if named else 2.0**attempt
    return None


@dataclass
class Client:
    tokens: Mapping[str, str] = field(default_factory=dict)  # by host, with its port if it has one
    timeout: float = 30
    max_bytes: int = 32 * 2**20
    sleep: Callable[[float], None] = time.sleep
    not_before: dict[str, float] = field(default_factory=dict)
    http: httpx.Client = field(default_factory=connect)
    logins: dict[Origin, httpx.Auth] = field(default_factory=dict)

    def get(self, url: str, authorise: Authorise | None = None) -> Reply:
        name = url.partition("?")[0]
        for attempt in range(1, ATTEMPTS + 1):
            try:
                reply = self.follow(url, authorise)
            except NETWORK_ERRORS as error:
                reason, wait = describe(error), 2.0**attempt
            else:
                if reply.status == httpx.codes.OK:
                    return reply
                reason, asked = reply.reason, wait_asked(reply, attempt)
                if asked is None:
                    refusal = NotFound if reply.status == httpx.codes.NOT_FOUND else InputError
                    raise refusal(f"{name}: {reason}")
                wait = max(asked, 0)
            if wait > MAX_WAIT:
                raise GaveUp(f"{name}: {reason}; it asks for {wait / 60:.0f} minutes: {RESUME}")
            if attempt < ATTEMPTS:
                tell(f"{name}: {reason}; trying again in {wait:.0f} s")
                self.sleep(wait)
        raise GaveUp(f"{name}: {reason}, {ATTEMPTS} times: {RESUME}")

    def hold_off(self, url: str, wait: float) -> None:
        if wait > MAX_WAIT:
            raise GaveUp(f"{httpx.URL(url).host} asks for {wait / 60:.0f} minutes: {RESUME}")
        self.not_before[httpx.URL(url).host] = time.monotonic() + wait

    def follow(self, url: str, authorise: Authorise | None) -> Reply:
        """Redirects are followed here, so that each hop gets its own host's token or none."""
        target = url
        for _ in range(MAX_REDIRECTS + 1):
            try:
                reply = self.send(httpx.URL(target), authorise)
                if not (httpx.codes.is_redirect(reply.status) and "location" in reply.headers):
                    return reply
                target = str(httpx.URL(target).join(reply.headers["location"]))
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                raise InputError(
                    f"{url}: it leads to something that is not a web address"
                ) from error
        raise InputError(f"{url}: more than {MAX_REDIRECTS} redirects")

    def send(self, url: httpx.URL, authorise: Authorise | None) -> Reply:
        headers = {"User-Agent": "knownfix", "Accept-Encoding": "gzip"}
        request = self.http.build_request("GET", url, headers=headers, timeout=self.timeout)
        token = self.tokens.get(url.netloc.decode())
        if token and authorise and (url.scheme == "https" or url.host in LOOPBACK):
            authorise(request, token)
        if (wait := self.not_before.get(url.host, 0) - time.monotonic()) > 0:
            self.sleep(wait)
        self.hold_off(str(url), PAUSE)
        response = self.http.send(request, stream=True, auth=self.logins.get(origin_of(url)))
        try:
            body = self.read(response, str(url).partition("?")[0])
        finally:
            response.close()
        link = response.links.get("next", {}).get("url")
        next_page = str(url.join(link)) if link else None
        return Reply(str(url), response.status_code, response.headers, body, next_page)

    def read(self, response: httpx.Response, name: str) -> bytes:
        body, deadline = bytearray(), time.monotonic() + 4 * self.timeout
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > self.max_bytes:
                break
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply trickles in too slowly")
        # Stack Exchange compresses without always saying so. Inflating stops at the cap.
        if body.startswith(b"\x1f\x8b") and len(body) <= self.max_bytes:
            try:
                body[:] = zlib.decompressobj(wbits=31).decompress(body, self.max_bytes + 1)
            except zlib.error as error:
                raise httpx.DecodingError("the reply's gzip is damaged") from error
        if len(body) > self.max_bytes:
            raise InputError(f"{name}: the reply is over {self.max_bytes / 2**20:g} MiB")
        return bytes(body)
