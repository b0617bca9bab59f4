"""Find templates whose every word is in the paste. Case, punctuation and wrapping may differ."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

from kb.diagnose.hit import Hit
from kb.diagnose.placeholders import read_gap
from kb.index.catalogue import Catalogue
from kb.paste.model import Passage
from kb.signals import is_a
from kb.template import PLACEHOLDER
from kb.words import flat, joined, searched_form, word_places

TRIED_STARTS = 50
ENOUGH_CHARS = 70  # more fixed text than this makes a template longer, not more specific
LENGTH, NAMES_A_VALUE = 0.3, 1.2
MISSHAPEN = 0.8
WORDS = re.compile(r"[A-Za-z0-9](?:.*[A-Za-z0-9])?", re.DOTALL)


@dataclass(frozen=True)
class Part:
    """The words between two placeholders, with a space at each end that must be a word's edge."""

    words: str
    ends_a_name: bool  # 'torch' in quotes must not match 'torch._six'


@lru_cache(maxsize=8192)
def parts_of(template: str) -> tuple[Part, ...]:
    pieces = PLACEHOLDER.split(searched_form(template))
    parts = []
    for position, piece in enumerate(pieces):
        words = flat(piece)
        if position > 0 and piece[:1].isalnum():
            words = words.lstrip()
        if position < len(pieces) - 1 and piece[-1:].isalnum():
            words = words.rstrip()
        is_quoted = piece.rstrip(".").endswith(("'", '"'))
        if words.strip():
            is_last = position == len(pieces) - 1
            parts.append(Part(words, is_quoted or (is_last and is_a("generic", template))))
    return tuple(parts)


@lru_cache(maxsize=8192)
def gaps_of(template: str) -> list[str]:
    """The placeholders and punctuation before, between and after its parts."""
    form, gaps = searched_form(template), [""]
    for piece, placeholder in zip_longest(PLACEHOLDER.split(form), PLACEHOLDER.findall(form)):
        if flat(piece).strip():
            before, after = WORDS.split(piece) if WORDS.search(piece) else ("", "")
            gaps[-1:] = [gaps[-1] + before, after]
        else:
            gaps[-1] += piece
        gaps[-1] += placeholder or ""
    return gaps


def fixed_chars(template: str) -> int:
    return sum(len(part.words.strip()) for part in parts_of(template))


@dataclass(frozen=True)
class Match:
    template: str
    spans: list[range]  # where its fixed parts are

    def fills_in(self, rival: "Match") -> bool:
        """Whether this template's fixed text takes in the whole of one of the rival's values."""
        values = [(left.stop, right.start) for left, right in pairwise(rival.spans)]
        if rival.template.rstrip(".'\"`])").endswith("}"):
            values.append((rival.spans[-1].stop, rival.spans[-1].stop + 2))
        return any(
            s.start <= start and stop <= s.stop
            for s in self.spans
            for start, stop in values
            if stop > start + 1
        )


class Text:
    def __init__(self, text: str) -> None:
        self.original = text
        self.joined = joined(text)
        self.flat = self.joined.replace(".", " ")

    def find(self, part: Part, start: int, last_start: int) -> int:
        """Where the part ends, or -1."""
        while (start := self.flat.find(part.words, start, last_start + len(part.words))) >= 0:
            end = start + len(part.words) - 1
            if not (part.ends_a_name and self.joined[end] == "."):
                return end
            start += 1
        return -1

    def match(self, template: str) -> Match | None:
        parts = parts_of(template)
        longest_value = 40 + 8 * fixed_chars(template)
        start = 0
        for _ in range(TRIED_STARTS if parts else 0):
            if (start := self.find(parts[0], start, len(self.flat))) < 0:
                break
            ends = [start]
            for part in parts[1:]:
                ends.append(self.find(part, ends[-1], ends[-1] + longest_value))
                if ends[-1] < 0:
                    break
            else:
                spans = [
                    range(stop - len(part.words.strip()), stop)
                    for part, end in zip(parts, ends, strict=True)
                    for stop in [end + (not part.words.endswith(" "))]
                ]
                return Match(template, spans)
        return None

    @cached_property
    def places(self) -> list[int]:
        return word_places(self.original)

    def values(self, match: Match) -> dict[str, str] | None:
        """What the text has where the template has placeholders. None if that has another form."""
        if "{" not in match.template or len(self.places) != len(self.flat):
            return {}  # a few letters outside ASCII change their length in lower case
        starts = [self.places[span.start] for span in match.spans]
        ends = [self.places[span.stop - 1] + 1 for span in match.spans]
        between = zip([0, *ends], [*starts, len(self.original)], strict=True)
        found: dict[str, str] = {}
        for n, (gap, (start, end)) in enumerate(zip(gaps_of(match.template), between, strict=True)):
            if PLACEHOLDER.search(gap):
                text, is_last = self.original[start:end], n == len(starts)
                text = text.strip().partition("\n")[0] if is_last else text
                if (values := read_gap(gap, text, n == 0, is_last)) is None:
                    return None
                found = values | found
        return {name: value for name, value in found.items() if name}


def specificity(match: Match, rivals: list[Match]) -> float:
    """Long enough is enough. Beyond that, it counts to name a value that a rival leaves open."""
    chars = fixed_chars(match.template)
    points = min(chars / ENOUGH_CHARS, 1) + LENGTH * chars / (chars + ENOUGH_CHARS)
    if is_a("wrappers", match.template) or is_a("echoes", match.template):
        points /= 4
    return points + NAMES_A_VALUE * any(match.fills_in(rival) for rival in rivals)


def best_matches(text: Text, templates: Iterable[str]) -> dict[str, Match]:
    return {match.template: match for match in filter(None, map(text.match, templates))}


def exact_hits(catalogue: Catalogue, passage: Passage) -> list[Hit]:
    text = Text(passage.text)
    rows = catalogue.templates_for(set(text.flat.split()))
    matches = best_matches(text, {template for template, _ in rows})
    values = {template: text.values(match) for template, match in matches.items()}
    # Where the words fit but the brackets don't, the template is about another form of value.
    rivals = [match for template, match in matches.items() if values[template] is not None]
    points = {
        template: specificity(match, rivals) * (1 if match in rivals else MISSHAPEN)
        for template, match in matches.items()
    }
    held = sorted((row for row in rows if row[0] in points), key=lambda row: points[row[0]])
    best_of_card = {number: template for template, number in held}
    values_of_card: dict[int, dict[str, str]] = {number: {} for number in best_of_card}
    for template, number in held:
        values_of_card[number] |= values[template] or {}
    most = max(points.values(), default=1)
    return [
        Hit(
            catalogue.card(n),
            "exact",
            points[template] / most,
            template,
            passage,
            values_of_card[n],
        )
        for n, template in best_of_card.items()
    ]
