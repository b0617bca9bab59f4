"""From the ranked causes to one answer."""

from dataclasses import replace

from kb.answer import Answer
from kb.card import Result
from kb.diagnose import context
from kb.diagnose.applies import applies
from kb.diagnose.candidates import Candidate
from kb.diagnose.causes import Causes
from kb.diagnose.ranker import Ranker, fitted_ranker
from kb.index import Index
from kb.paste.model import Paste
from kb.words import flat

MOST_RESULTS = 5
PRIVATE_LEAD = 3  # times as likely as the next
ASKED_FROM = 0.1  # a less likely rival is not worth a question of its own
DOES_NOT_FIT = "The details of your error do not fit this cause well, so it may be another."
WAS_CAUGHT = "The program logged another error and went on. This is about the one that ended it."
ABOUT_ANOTHER_ERROR = "No entry fits the first error in the paste; this answer is about another."


def is_settled(ranked: list[Candidate], ranker: Ranker) -> bool:
    first, *rest = ranked
    if first.hit.is_described or first.wants_a_sign:
        return False
    if first.hit.stage == "history":
        return "history_is_a_guess" not in first.features
    if first.hit.card.private and not first.hit.card.when:
        # No weight says how often a team's own error has a cause that they did not write down.
        chances = (rival.result.confidence for rival in rest if not rival.wants_a_sign)
        return first.result.confidence >= PRIVATE_LEAD * max(chances, default=0)
    return first.result.confidence >= ranker.match_from


def question_for(ranked: list[Candidate]) -> str:
    """A yes points to the first. Where the process has said that yes, the doubt is the rival."""
    first, *rest = ranked
    if "live_true" in first.features and rest and rest[0].result.confidence >= ASKED_FROM:
        return f'Can you rule out "{rest[0].hit.card.title}"?'
    return first.hit.card.ask or f"Does this describe your case: {first.hit.card.title}?"


def from_ranked(ranked: list[Candidate], causes: Causes, ranker: Ranker, most: int) -> Answer:
    results, notes = [candidate.result for candidate in ranked[:most]], []
    is_a_match = is_settled(ranked, ranker)
    if causes.history and causes.from_history and ranked[0].hit.stage != "history":
        # It says when the name came and went, which holds whichever entry is right.
        beside = replace(causes.from_history.result, confidence=results[-1].confidence)
        results, notes = [*results[: most - 1], beside], [causes.history.summary]
    if is_a_match:
        return Answer("match", results=results, causes=len(results), notes=notes)
    question = question_for(ranked)
    return Answer("ambiguous", question=question, results=results, causes=len(results), notes=notes)


def with_nearest(answer: Answer, causes: Causes, ranker: Ranker) -> Answer:
    weighed = {c.hit.card.id: c for found in reversed(causes.reached) for c in found}
    known = {result.card.id for result in answer.results} | causes.describer.ruled_out
    nearest = [
        Result(
            card,
            applies(card, causes.paste.versions),
            ["near, but not a match"],
            confidence=ranker.ranked([weighed[card.id]])[0].result.confidence
            if card.id in weighed
            else 0.0,
            stage="meaning" if causes.stages.cosines else "keywords",
        )
        for card in causes.stages.nearest(2 * MOST_RESULTS)
        if card.id not in known
    ]
    return replace(answer, results=[*answer.results, *nearest][: max(MOST_RESULTS, answer.causes)])


def shown_error(causes: Causes, ranked: list[Candidate]) -> str | None:
    """With nothing raised, the paste's first warning need not be what was recognised."""
    error = causes.paste.error
    if causes.stages.raised or not ranked or not ranked[0].hit.template:
        return error
    line = ranked[0].hit.line
    return error if error and flat(error) in flat(line or "") else line


def answer_from(causes: Causes, ranker: Ranker, most: int = MOST_RESULTS) -> Answer:
    paste, stages = causes.paste, causes.stages
    rivals = causes.rivals(ranker)
    ranked = ranker.ranked(rivals) if rivals else []
    if ranked:
        answer = from_ranked(ranked, causes, ranker, most)
    else:
        answer = Answer("none", guide=context.general_guide(paste))
    if not ranked or ranked[0].hit.is_described:
        answer = with_nearest(answer, causes, ranker)

    notes = list(answer.notes)
    if ranked and ranked[0].hit.passage.role == "other":
        notes.append(ABOUT_ANOTHER_ERROR)
    if paste.caught:
        notes.append(WAS_CAUGHT)
    if stages.lacked_the_model:
        notes.append(stages.index.why_no_meanings)
    # A description can lead to a warning's entry, though no warning was pasted.
    only_harmless = any(
        first.card.harmless and first.stage not in ("meaning", "keywords")
        for first in answer.offered[:1]
    )
    is_clear = answer.verdict != "none" and not (stages.raised or only_harmless)
    is_clear |= answer.verdict == "match" and not only_harmless and not ranked[0].hit.card.general
    if ranked and "when_false" in ranked[0].features:
        notes.append(DOES_NOT_FIT)
    own_frame = context.own_frame(paste)
    return replace(
        answer,
        error=shown_error(causes, ranked),
        versions=paste.versions,
        platforms=sorted(paste.platforms),
        failed_in=context.failed_in(paste),
        own_frame=str(own_frame) if own_frame else None,
        own_line=context.own_line(paste),
        seen=context.seen(paste),
        other_errors=paste.others,
        missing=None if is_clear else context.missing_evidence(paste, only_harmless),
        notes=notes,
    )


def diagnose(
    index: Index, paste: Paste, use_model: bool = True, most: int = MOST_RESULTS
) -> Answer:
    return answer_from(Causes(index, paste, use_model), fitted_ranker(), most)
