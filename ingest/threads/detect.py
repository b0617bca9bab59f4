"""Tell a file's format from its content, and hand it to that format's reader."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ingest.threads import (
    chat_log,
    copied,
    discourse,
    discourse_markdown,
    discourse_page,
    discourse_raw,
    github,
    markup,
    notebook,
    stackexchange,
    stackexchange_dump,
    stackexchange_page,
)
from ingest.threads.model import COLOUR_CODE, Hints, Thread
from kb.entry.outcome import first_problem
from kb.errors import InputError
from kb.files import SNIFFED, guess_encoding, read_text

MAX_PAGE_CHARS = 8 * 2**20  # a parsed page takes many times its size in memory
JSON_SUFFIXES = (".json", ".jsonl", ".ipynb")
JSON_START = re.compile(r"\s*(\{\s*[\"}]|\[\s*(\{|\]))")
HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|meta|div|!--)", re.I)
DUMP_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)?<posts\b")
ENTRY_START = re.compile(r"\s*---\n(.*\n){0,5}libraries:")
NOT_SPACE = re.compile(r"\S")


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Readers raise ValueError for content that they can't take. Give it the source's name."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{name}: unexpected content ({first_problem(error)})") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{name}: its JSON is damaged or cut short ({error})") from error
    except (ValueError, LookupError) as error:  # LookupError: XML in an unknown encoding
        raise InputError(f"{name}: {error}") from error
    except RecursionError as error:
        raise InputError(f"{name}: it is nested too deeply") from error
    except OSError as error:
        raise InputError(f"can't read {name}: {error.strerror}") from error


def json_documents(text: str) -> Iterator[Any]:
    """`gh api --paginate` writes one document after another."""
    decoder, position, text = json.JSONDecoder(), 0, text.strip()
    while position < len(text):
        data, position = decoder.raw_decode(text, position)
        following = NOT_SPACE.search(text, position)
        position = following.start() if following else len(text)
        yield data


def read_json(data: Any, hints: Hints) -> list[Thread]:
    keys = data.keys() if isinstance(data, dict) else set()
    if "post_stream" in keys:
        return discourse.read(data, hints)
    if "cells" in keys:
        return notebook.read(data, hints)
    if "items" in keys and "total_count" not in keys:
        return stackexchange.read(data, hints)
    items = data["items"] if "items" in keys else data  # GitHub's search wraps its issues
    if items == [] or github.recognises(items[0] if isinstance(items, list) else items):
        return github.read(items, hints)
    if "topic_list" in keys:
        raise ValueError("it lists topics without their posts: give the category's URL")
    for key in keys & {"error_message", "errors", "message"}:
        raise ValueError(f"it is an error reply: {' '.join(str(data[key]).split())[:200]}")
    raise ValueError("it is JSON, but not a topic, an issue, a question or a notebook")


def read_documents(text: str, hints: Hints) -> Iterator[Thread]:
    count, data = 0, None
    for data in json_documents(text):
        count += 1
        yield from read_json(data, hints)
    if count == 1:
        github.refuse_pull_request(data)


def read_page(text: str, hints: Hints) -> list[Thread]:
    if len(text) > MAX_PAGE_CHARS:
        raise ValueError(f"the page is over {MAX_PAGE_CHARS >> 20} MiB: copy the thread's text")
    page = markup.parse(text)
    if stackexchange_page.recognises(page):
        return stackexchange_page.read(page, hints)
    if discourse_page.recognises(page):
        return discourse_page.read(page, hints)
    raise ValueError("the page has no Discourse or Stack Exchange posts: copy the thread's text")


def read_content(text: str, suffix: str, hints: Hints) -> Iterator[Thread]:
    text = COLOUR_CODE.sub("", text).replace("\xa0", " ")  # what terminals and browsers add
    if not text.strip():
        raise ValueError("it is empty")
    if ENTRY_START.match(text):
        raise ValueError("it is an entry or a draft, not a thread")
    if chat_log.recognises(text):
        yield from chat_log.read(text)
    elif suffix in JSON_SUFFIXES or (JSON_START.match(text) and text.rstrip()[-1] in "]}"):
        yield from read_documents(text, hints)
    elif discourse_raw.recognises(text):
        yield from discourse_raw.read(text, hints)
    elif discourse_markdown.recognises(text):
        yield from discourse_markdown.read(text, hints)
    elif DUMP_START.match(text):
        raise ValueError("a Posts.xml is read twice, so it must be a file: save it first")
    elif HTML_START.match(text):
        yield from read_page(text, hints)
    else:
        yield from copied.read(text, hints)


def read_file(path: Path, hints: Hints) -> Iterator[Thread]:
    with blame(str(path)):
        start = b""
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                start = file.read(SNIFFED)
        if stackexchange_dump.recognises(start.decode(guess_encoding(start), "replace")):
            yield from stackexchange_dump.read(path, hints)
        else:
            yield from read_content(read_text(path), path.suffix.lower(), hints)
