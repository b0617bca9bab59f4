"""Choose releases that agree with each other and with what the user has, and write the command."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from kb.names.history import History
from kb.names.releases import numbers, position
from kb.names.store import Release, Store
from kb.versions import canonical, in_range

REQUIREMENT = re.compile(r"([\w.-]+) *(?:\[[^\]]*\])? *\(?([^();]*)\)?")  # none with a marker
PLAIN_PATH = re.compile(r"[\w./\\:~+@-][\w./\\:~+@ ()-]*")


@cache
def parse_requirement(line: str) -> tuple[str, str]:
    found = REQUIREMENT.fullmatch(line)
    return (canonical(found[1]), found[2].replace(" ", "")) if found else ("", "")


def declared(release: Release, library: str) -> str:
    """The versions of `library` that a release asks for. Empty if any will do."""
    requirements = map(parse_requirement, release.requires)
    return ",".join(wanted for name, wanted in requirements if name == library and wanted)


@lru_cache(maxsize=4096)
def allows(specifier: str, version: str) -> bool:
    try:
        return not specifier or in_range(version, specifier)
    except ValueError:  # old releases have forms such as ">=1.9.*"
        return True


def agree(library: str, release: Release, others: Mapping[str, Release]) -> bool:
    return all(
        allows(declared(release, name), other.version)
        and allows(declared(other, library), release.version)
        for name, other in others.items()
        if name != library
    )


def installed(history: History, versions: Mapping[str, str]) -> dict[str, Release]:
    """The user's libraries that have a history, with what each declares where that is known."""
    found = {}
    for store in history.stores() if versions else ():
        if version := versions.get(store.library):
            at = position(store, version)
            read = at is not None and numbers(store.versions[at]) == numbers(version)
            found[store.library] = store.releases[at or 0] if read else Release(version, [])
    return found


def installable(store: Store, releases: int, python: str | None) -> list[Release]:
    """Oldest first. Those for the user's Python, unless there are none."""
    chosen = [release for at, release in enumerate(store.releases) if releases >> at & 1]
    chosen = [release for release in chosen if not release.yanked] or chosen
    return [release for release in chosen if not python or allows(release.python, python)] or chosen


def nearest_first(releases: list[Release], version: str) -> list[Release]:
    """Upgrades before downgrades, the nearest series first, and its last patch first."""
    theirs = numbers(version)
    newest_first = releases[::-1]
    later = [release for release in newest_first if numbers(release.version) > theirs]
    earlier = [release for release in newest_first if numbers(release.version) <= theirs]
    return sorted(later, key=lambda release: numbers(release.version)[:2]) + earlier


@dataclass
class Plan:
    pins: dict[str, Release]
    floor: str | None = None  # the first pin may be this or any later version
    unpinned: list[str] = field(default_factory=list)  # named so that pip keeps them in step
    clashes: list[str] = field(default_factory=list)  # have no release that goes with the pins

    def command(self, python: str | None) -> str:
        wanted = [f'"{name}=={release.version}"' for name, release in self.pins.items()]
        if self.floor:
            wanted[0] = f'"{next(iter(self.pins))}>={self.floor}"'
        return " ".join([pip_for(python), "install", *wanted, *self.unpinned])


def pip_for(python: str | None) -> str:
    """The path comes from a paste and goes to a shell, so an odd one is not used."""
    if not python or not PLAIN_PATH.fullmatch(python):
        return "python -m pip"
    return f'"{python}" -m pip' if re.search(r"[ ()]", python) else f"{python} -m pip"


def plan_move(
    history: History, store: Store, options: list[Release], versions: Mapping[str, str]
) -> Plan:
    """Take the first option that suits the rest. Failing that, move the rest to suit the first."""
    have = installed(history, versions)
    # Some old releases declare no bounds at all, which does not make them suit everything.
    bound = [name for name in have if declared(options[0], name)]
    telling = (r for r in options if all(declared(r, name) for name in bound))
    release = next((r for r in telling if agree(store.library, r, have)), options[0])
    plan = Plan({store.library: release})
    for _ in have:  # one move can force another
        for other in history.stores():
            theirs = have.get(other.library)
            if theirs is None or other.library in (*plan.pins, *plan.clashes):
                continue
            if not agree(other.library, theirs, plan.pins):
                usable = installable(other, other.everything, versions.get("python"))
                fitting = [r for r in usable if agree(other.library, r, plan.pins)]
                if fitting:
                    plan.pins[other.library] = nearest_first(fitting, theirs.version)[0]
                else:
                    plan.clashes.append(other.library)
    return plan
