"""Read entry files, gathering every problem instead of stopping at the first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from pydantic import ValidationError

from kb.entry.header import Header
from kb.entry.model import Entry
from kb.entry.outcome import Outcome, read_outcomes
from kb.errors import InputError
from kb.files import read_text
from kb.places import outcomes_file

REQUIRED_SECTIONS = ("Symptom", "Environment", "Cause", "Fix")
TABLE_SECTION = "Verified versions"
SECTIONS = ("Symptom", "Environment", "Cause", "Check", "Fix", "Reproduction", TABLE_SECTION)
FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)", re.DOTALL)
MAX_ENTRY_CHARS = 200_000
MARKDOWN = MarkdownIt("commonmark").disable("inline")
YamlLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    text: str  # what is wrong, then what to do
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {'warning: ' if self.warning else ''}{self.text}"


class BrokenEntry(InputError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(str(problems[0]))
        self.problems = problems


def explain(problem: Any) -> str:
    field = ".".join(map(str, problem["loc"])) or "the front matter"
    if problem["type"] == "extra_forbidden":
        return f"`{field}` is not a field: check its spelling in docs/entries.md"
    if problem["type"] == "missing":
        return f"`{field}` is missing: add it to the front matter"
    if problem["type"] == "string_type" and isinstance(problem["input"], dict):
        return f"`{field}` was read as a mapping because of its colon: put it in quotes"
    if (part := field.partition(".")[0]) in ("when", "unless", "says"):
        reason = problem["msg"].splitlines()[0].removeprefix("Value error, ")
        return f"`{part}` is not valid ({reason}): see docs/conditions.md"
    return f"`{field}` is not valid ({problem['msg'].splitlines()[0]}): see docs/entries.md"


class EntryReader:
    """Reads one file's parts, noting where each starts and what is wrong with it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self.lines: dict[str, int] = {}

    def note(self, line: int, text: str) -> None:
        self.problems.append(Problem(self.path, line, text))

    def header(self, text: str, first_line: int) -> Header | None:
        for number, line in enumerate(text.split("\n"), first_line):
            if field := re.match(r"(\w+):", line):
                if field[1] in self.lines:
                    self.note(number, f"`{field[1]}` is given twice: keep one")
                self.lines[field[1]] = number
        try:
            return Header.model_validate(yaml.load(text, YamlLoader))
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            reason = getattr(error, "problem", "unreadable")
            advice = "quote values that hold `:`, `#`, `[` or `{`"
            self.note(first_line + (mark.line if mark else 0), f"bad YAML ({reason}): {advice}")
        except ValidationError as error:
            for problem in error.errors():
                self.note(self.lines.get(str(next(iter(problem["loc"]), "")), 1), explain(problem))
        return None

    def title_and_sections(self, body: str, first_line: int) -> tuple[str, dict[str, str]]:
        tokens, lines = MARKDOWN.parse(body), body.split("\n")
        headings = [
            (token.tag, tokens[i + 1].content, token.map)
            for i, token in enumerate(tokens)
            if token.type == "heading_open" and token.tag in ("h1", "h2") and token.map
        ]
        ends = [span[0] for *_, span in headings[1:]] + [len(lines)]
        title, sections = "", {}
        for (tag, name, (start, after)), end in zip(headings, ends, strict=False):
            if tag == "h1" and not title:
                title, self.lines["title"] = name, first_line + start
            elif name in SECTIONS and name not in sections:
                sections[name] = "\n".join(lines[after:end]).strip()
                self.lines[name] = first_line + start
            else:
                expected = ", ".join(SECTIONS)
                self.note(first_line + start, f"unexpected `{name}`: use, once each, {expected}")
        if not title:
            self.note(first_line, "the title is missing: add a `# Title` line that names the cause")
        for name in (name for name in REQUIRED_SECTIONS if not sections.get(name)):
            self.note(
                self.lines.get(name, first_line), f"`## {name}` is missing or empty: write it"
            )
        return title, sections

    def diff(self, section: str) -> str | None:
        blocks = [t for t in MARKDOWN.parse(section) if t.type == "fence"]
        line = self.lines.get("Reproduction", 1)
        if not blocks:
            return None
        if [block.info.strip() for block in blocks] != ["diff"]:
            self.note(line, "Reproduction takes one ```diff block: the script, with - and + lines")
            return None
        rows = [row.rstrip() for row in blocks[0].content.rstrip().split("\n")]
        for number, row in enumerate(rows, line + (blocks[0].map or [0])[0] + 2):
            if row[:1] not in ("", " ", "-", "+"):
                self.note(number, "a line of the diff must start with a space, - or +: add a space")
        return "\n".join(rows)

    def outcomes(self) -> list[Outcome]:
        try:
            return read_outcomes(outcomes_file(self.path))
        except InputError as error:
            self.note(1, f"{error}: restore it, or delete it and run `kb verify {self.path.stem}`")
            return []


def parse_entry(text: str, path: Path) -> Entry:
    if len(text) > MAX_ENTRY_CHARS:
        raise BrokenEntry([Problem(path, 1, f"over {MAX_ENTRY_CHARS:,} characters: shorten it")])
    front = FRONT_MATTER.match(text)
    if not front:
        raise BrokenEntry([Problem(path, 1, "no front matter: start with fields between `---`s")])
    reader = EntryReader(path)
    header = reader.header(front[1], text.count("\n", 0, front.start(1)) + 1)
    title, sections = reader.title_and_sections(text[front.end() :], front[0].count("\n") + 1)
    diff, recorded = reader.diff(sections.get("Reproduction", "")), reader.outcomes()
    if header is None or reader.problems:
        raise BrokenEntry(reader.problems)
    parts = {"title": title, "sections": sections, "diff": diff, "lines": reader.lines}
    return Entry.model_validate({"path": path, "header": header, "recorded": recorded, **parts})


def read_entry(path: Path) -> Entry:
    try:
        text = read_text(path)
    except InputError as error:
        raise BrokenEntry([Problem(path, 1, f"{error}: save it as UTF-8 text")]) from error
    return parse_entry(text, path)


def read_entries(paths: Iterable[Path]) -> tuple[dict[str, Entry], list[Problem]]:
    """The entries that can be read, by id, and what is wrong with the others."""
    entries: dict[str, Entry] = {}
    problems: list[Problem] = []
    for path in paths:
        if path.stem in entries:
            problems.append(Problem(path, 1, f"{entries[path.stem].path} has this id: rename one"))
            continue
        try:
            entries[path.stem] = read_entry(path)
        except BrokenEntry as broken:
            problems += broken.problems
    return entries, problems
