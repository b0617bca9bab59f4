"""Put the stages, the causes and the release history together into one answer."""

from collections.abc import Iterable
from dataclasses import replace

from kb import names
from kb.answer import Answer
from kb.diagnose import context
from kb.diagnose.causes import Cause, is_credible, is_settled, rank_causes
from kb.diagnose.hit import DESCRIBED, Hit
from kb.diagnose.stages import Stages
from kb.index import Index
from kb.paste.model import Paste
from kb.signals import is_a
from kb.words import flat

MOST_RESULTS = 5
WAS_CAUGHT = "The program logged another error and went on. This is about the one that ended it."
ABOUT_ANOTHER_ERROR = "No entry fits the first error in the paste; this answer is about another."


def first_credible(stages: Iterable[list[Hit]], paste: Paste) -> list[Cause]:
    for hits in filter(None, stages):
        if causes := [c for c in rank_causes(hits, paste) if is_credible(c, paste)]:
            return causes
    return []


def from_causes(causes: list[Cause]) -> Answer:
    results = [cause.result for cause in causes[:MOST_RESULTS]]
    if is_settled(causes):
        return Answer("match", results=results, causes=len(results))
    first = results[0].card
    question = first.ask or f"Does this describe your case: {first.title}?"
    return Answer("ambiguous", question=question, results=results, causes=len(results))


def is_about(cause: Cause, name: str) -> bool:
    """Its message has the name, or has a pattern for it that the entry shows with that name."""
    card = cause.hit.card
    shown = "" if card.general else f"{card.symptom} {card.diff or ''}"
    return flat(name) in flat(f"{cause.hit.template} {shown}")


def with_history(causes: list[Cause], history: names.NameAnswer) -> Answer:
    """An entry about that very name comes first and gains the range. No other hides the history."""
    about_it = [cause for cause in causes if is_about(cause, history.name)]
    specific = [
        cause for cause in causes if not cause.hit.card.general and not cause.lacks_its_clue
    ]
    curated = about_it or ([] if history.decisive else specific)
    if not curated:
        results = [history.result, *(cause.result for cause in causes)][:MOST_RESULTS]
        return Answer("match", results=results, causes=len(results))
    answer = from_causes(curated[: MOST_RESULTS - 1])
    results = [*answer.results, history.result]
    return replace(answer, results=results, causes=len(results), notes=[history.summary])


def with_nearest(answer: Answer, stages: Stages) -> Answer:
    known = {result.card.id for result in answer.results}
    nearest = [result for result in stages.nearest(MOST_RESULTS) if result.card.id not in known]
    return replace(answer, results=[*answer.results, *nearest][:MOST_RESULTS])


def shown_error(paste: Paste, stages: Stages, causes: list[Cause]) -> str | None:
    """With nothing raised, the paste's first warning need not be what was recognised."""
    if stages.raised or not causes:
        return paste.error
    hit = causes[0].hit
    is_the_warning = paste.error and (
        hit.why == DESCRIBED or flat(paste.error) in flat(hit.line or "")
    )
    return paste.error if is_the_warning else hit.line


def diagnose(index: Index, paste: Paste, use_model: bool = True) -> Answer:
    stages = Stages(index, paste, use_model)
    causes, history = first_credible(stages.by_message(), paste), names.explain(paste)
    if not (causes or history):
        causes = first_credible(stages.by_likeness(), paste)
    if (
        causes
        and context.is_from_another_field(paste)
        and not is_a("field", causes[0].hit.template)
    ):
        causes = []

    if history:
        answer = with_history(causes, history)
    elif causes:
        answer = from_causes(causes)
        if causes[0].hit.why == DESCRIBED:
            answer = with_nearest(answer, stages)
    else:
        answer = Answer(
            "none", results=stages.nearest(MOST_RESULTS), guide=context.general_guide(paste)
        )

    notes = list(answer.notes)
    if causes and any(p.role == "other" and p.text == causes[0].hit.text for p in paste.passages):
        notes.append(ABOUT_ANOTHER_ERROR)
    if paste.caught:
        notes.append(WAS_CAUGHT)
    if stages.lacked_the_model:
        notes.append(index.why_no_meanings)
    only_harmless = bool(answer.offered) and answer.offered[0].card.harmless
    is_clear = answer.verdict != "none" and not (stages.raised or only_harmless)
    own_frame = context.own_frame(paste)
    return replace(
        answer,
        error=shown_error(paste, stages, causes),
        versions=paste.versions,
        platforms=sorted(paste.platforms),
        failed_in=context.failed_in(paste),
        own_frame=str(own_frame) if own_frame else None,
        other_errors=paste.others,
        missing=None if is_clear else context.missing_evidence(paste, only_harmless),
        notes=notes,
    )
