"""Among the errors in a paste, find the one to explain."""

import re
from dataclasses import dataclass

from kb.paste.caught import is_logged, is_secondary, survived
from kb.paste.scan import Raised
from kb.signals import is_a, signal

SAME_START_CHARS = 60
MOST_ERRORS = 12


@dataclass
class Incident:
    """One failure: the error that matters, and those that wrap, caused or echo it."""

    main: Raised
    related: list[Raised]
    caught: bool = False  # the program went on after it


def shape(error: Raised) -> str:
    """Ranks print one error with different numbers, and a title repeats it cut short."""
    without_module = re.sub(r"^(\w+\.)+(?=\w+(:|$))", "", error.message)
    return re.sub(r"[^a-z]+", "", without_module.lower())[:SAME_START_CHARS]


def is_vague(error: Raised) -> bool:
    """`Error: …` and a bare name say less than a typed exception with a message."""
    return ": " not in error.message or error.message.startswith("Error:")


def repeated_inside(wrapper: Raised) -> list[Raised]:
    marker = signal("repeats_after").search(wrapper.block)
    rest = wrapper.block[marker.end() :].strip() if marker else ""
    return [Raised(rest.split("\n"), wrapper.frames)] if rest else []


def incident_of(chain: list[Raised], caught: bool) -> Incident:
    """The last error of a chain is the library's own account, unless it wraps or guesses."""
    if all(map(is_secondary, chain)):
        chain = chain + repeated_inside(chain[-1])
    primary = [error for error in chain if not is_secondary(error)]
    telling = [error for error in primary if not is_vague(error)]
    known = [error for error in telling if not is_a("guesses", error.message)]
    unwrapped = [error for error in chain if not is_a("wrappers", error.message)]
    main = (known or telling or primary or unwrapped[:1] or chain[:1])[-1]
    related = [error for error in reversed(chain) if error is not main]
    return Incident(main, related[:MOST_ERRORS], caught)


def follows(chain: list[Raised], error: Raised) -> bool:
    if error.chained or all(map(is_secondary, chain[-3:])):
        return True
    # An error that was only logged has no echo, but a launcher may still wrap it.
    was_logged = is_logged(chain) and bool(chain[-1].frames)
    return is_a("wrappers", error.message) or (is_a("echoes", error.message) and not was_logged)


def chains(errors: list[Raised]) -> list[list[Raised]]:
    found: list[list[Raised]] = []
    for error in errors:
        if found and follows(found[-1], error):
            found[-1].append(error)
        else:
            found.append([error])
    return found


def fullness(incident: Incident) -> tuple[int, bool, int]:
    main = incident.main
    return len(shape(main)), not main.message.endswith("..."), len(main.frames)


def incidents(errors: list[Raised], has_ranks: bool = False) -> list[Incident]:
    """The separate failures, the decisive one first: the earliest fatal one with a traceback."""
    distinct: list[Incident] = []
    found = chains(errors)
    for incident in map(incident_of, found, survived(found, has_ranks)):
        new = shape(incident.main)
        for position, known in enumerate(distinct):
            old = shape(known.main)
            if new.startswith(old) or old.startswith(new):
                fuller = max(known, incident, key=fullness)
                fuller.main.frames = max(known.main.frames, incident.main.frames, key=len)
                fuller.caught = known.caught and incident.caught
                distinct[position] = fuller
                break
        else:
            distinct = [*distinct[: MOST_ERRORS - 1], incident]
    return sorted(
        distinct, key=lambda i: (i.caught, is_vague(i.main), not (i.main.frames or i.related))
    )
