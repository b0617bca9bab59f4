from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ingest.drafts.installed import is_installed
from kb.errors import InputError
from kb.files import write_atomically
from kb.places import entry_files, entry_folders
from kb.terminal import show, tell


def command(
    name: Annotated[
        str, typer.Argument(metavar="[AREA/]ID", help="Such as dtype/float64-labels-in-mse-loss.")
    ],
    draft: Annotated[
        Path | None, Option("--from", metavar="DRAFT", help="Start from a draft of `kb ingest`.")
    ] = None,
    entries: Annotated[
        Path | None, Option(metavar="DIR", help="Put it in this folder, such as your team's.")
    ] = None,
) -> None:
    """Start an entry, from nothing or from a draft."""
    from ingest.drafts import scaffold
    from kb.entry.lint import ID

    if not all(map(ID.fullmatch, name.split("/", 1))) or len(name) > 120:
        raise InputError(f"{name} is not ID or AREA/ID, in lower-case words joined by hyphens")
    if draft and not draft.is_file():
        raise InputError(f"there is no draft at {draft}")
    folders = entry_folders([entries] if entries and entries.exists() else [])
    path = (entries or folders[0]) / f"{name}.md"
    if not entries and is_installed(path):
        raise InputError("an update would remove an entry put here: give a folder with --entries")
    for taken in (other for other in entry_files(folders) if other.stem == path.stem):
        raise InputError(f"{taken} already has this id: choose another")
    write_atomically(path, scaffold.from_draft(draft) if draft else scaffold.from_nothing())
    show(str(path).removeprefix(f"{Path.cwd()}/"))
    team = f" --entries {entries}" if entries else ""
    tell(f"`kb lint {path.stem}{team}` says what is left to do")
