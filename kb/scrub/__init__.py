"""Take secrets, user names and e-mail addresses out of text that will be kept or shared.

It goes by patterns, so it can miss some, and whoever shares the text must still read it. Scrub
before cutting: half a secret, or one without its name, may not be recognised.

Each pattern either has bounded repeats or consumes what it scans, so the time is linear.
"""

from collections.abc import Iterable

from kb.scrub.colour import without_colour
from kb.scrub.credentials import TOKEN, hide_credentials
from kb.scrub.labelled import PASSWORD_IN_URL
from kb.scrub.people import USER, hide_people
from kb.scrub.repeats import hide_repeats

__all__ = ["PASSWORD_IN_URL", "TOKEN", "scrub", "scrub_together"]


def scrub_together(texts: Iterable[str]) -> list[str]:
    """A secret or a user name that is recognised in one of the texts is hidden in all of them."""
    scrubbed: list[str] = []
    placeholders: dict[str, str] = {}
    for original in map(without_colour, texts):
        text, secrets = hide_credentials(original)
        text, names = hide_people(text, original)
        placeholders |= dict.fromkeys(secrets, TOKEN) | dict.fromkeys(names, USER)
        scrubbed.append(text)
    return hide_repeats(scrubbed, placeholders)


def scrub(text: str) -> str:
    return scrub_together([text])[0]
