"""Propose entries for text that holds no known message, by its keywords and its meaning."""

from collections.abc import Iterable

from kb.card import Card
from kb.diagnose.hit import Features, Hit
from kb.index.catalogue import Catalogue
from kb.index.texts import message_texts
from kb.paste.model import Passage
from kb.template import split_exception
from kb.words import terms, terms_of

KEYWORD_WEIGHT = 0.25  # of the best BM25 score, beside a cosine
PROPOSED = 5
CLOSE = 0.72  # a cosine


def blend(cosines: dict[int, float], keywords: dict[int, float]) -> dict[int, float]:
    """Card numbers, best first. An entry that one side missed gets that side's lowest score."""
    lowest, highest = min(cosines.values(), default=0.0), max(keywords.values(), default=1.0)
    least = min(keywords.values(), default=0.0)
    scores = {
        number: cosines.get(number, lowest) + KEYWORD_WEIGHT * keywords.get(number, least) / highest
        for number in cosines | keywords
    }
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def meaning_hits(
    catalogue: Catalogue, scores: dict[int, float], cosines: dict[int, float], is_told: bool
) -> list[Hit]:
    """`is_told` is for a person's own account, as against a message that no entry has."""
    hits, best = [], max(scores.values(), default=1.0)
    for number in list(scores)[:PROPOSED] if cosines else []:
        # Scaled so that the range in which cosines differ is about that of the other features.
        measures = {"meaning_cosine": 4 * (cosines.get(number, min(cosines.values())) - 0.5)}
        measures["meaning_is_close"] = cosines.get(number, 0) >= CLOSE
        measures["meaning_of_an_account"] = is_told
        measures["meaning_of_no_message"] = is_told and not catalogue.card(number).messages
        fit = max(1 - 4 * (1 - scores[number] / best), 0.01)
        hits.append(Hit(catalogue.card(number), "meaning", fit, measures=measures))
    return hits


def shared_words(catalogue: Catalogue, error: set[str], card: Card) -> Features:
    """With the nearest of its wordings: as a share of the error's weight, and of the wording's."""
    wordings = [terms_of(text) for text in message_texts(card)]
    rarities = catalogue.rarities(error.union(*wordings))

    def weigh(words: Iterable[str]) -> float:
        return sum(rarities.get(word, 1.0) for word in words)

    ours = max(wordings, key=lambda words: weigh(words & error))
    shared = weigh(ours & error)
    return {
        "keywords_of_error": shared / (weigh(error) or 1),
        "keywords_of_message": shared / (weigh(ours) or 1),
    }


def keyword_hits(catalogue: Catalogue, error: Passage, scores: dict[int, float]) -> list[Hit]:
    """For a raised error whose wording no entry has, as from another release."""
    words, best = set(terms(split_exception(error.text)[1])), max(scores.values(), default=1.0)
    proposed = ((catalogue.card(n), score / best) for n, score in list(scores.items())[:PROPOSED])
    return [
        Hit(card, "keywords", fit, "", error, measures=shared_words(catalogue, words, card))
        for card, fit in proposed
        if card.messages
    ]
