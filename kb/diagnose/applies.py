"""Say how an entry stands to the user's versions."""

from collections.abc import Mapping

from kb.card import Applies, Card, Run
from kb.versions import is_affected, is_nightly, release, stated_version


def is_same(theirs: str, ours: str) -> bool:
    """Someone who says 2.3 has named the 2.3.1 that was run. A nightly was never run."""
    is_a_release = stated_version(theirs) is not None and not is_nightly(theirs)
    return is_a_release and f"{release(ours)}.".startswith(f"{release(theirs)}.")


def known_libraries(card: Card, versions: Mapping[str, str]) -> list[str]:
    return [name for name in dict.fromkeys([*card.libraries, *card.affected]) if name in versions]


def ran_on(run: Run, card: Card, versions: Mapping[str, str]) -> bool:
    names = known_libraries(card, versions)
    return bool(names) and all(is_same(versions[n], run.versions.get(n, "")) for n in names)


def applies(card: Card, versions: Mapping[str, str]) -> Applies:
    if not known_libraries(card, versions):
        return "unknown"
    # A nightly lies between two releases, so a range can't rule it out.
    released = {name: version for name, version in versions.items() if not is_nightly(version)}
    if is_affected(card.affected, released) is False:
        return "unaffected"
    theirs = [run for run in card.outcomes if ran_on(run, card, versions)]
    if any(run.broken == "failed" and run.fixed in ("passed", "not run") for run in theirs):
        return "likely" if card.proof == "reported" else "tested"
    all_known = all(name in versions for name in card.libraries)
    if theirs and all_known and all(run.broken == "passed" for run in theirs):
        return "unaffected"
    return "likely"
