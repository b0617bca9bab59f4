import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from ingest.drafts.installed import is_installed
from kb.commands.options import AsJson, ExtraEntries
from kb.errors import InputError
from kb.places import entry_files, entry_folders
from kb.terminal import show, tell

if TYPE_CHECKING:
    from ingest.threads.model import Hints

Row = dict[str, Any]
STATUS = {
    "new": "wrote",
    "updated": "updated",
    "unchanged": "already have",
    "edited": "left your edits in",
}
INSTALLED = (
    "an update would undo changes to an installed copy's entries, "
    "so do this in a clone of knownfix, or name a clone's kb/entries in KB_ENTRIES"
)


def command(
    sources: Annotated[
        list[str],
        typer.Argument(help="Files, folders and URLs of threads; the runner's outcome files."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the drafts go.")] = Path("drafts"),
    url: Annotated[
        str | None, Option(help="Where a file came from, if it doesn't say: its thread or site.")
    ] = None,
    tag: Annotated[
        list[str] | None, Option(help="From a Posts.xml, only questions with one of these tags.")
    ] = None,
    limit: Annotated[
        int, Option(min=1, help="From a category or a repository, at most this many threads.")
    ] = 100,
    since: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], help="From those, only threads active on or after this day."),
    ] = None,
    add_source: Annotated[
        str | None, Option(metavar="ID", help="Add the thread's link to this entry's sources.")
    ] = None,
    entries: ExtraEntries = None,
    as_json: AsJson = False,
) -> None:
    """Turn threads into draft entries, and record outcome files in their entries."""
    from ingest.contributed import is_outcomes_file
    from ingest.drafts.folder import DraftFolder
    from ingest.drafts.gather import Gatherer, expand
    from ingest.drafts.run import draft_all
    from ingest.threads.fetch.listing import Scope
    from kb import KnowledgeBase

    folders, hints, found = entry_folders(entries), hints_from(url, tag), expand(sources, out)
    entry = entry_named(add_source, folders) if add_source else None
    outcome_files = [path for path in found if isinstance(path, Path) and is_outcomes_file(path)]
    failures: list[Path] = []
    with Report(as_json) as report:
        report.add(outcome_rows(outcome_files, folders, failures))
        failed, gathered = len(failures), 0
        if threads := [source for source in found if source not in outcome_files]:
            with DraftFolder.open(out) as folder:
                scope = Scope(limit, since.date() if since else None, folder.stored)
                gatherer = Gatherer(folder, hints, scope)
                for source in threads:
                    gatherer.add(source)
                failed, gathered = failed + gatherer.failures, len(gatherer.keys)
                if gathered:
                    rows = draft_all(folder, gatherer.keys, KnowledgeBase.open(entries=entries))
                    report.add(with_source_added(list(rows), entry) if entry else rows)
    raise typer.Exit(0 if not failed else 1 if gathered or report.count else 2)


def hints_from(url: str | None, tags: list[str] | None) -> "Hints":
    from ingest.threads.fetch.web import parse_address
    from ingest.threads.model import Hints, clean_link

    if url and "@" in url and (address := parse_address(url)).userinfo:
        url = str(address.copy_with(userinfo=b""))
    if url and not clean_link(url):
        raise InputError("--url takes a web address, such as https://discuss.pytorch.org")
    return Hints(url, frozenset(tag.lower() for tag in tags or []))


def entry_named(entry_id: str, folders: list[Path]) -> Path:
    for path in entry_files(folders):
        if path.stem == entry_id:
            if is_installed(path):
                raise InputError(f"--add-source can't change {entry_id}: {INSTALLED}")
            return path
    raise InputError(f"--add-source takes an entry's id, and there is no {entry_id}")


def outcome_rows(paths: list[Path], folders: list[Path], failures: list[Path]) -> Iterator[Row]:
    from ingest.contributed import ingest_outcomes

    own = [folder for folder in folders if not is_installed(folder)]
    for path in paths:
        try:
            yield from ingest_outcomes(path, own)
        except InputError as error:
            reason = str(error) if path.name in str(error) else f"{path}: {error}"
            if own != folders and reason.endswith("no such entry"):
                reason += f" of your own; {INSTALLED}"
            tell(f"error: {reason}")
            failures.append(path)


def with_source_added(rows: list[Row], entry: Path) -> list[Row]:
    from ingest.drafts.add_source import add_source

    if len(rows) != 1:
        raise InputError(f"--add-source takes one thread, and these are {len(rows)}")
    if not rows[0]["url"]:
        raise InputError("this file doesn't say where it came from: give its address with --url")
    added = add_source(entry, rows[0]["url"])
    tell(f"added the thread to {entry}" if added else f"{entry} already links to the thread")
    return [{**rows[0], "source_of": entry.stem}]


class Report:
    """Prints rows as they come: as lines to read, or as one JSON array."""

    def __init__(self, as_json: bool) -> None:
        self.as_json, self.count = as_json, 0

    def __enter__(self) -> "Report":
        return self

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self.as_json:
                print(",\n" if self.count else "[", json.dumps(row), sep="", end="")
            else:
                show(describe_draft(row) if "path" in row else describe_outcome(row))
            self.count += 1

    def __exit__(self, failure: object, *_: object) -> None:
        if self.as_json and (self.count or not failure):
            show("]" if self.count else "[]")


def describe_outcome(row: Row) -> str:
    recorded = "recorded" if row["changed"] else "nothing new"
    return f"{row['id']}: {row['outcome']} ({recorded}); its proof is {row['proof']}"


def describe_draft(row: Row) -> str:
    fix = f"post {row['fix_post']} ({'; '.join(row['evidence'])})"
    lines = [
        f"{STATUS[row['status']]} {row['path']}",
        f"    error: {row['template'] or 'none found'}",
        f"    fix:   {fix if row['fix_post'] else 'none, the thread is unanswered'}",
    ]
    if row["matches"] and "source_of" not in row:
        link = "" if row["url"] else " --url ADDRESS"
        lines += [
            f"    known: {', '.join(row['matches'])}",
            f"           the same cause? Ingest it with --add-source {row['matches'][0]}{link}",
            "           another cause? Go on from the draft with `kb new ID --from DRAFT`",
        ]
    return "\n".join(lines)
