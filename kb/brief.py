"""The short answer for a terminal: about a dozen lines, so that the fix stays in sight."""

import re
import textwrap
from collections.abc import Mapping

from kb import wording
from kb.answer import Answer
from kb.card import Result
from kb.diagnose.applies import boundary_sentence
from kb.render import PROOF_COLOURS, add_example, add_own_line
from kb.text_page import BOLD, DIM, RED, YELLOW, Page

MOST_EXAMPLE_LINES, MOST_GUIDE_STEPS = 8, 3
REFERS_BACK = r"^[^.`]{0,60}\b(?:those|that (?:list|folder|text|path|version|value))\b"


def add_cause(page: Page, result: Result, is_sure: bool, versions: Mapping[str, str]) -> None:
    card = result.card
    page.wrapped(wording.findings(result), BOLD)
    # The history's cause is about their very name and version.
    cause = card.cause.partition("\n\n")[0] if card.proof == "inspected" else card.title
    page.wrapped(f"{'Cause' if is_sure else 'Likeliest cause'}: {cause}", BOLD, hanging="  ")
    page.wrapped(boundary_sentence(card, versions), hanging="  ")
    paragraphs = card.fix.split("\n\n")
    leads_on = paragraphs[0].endswith(":") or "```" in card.fix
    first, *rest = "\n".join(paragraphs[: None if leads_on else 1]).split("\n")
    if card.check and re.search(REFERS_BACK, first):
        page.wrapped(f"Check: {' '.join(card.check.split())}", hanging="  ")
    page.wrapped(f"Fix: {first}", hanging="  ")
    if rest:
        page.markdown("\n".join(rest))
    add_example(page, card, MOST_EXAMPLE_LINES)
    page.wrapped(wording.short_proof(result), PROOF_COLOURS[card.proof], hanging="  ")


def render_brief(
    answer: Answer, page: Page, error_is_in_sight: bool = False, has_options: bool = True
) -> str:
    if answer.error and not error_is_in_sight:
        page.line(textwrap.shorten(answer.error, max(page.width, 40), placeholder=" ..."), RED)
    add_own_line(page, answer)
    if answer.verdict == "none":
        page.wrapped(wording.NO_MATCH, BOLD)
    for result in answer.offered[:1]:
        add_cause(page, result, answer.verdict == "match", answer.versions)
    if answer.question:
        page.wrapped(f"To settle it: {answer.question}", BOLD, hanging="  ")
    titles = (other.card.title for other in answer.runners_up)
    for title in (title for title in titles if title not in (answer.question or "")):
        page.wrapped(f"If not: {title}", hanging="  ")
    for remark in wording.remarks(answer) + wording.other_errors(answer)[:3]:
        page.wrapped(remark, YELLOW)
    if answer.guide:
        page.wrapped(f"{wording.GUIDE}: {answer.guide.title}", BOLD)
        for step in answer.guide.steps[:MOST_GUIDE_STEPS]:
            page.wrapped(f"- {step}", hanging="  ")
    entries = [r.card.id for r in answer.offered[:1] if r.card.proof != "inspected"]
    shown = "".join(f", or `kb show {entry}`" for entry in entries)
    what = "The nearest entries" if answer.verdict == "none" else "More"
    if has_options and answer.results:
        page.wrapped(f"{what}: add `--full`{shown}", DIM)
    return str(page)
