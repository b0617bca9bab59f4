"""Find entries that say what another says, or that would answer in another's place."""

from collections.abc import Iterator
from functools import cached_property

from kb.entry.guards import words
from kb.entry.model import Entry
from kb.template import fits_exactly, fixed_parts

SIGNS = ("clues", "when", "unless", "frequency")
SAME_TEXT = 0.8  # the share of their words that two texts have in common
SAME_TEXT_IN_SIBLINGS = 0.6


def overlap(ours: int, theirs: int) -> float:
    """Of two sets of words, held as bits because every pair of entries is compared."""
    return (ours & theirs).bit_count() / ((ours | theirs).bit_count() or 1)


def weight(message: str) -> int:
    return len("".join(fixed_parts(message)))


class Profile:
    """What is compared of an entry, worked out once."""

    def __init__(self, entry: Entry, bits: dict[str, int]) -> None:
        self.entry, self.id = entry, entry.id
        advice = set(words(f"{entry.sections['Cause']} {entry.sections['Fix']}"))
        self.advice = sum(1 << bits.setdefault(word, len(bits)) for word in advice)
        self.questions = {frozenset(words(text)): text for text in entry.header.asked_as}
        self.symptom = " ".join(entry.sections["Symptom"].split())
        self.anchors = {m: max(fixed_parts(m), key=len) for m in entry.header.messages}
        self.run = entry.hash if entry.diff else None

    @cached_property
    def own_weight(self) -> int:
        """How much of the message in its Symptom its own templates account for."""
        return max(map(weight, self.fitting(self.symptom)), default=0)

    def fitting(self, text: str) -> list[str]:
        return [m for m, anchor in self.anchors.items() if anchor in text and fits_exactly(m, text)]


def duplicate(ours: Profile, theirs: Profile, siblings: bool) -> str | None:
    if ours.run and ours.run == theirs.run:
        return "has the same reproduction as"
    if overlap(ours.advice, theirs.advice) >= (SAME_TEXT_IN_SIBLINGS if siblings else SAME_TEXT):
        return "gives nearly the same cause and fix as"
    return None


def taken_queries(ours: Profile, theirs: Profile, siblings: bool) -> Iterator[tuple[str, str]]:
    header, other = ours.entry.header, theirs.entry
    for same in ours.questions.keys() & theirs.questions.keys():
        yield "asked_as", f"{other.id} is also asked as {ours.questions[same]!r}: reword one"
    if siblings:
        if header.frequency == other.header.frequency == "usual":
            yield "frequency", f"its sibling {other.id} is `usual` too: only one can come first"
        elif all(getattr(header, field) == getattr(other.header, field) for field in SIGNS):
            yield "messages", f"nothing tells it from its sibling {other.id}: give one `clues`"
    elif not (header.general or header.frequency == "rare"):
        # A template with less fixed text than the other entry's own loses to it, and takes nothing.
        for message in ours.fitting(theirs.symptom):
            if weight(message) >= theirs.own_weight > 0:
                remedy = "narrow it, or spell it as that entry does to make them siblings"
                yield "messages", f"{message!r} takes the queries of {other.id}: {remedy}"


class Neighbours:
    """The entries that are served, ready to be compared with one more."""

    def __init__(self, entries: list[Entry]) -> None:
        self.bits: dict[str, int] = {}
        self.profiles = [Profile(entry, self.bits) for entry in entries]

    def near(self, ours: Profile, siblings: set[str]) -> list[Profile]:
        """A quick first pass, which leaves few to look at closely."""
        quoting = {
            p.id for text in ours.anchors.values() for p in self.profiles if text in p.symptom
        }
        named = siblings | quoting
        return [
            theirs
            for theirs in self.profiles
            if theirs.id in named
            or (ours.run and ours.run == theirs.run)
            or not ours.questions.keys().isdisjoint(theirs.questions)
            or overlap(ours.advice, theirs.advice) >= SAME_TEXT
        ]

    def check(self, entry: Entry, siblings: set[str]) -> Iterator[tuple[str, str]]:
        ours = Profile(entry, self.bits)
        for theirs in (other for other in self.near(ours, siblings) if other.id != ours.id):
            if how := duplicate(ours, theirs, theirs.id in siblings):
                yield "title", f"it {how} {theirs.id}: add your wording and source there instead"
            yield from taken_queries(ours, theirs, theirs.id in siblings)
