"""Compare versions by their release part, so that `2.3.1+cu121` and `2.3.1.post100` are 2.3.1."""

import re
from collections.abc import Mapping

ALIASES = {"pytorch": "torch"}
RELEASE = re.compile(r"\d+(?:\.\d+)*")


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def library_name(name: str) -> str:
    """As people write it: `PyTorch`, `huggingface_hub`."""
    name = canonical(name.strip().replace(" ", "-"))
    return ALIASES.get(name, name)


def stated_version(text: str) -> str | None:
    """The version that a text starts with. None for `main`, `latest`, a range or a commit."""
    from packaging.version import VERSION_PATTERN

    found = re.match(VERSION_PATTERN, text[:100].lstrip("= "), re.VERBOSE | re.IGNORECASE)
    return found[0].lstrip("vV") if found and "." in found["release"] else None


def is_nightly(version: str) -> bool:
    """Any build from between two releases. A local part, as in `+git1a0b2c`, says nothing."""
    from packaging.version import Version

    stated = stated_version(version)
    return stated is not None and Version(stated).is_prerelease


def release(version: str) -> str:
    found = RELEASE.search(version)
    return found[0] if found else "0"


def in_range(version: str, specifier: str) -> bool:
    from packaging.specifiers import SpecifierSet

    return SpecifierSet(specifier).contains(release(version))


def is_affected(affected: Mapping[str, str], versions: Mapping[str, str]) -> bool | None:
    """Whether versions lie in all of an entry's ranges. None if they don't settle it."""
    inside = [in_range(versions[name], spec) for name, spec in affected.items() if name in versions]
    if not all(inside):
        return False
    return True if affected and len(inside) == len(affected) else None
