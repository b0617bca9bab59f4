"""What is compared: the product, and two baselines over the same entries."""

from collections.abc import Callable, Iterable
from functools import cache
from types import SimpleNamespace
from typing import Any

from eval.metrics import Reply
from kb.answer import Answer
from kb.card import Card
from kb.knowledge_base import KnowledgeBase

System = Callable[[str], Reply]
RESULTS = 5


def reply_of(answer: Answer) -> Reply:
    confidence = answer.results[0].confidence if answer.results else 0.0
    cards, is_sure = [result.card for result in answer.results], answer.verdict == "match"
    return Reply(cards, answer.verdict != "none", confidence, is_sure, len(answer.offered))


def baseline(base: KnowledgeBase, part: Any) -> System:
    """The whole paste as the query, and always an answer."""

    def reply(text: str) -> Reply:
        scores = part.search(text, RESULTS)
        cards = [*map(base.index.catalogue.card, scores)]
        return Reply(cards, bool(cards), max(scores.values(), default=0.0))

    return cache(reply)


def baselines(base: KnowledgeBase) -> dict[str, System]:
    parts = {"dense only": base.index.meanings, "BM25 only": base.index.keywords}
    return {name: baseline(base, part) for name, part in parts.items() if part}


@cache
def all_cards(base: KnowledgeBase) -> list[Card]:
    return base.cards()


def without(base: KnowledgeBase, numbers: set[int]) -> KnowledgeBase:
    """The same knowledge base with some cards hidden, which is far cheaper than indexing again."""
    index = base.index

    def hide(part: Any) -> SimpleNamespace | None:
        def search(text: str, count: int) -> dict[int, float]:
            scores = part.search(text, count + len(numbers))
            return dict([item for item in scores.items() if item[0] not in numbers][:count])

        return SimpleNamespace(search=search) if part else None

    def templates_for(words: Iterable[str]) -> list[tuple[str, int]]:
        return [row for row in index.catalogue.templates_for(words) if row[1] not in numbers]

    def endings_among(sentences: Iterable[str]) -> list[tuple[str, int]]:
        return [row for row in index.catalogue.endings_among(sentences) if row[1] not in numbers]

    kept = {
        "endings_among": endings_among,
        "card": index.catalogue.card,
        "rarities": index.catalogue.rarities,
    }
    smaller: Any = SimpleNamespace(
        catalogue=SimpleNamespace(templates_for=templates_for, **kept),
        keywords=hide(index.keywords),
        meanings=hide(index.meanings),
        why_no_meanings=index.why_no_meanings,
    )
    return KnowledgeBase(smaller)
