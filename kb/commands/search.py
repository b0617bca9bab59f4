import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.commands.options import AsJson, ExtraEntries, Model
from kb.errors import InputError
from kb.files import MAX_INPUT_BYTES, decode, read_text
from kb.terminal import show_json

if TYPE_CHECKING:
    from kb.answer import Answer


def command(
    text: Annotated[
        list[str] | None, typer.Argument(help="The error, or - to read it from standard input.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="A log, a traceback or a notebook.")
    ] = None,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='Lines of {"text": ...}; prints one JSON answer a line.'),
    ] = None,
    python: Annotated[
        str | None, typer.Option(metavar="PATH", help="Take your versions from this environment.")
    ] = None,
    entries: ExtraEntries = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Find an error's cause and fix. Exits 0 with an answer, 1 with none, 2 on bad input."""
    from kb.knowledge_base import KnowledgeBase

    if sum(map(bool, (text, file, batch))) > 1:
        raise InputError("give only one of TEXT, --file and --batch")
    content = read_batch(batch) if batch else read_input(text or [], file)
    versions = None
    if python:
        from kb.interpreter import find_python, installed_versions

        python = find_python(python)
        versions = installed_versions(python)
    search = partial(KnowledgeBase.open(entries, model).search, versions=versions, python=python)
    if batch:
        answer_each(batch_texts(content, batch), search)
        return
    answer = search(content)
    if as_json:
        show_json(answer.to_json())
    else:
        from kb.render import Page, render_answer

        print(render_answer(answer, Page.for_stream()))
    raise typer.Exit(1 if answer.verdict == "none" else 0)


def read_input(words: list[str], file: Path | None) -> str:
    from kb.paste.stream import read_stream

    if file and file.is_fifo():  # as from `--file <(python train.py 2>&1)`
        with file.open("rb") as pipe:
            return read_stream(pipe, str(file))
    if file and str(file) != "-":
        return read_text(file)
    if file or words == ["-"] or (not words and not sys.stdin.isatty()):
        return read_stream(sys.stdin.buffer, "standard input")
    return " ".join(words)


def read_batch(file: Path) -> str:
    if str(file) == "-":
        return decode(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1), "standard input")
    return read_text(file)


def batch_texts(content: str, path: Path) -> list[str]:
    texts = []
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        try:
            text = json.loads(line)["text"]
        except (ValueError, KeyError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise InputError(f'line {number} of {path} is not of the form {{"text": "..."}}')
        texts.append(text)
    return texts


def answer_each(texts: list[str], search: Callable[[str], "Answer"]) -> None:
    from kb.answer import Answer

    for text in texts:
        try:
            show_json(search(text).to_json())
        except InputError as error:  # every line gets its answer, so that the two stay in step
            show_json(Answer("none", notes=[str(error)]).to_json())
