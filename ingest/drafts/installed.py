"""Tell an installed copy's entries, which the next update replaces, from those worth changing."""

from pathlib import Path

from kb.places import SHIPPED_ENTRIES


def is_installed(path: Path) -> bool:
    if {"site-packages", "dist-packages"} & set(path.parts):
        return True
    # `pip install --target` can use a folder of any name.
    shipped = SHIPPED_ENTRIES.resolve()
    return path.is_relative_to(shipped) and any(shipped.parents[1].glob("knownfix-*.dist-info"))
