"""Answer a few words, such as "Half bias type", when they come from one error or symptom."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from kb.card import Card
from kb.diagnose.context import has_sign_of_field
from kb.diagnose.hit import DESCRIBED, Hit
from kb.index.catalogue import Catalogue
from kb.index.texts import message_texts, whole_text
from kb.paste.model import Passage
from kb.template import split_exception
from kb.words import WORD, stem, terms, terms_of

MOST_WORDS = 8
# Chinese and Japanese put no spaces between words, which are about two characters long.
ANY_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
# What it takes to be proposed, set by hand. `kb eval` shows the effect under "short".
MIN_WEIGHT = 0.5  # the rarities of the words in the message, summed
MIN_COVERAGE = 0.7
MIN_FIT = 0.88
SHORT_MESSAGE = 5  # in a longer one, two words that lie apart are there by chance
UNKNOWN_WORD = 0.6  # the rarity of a word that no entry has
CONTEXT = 0.4  # a word such as "LoRA" says where it happened, and counts this much when absent
ELSEWHERE = 0.6  # the worth of a word that is in the entry but not in its message
IN_ORDER, OF_MESSAGE, DESCRIPTION = 0.3, 0.15, 0.95


def is_fragment(text: str) -> bool:
    return len(text) <= 30 * MOST_WORDS and len(ANY_WORD.findall(text)) <= MOST_WORDS


def pairs_of(text: str) -> set[tuple[str, str]]:
    """Neighbouring words, with and without the small ones between them."""
    return {*pairwise(map(stem, WORD.findall(text.lower()))), *pairwise(terms(text))}


@dataclass(frozen=True)
class Words:
    terms: set[str]
    pairs: set[tuple[str, str]]


@lru_cache(maxsize=8192)
def words_of(text: str) -> Words:
    return Words(set(terms(text)), pairs_of(text))


@dataclass(frozen=True)
class Query:
    words: Words
    weights: dict[str, float]
    context: set[str]

    @classmethod
    def from_text(cls, text: str, catalogue: Catalogue) -> "Query":
        words = Words(set(terms(text)), pairs_of(text))
        weights = dict.fromkeys(words.terms, UNKNOWN_WORD) | catalogue.rarities(words.terms)
        context = {term for word in text.split() if has_sign_of_field(word) for term in terms(word)}
        return cls(words, weights, context)

    def is_in(self, words: Words) -> bool:
        return len(self.words.terms) > 1 and self.words.terms <= words.terms

    def weigh(self, some: set[str]) -> float:
        return sum(self.weights[term] for term in some)

    def score(self, message: Words, card: Card) -> float:
        """0 unless the message, helped by the rest of its entry, covers most of the query."""
        inside = self.words.terms & message.terms
        if self.weigh(inside) < MIN_WEIGHT or inside <= self.context:
            return 0.0
        outside = self.words.terms - inside
        covered = self.weigh(inside) + ELSEWHERE * self.weigh(outside & terms_of(whole_text(card)))
        excused = (1 - CONTEXT) * self.weigh(outside & self.context)
        coverage = min(covered / (self.weigh(self.words.terms) - excused), 1)
        in_order = len(self.words.pairs & message.pairs) / max(len(self.words.pairs), 1)
        if coverage + IN_ORDER * (in_order - 0.5) < MIN_COVERAGE:
            return 0.0
        if len(self.words.terms) == 2 and not in_order and len(message.terms) > SHORT_MESSAGE:
            return 0.0
        return coverage + IN_ORDER * in_order + OF_MESSAGE * len(inside) / len(message.terms)


def texts_of(card: Card) -> list[str]:
    """Each wording with its exception's name, and the quoted ones."""
    names = [split_exception(message)[0] or "" for message in card.messages]
    texts = message_texts(card)
    return [*map(" ".join, zip(names, texts, strict=False)), *texts[len(names) :]]


def best_hit(query: Query, card: Card) -> Hit:
    """A description counts only if it holds every word, and then a little less than a message."""
    descriptions = [w for w in map(words_of, [card.title, *card.asked_as]) if query.is_in(w)]
    described = DESCRIPTION * max((query.score(words, card) for words in descriptions), default=0.0)
    quoted = max((query.score(words_of(text), card) for text in texts_of(card)), default=0.0)
    if described > quoted:
        return Hit(card, "fragment", described, measures={DESCRIBED: 1})
    return Hit(card, "fragment", quoted)


def fragment_hits(catalogue: Catalogue, text: str, cards: list[Card]) -> list[Hit]:
    query = Query.from_text(text, catalogue)
    hits = [hit for card in cards if (hit := best_hit(query, card)).fit]
    most = max((hit.fit for hit in hits), default=0.0)
    best = (hit for hit in hits if hit.fit >= MIN_FIT * most)
    return [replace(hit, fit=hit.fit / most, passage=Passage("loose", text)) for hit in best]
