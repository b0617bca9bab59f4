"""Find templates that a message follows in part: clipped, retyped, or from another release."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from kb.card import Card
from kb.diagnose.hit import Hit
from kb.index.catalogue import Catalogue
from kb.paste.model import Passage
from kb.signals import is_a
from kb.template import PLACEHOLDER, split_exception
from kb.words import WORD, stem, terms, terms_of

Words = tuple[str, ...]
VALUE = "\0"
PATH = re.compile(r"(?<!\S)[^\s/]*/[^\s/]*/\S*")  # two errors from one file or site are still two
LONGEST_LINE_WORDS = 80
SMALL_WORD = 0.08  # the weight of a word such as "the", beside a rarity between 0 and 1
EDGE_WORDS = 3
CODE_DIGITS = 3
# What it takes to be proposed. The ranker decides what it takes to be believed.
LEAST_SHARED, LEAST_AGREEMENT = 0.6, 0.4
ENOUGH_SHARED = 4.0
SWAP = 0.4  # a word in place of another changes the meaning more often than a missing one does


def split_words(message: str) -> Words:
    text = split_exception(message)[1].lower().replace("n't", " not")
    pieces = PLACEHOLDER.split(PATH.sub("{}", text))
    words = [[*map(stem, WORD.findall(piece)), VALUE] for piece in pieces]
    return tuple(word for piece in words for word in piece)[:-1][:LONGEST_LINE_WORDS]


words_of = lru_cache(maxsize=8192)(split_words)  # for templates: a paste must not stay in a cache


@dataclass(frozen=True)
class Alignment:
    shared: float  # the weight of the words that both have, in the same order
    differing: float  # of those that only one has, where the other was not merely cut short
    is_clipped: bool

    @property
    def agreement(self) -> float:
        return self.shared / (self.shared + self.differing) if self.shared else 0.0

    @property
    def is_worth_weighing(self) -> bool:
        return self.shared >= LEAST_SHARED and self.agreement >= LEAST_AGREEMENT

    @property
    def measures(self) -> dict[str, float]:
        return {
            "near_disagreement": 1 - self.agreement,
            "near_shared": min(self.shared / ENOUGH_SHARED, 1),
            "near_clipped": self.is_clipped,
        }


def weigh(words: Words | set[str], weights: dict[str, float]) -> float:
    return sum(weights.get(word, SMALL_WORD) for word in words if word != VALUE)


def is_swap(theirs: Words, ours: Words, weights: dict[str, float]) -> bool:
    """Each has a word with meaning here, and it is not the same one misspelt or cut short."""
    first, second = ("".join(word for word in side if word in weights) for side in (theirs, ours))
    if not (first and second) or VALUE in ours or second.startswith(first):
        return False
    return SequenceMatcher(None, first, second).ratio() < 0.8


def align(line: Words, template: Words, weights: dict[str, float]) -> Alignment:
    shared = differing = 0.0
    steps = SequenceMatcher(None, line, template, autojunk=False).get_opcodes()
    for position, (step, line_from, line_to, template_from, template_to) in enumerate(steps):
        theirs, ours = line[line_from:line_to], template[template_from:template_to]
        if step == "equal":
            shared += weigh(ours, weights)
            continue
        if position in (0, len(steps) - 1):
            edge = slice(EDGE_WORDS) if position else slice(-EDGE_WORDS, None)
            theirs, ours = theirs[edge], ours[edge]
            differing += min(weigh(theirs, weights), weigh(ours, weights))
        else:
            differing += weigh(ours if VALUE in ours else ours + theirs, weights) / 2
        differing += SWAP * is_swap(theirs, ours, weights)
    return Alignment(shared, differing, is_clipped=" ".join(template).startswith(" ".join(line)))


def could_fit(line: Words, template: Words, weights: dict[str, float]) -> bool:
    # A long number that opens a template is a status or an error code: 404 is not 429.
    codes = [word for word in template[:EDGE_WORDS] if word.isdigit() and len(word) >= CODE_DIGITS]
    if any(code not in line for code in codes) and any(map(str.isdigit, line)):
        return False
    return weigh(set(line) & set(template), weights) >= LEAST_SHARED


@lru_cache(maxsize=8192)
def may_vary(template: str) -> bool:
    """One changed name makes a wrapper, or one of Python's own messages, another error."""
    return not (is_a("generic", template) or is_a("wrappers", template))


def near_hits(catalogue: Catalogue, passage: Passage, cards: list[Card]) -> list[Hit]:
    words = split_words(passage.text)
    templates = {m for card in cards for m in card.messages if may_vary(m)}
    meaningful = set(terms(passage.text)).union(*map(terms_of, templates))
    weights = dict.fromkeys(meaningful, 1.0) | catalogue.rarities(meaningful)
    possible = (t for t in templates if could_fit(words, words_of(t), weights))
    aligned = {template: align(words, words_of(template), weights) for template in possible}
    quality = {t: a.shared * a.agreement for t, a in aligned.items() if a.is_worth_weighing}
    hits = []
    for card in cards:
        if fitting := [message for message in card.messages if message in quality]:
            template = max(fitting, key=quality.__getitem__)
            fit, measures = quality[template] / max(quality.values()), aligned[template].measures
            hits.append(Hit(card, "near", fit, template, passage, measures=measures))
    return hits
