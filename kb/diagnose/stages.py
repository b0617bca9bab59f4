"""Look for the paste's error, cheapest way first: a known message never waits for a model."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from kb.card import Card, Result
from kb.diagnose.applies import applies
from kb.diagnose.exact import exact_hits
from kb.diagnose.hit import Hit
from kb.index import Index
from kb.paste.model import Paste
from kb.signals import is_a
from kb.template import split_exception
from kb.words import sentence_ends

CANDIDATES = 30
QUERY_CHARS = 600
LOOSE_LINES = 8
OTHER_ERRORS = 2


def is_an_exception(hit: Hit) -> bool:
    name = split_exception(hit.template)[0]
    return bool(name) and not str(name).endswith("Warning")


def is_quoted_by_a_warning(hit: Hit) -> bool:
    return is_an_exception(hit) and "Warning: " in (hit.line or "")


class Stages:
    def __init__(self, index: Index, paste: Paste, use_model: bool) -> None:
        self.index = index
        self.paste = paste
        self.use_model = use_model
        self.lacked_the_model = False
        self.raised = any(passage.role == "decisive" for passage in paste.passages)
        self.query = (paste.error or paste.prose or paste.text)[:QUERY_CHARS]

    def with_keywords(self, text: str) -> list[Card]:
        return [*map(self.index.catalogue.card, self.index.keywords.search(text, CANDIDATES))]

    def exact(self, *roles: str) -> Iterator[list[Hit]]:
        for passage in self.paste.passages:
            if passage.role in roles:
                hits = exact_hits(self.index.catalogue, passage.text)
                if self.raised:  # a warning beside an exception is rarely its explanation
                    hits = [
                        hit for hit in hits if not hit.card.harmless or passage.role == "decisive"
                    ]
                if self.raised and passage.role == "loose":
                    hits = [*filter(is_an_exception, hits)]
                if passage.role != "decisive" and self.raised:
                    hits = [hit for hit in hits if not is_a("wrappers", hit.template)]
                if not self.raised and any(hit.card.harmless for hit in hits):
                    hits = [hit for hit in hits if not is_quoted_by_a_warning(hit)]
                yield hits

    def near(self, *lines: str) -> Iterator[list[Hit]]:
        from kb.diagnose.near import near_hits

        for line in lines:
            yield near_hits(self.index.catalogue, line, self.with_keywords(line))

    def by_message(self) -> Iterator[list[Hit]]:
        """Entries whose message is in the paste word for word."""
        if self.raised:
            yield from self.exact("decisive", "related")
            return
        found = list(self.exact("loose", "code"))
        yield from ([hit for hit in hits if not hit.card.harmless] for hits in found)
        yield self.by_ending()
        # Below a traceback that was cut short, a harmless warning is not the trouble.
        yield from found if not self.paste.frames else []

    def by_ending(self) -> list[Hit]:
        catalogue, prose = self.index.catalogue, self.paste.prose
        rows = catalogue.endings_among(sentence_ends(prose))
        counts = Counter(number for _, number in rows)
        most, why = max(counts.values(), default=1), "the end of its message matched"
        sentences = {number: sentence for sentence, number in rows}
        return [Hit(catalogue.card(n), counts[n] / most, why, sentences[n], prose) for n in counts]

    def by_likeness(self) -> Iterator[list[Hit]]:
        from kb.diagnose.fragment import fragment_hits, is_fragment

        paste = self.paste
        if self.raised:
            yield from self.near(self.query)
            yield from self.exact("other", "loose")
            yield from self.near(*[o for o in paste.others if o not in paste.caught][:OTHER_ERRORS])
        else:
            lines = [line for line in paste.prose.split("\n") if len(line.split()) > 2]
            if not is_fragment(paste.text):
                yield from self.near(*dict.fromkeys([self.query, *lines[: -LOOSE_LINES - 1 : -1]]))
        if is_fragment(paste.text) and not self.raised:
            yield fragment_hits(self.index.catalogue, paste.text, self.with_keywords(paste.text))
        if not self.raised and not paste.frames:
            from kb.diagnose.meaning import meaning_hits

            yield meaning_hits(self.index.catalogue, self.blended, self.cosines)

    @cached_property
    def cosines(self) -> dict[int, float]:
        # For an error's own text, keywords rank as well as the model does, and need no wait.
        if self.raised or not self.use_model:
            return {}
        meanings = self.index.meanings
        self.lacked_the_model = meanings is None and bool(self.index.why_no_meanings)
        return meanings.search(self.query, CANDIDATES) if meanings else {}

    @cached_property
    def blended(self) -> dict[int, float]:
        from kb.diagnose.meaning import blend

        return blend(self.cosines, self.index.keywords.search(self.query, CANDIDATES))

    def nearest(self, count: int) -> list[Result]:
        cards = map(self.index.catalogue.card, list(self.blended)[:count])
        return [
            Result(c, applies(c, self.paste.versions), ["near, but not a match"]) for c in cards
        ]
