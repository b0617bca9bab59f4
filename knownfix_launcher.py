"""Start the `kb` command so that the user's own modules can't take the place of ours.

`PYTHONPATH=.` is usual in ML projects, and so are files named `eval.py` or `bot.py`. This module
lies outside our packages because their names may be taken, `kb` included. It changes imports in
this process only, so the command under `kb run` gets the user's environment as it is.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

OUR_PACKAGES = ("kb", "bot", "ingest", "eval")
OUR_FOLDER = os.path.dirname(os.path.abspath(__file__))


class OurPackagesFinder:
    """Finds our packages beside this file, whatever `sys.path` holds."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [OUR_FOLDER]) if name in OUR_PACKAGES else None


def search_users_folders_last() -> None:
    """Their `tokenizers.py` must not hide ours either. A cluster may supply libraries there."""
    named = [os.curdir, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    try:
        users_folders = set(map(os.path.abspath, named)) - {OUR_FOLDER}
    except FileNotFoundError:  # the current folder was deleted
        users_folders = set(named) - {OUR_FOLDER}
    sys.path.sort(key=lambda folder: folder in users_folders)


def main() -> None:
    sys.meta_path.insert(0, OurPackagesFinder)
    search_users_folders_last()
    from kb import cli

    cli.main()


if __name__ == "__main__":
    main()
