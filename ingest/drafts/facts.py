"""What a thread shows: its error, frames, versions, libraries and fix."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ingest.drafts.fix import Fix, find_fix
from ingest.drafts.subject import subject_of
from ingest.drafts.template import template_of
from ingest.threads.model import Thread
from ingest.threads.output import PROGRESS, is_output
from kb import KnowledgeBase
from kb.paste.environment import ALIASES, PACKAGES, read_versions
from kb.paste.model import Frame
from kb.versions import canonical

ASKERS_POSTS_READ = 10
MOST_LIBRARIES = 6
IMPORT = re.compile(r"^[ \t]{0,20}(?:from|import) (\w+)|\b(torch)\.[a-z]", re.MULTILINE)


def first_words(lines: Iterable[str]) -> str:
    return " ".join(" ".join(lines).split()[:12])


@dataclass(frozen=True)
class Facts:
    thread: Thread
    error: str | None
    frames: list[Frame]
    versions: dict[str, str]
    libraries: list[str]
    fix: Fix | None
    matches: list[str]  # the entries that already answer it

    @property
    def template(self) -> str | None:
        return self.error and template_of(self.error)

    @property
    def title(self) -> str:
        """Some formats have no title. The error stands in for it, or else the first words."""
        question, title = self.thread.question, self.thread.title
        text = question.text if question else "Replies to a missing question"
        lines = [" ".join(line.split()) for line in text.split("\n")]
        if title in lines and is_output(title):  # version 0.1.0 stored such a line as the title
            title = ""
        lines = [line for line in lines if not (PROGRESS.search(line) or line.startswith("```"))]
        written = first_words(line for line in lines if not is_output(line))
        options = (title, self.error or "", written, first_words(lines), "Untitled")
        return next(option[:200] for option in options if re.search(r"\w", option))


def libraries_in(text: str, frames: list[Frame], named: list[str]) -> list[str]:
    """Those in the traceback, innermost first, then those of this field that the thread names."""
    raising = [frame.package for frame in reversed(frames) if frame.package]
    imported = [found[1] or found[2] for found in IMPORT.finditer(text)]
    mentioned = [ALIASES.get(name, name) for name in map(canonical, [*imported, *named])]
    names = [*map(canonical, raising), *(name for name in mentioned if name in PACKAGES)]
    usable = (name for name in names if re.fullmatch(r"[a-z][a-z0-9-]*", name) and name != "python")
    return list(dict.fromkeys(usable))[:MOST_LIBRARIES]


def read_facts(thread: Thread, base: KnowledgeBase) -> Facts:
    """Only the asker's posts count: other people's errors and versions are their own."""
    texts = [post.text for post in thread.by_asker[:ASKERS_POSTS_READ] if post.text.strip()]
    whole = "\n\n".join([*texts, thread.title]).strip()
    subject, versions = subject_of(thread.title, texts, base), read_versions(whole)
    libraries = libraries_in(whole, subject.frames, [*versions, *thread.tags])
    fix = find_fix(thread)
    return Facts(thread, subject.error, subject.frames, versions, libraries, fix, subject.matches)
