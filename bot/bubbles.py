"""A turn of the conversation as HTML."""

import textwrap

from bot import cards
from bot.conversation import Turn
from bot.markup import bullets, copyable, diff, inline, prose, tag, text, with_code
from kb import Answer, wording
from kb.diagnose.context import own_frame
from kb.paste import read_paste
from kb.paste.clean import ANSI
from kb.scrub import scrub_together

SHOWN_ERROR_CHARS = 300
ECHOED_CHARS = 4_000
REPORT_CHARS = 6_000
ERROR_OPENING_CHARS, AFTER_ERROR_CHARS = 40, 1_000
READ_IT_FIRST = (
    "Read it before you post it. What looked like a key, a password, a user name or an e-mail"
    " address is hidden, but some may be left, and your data and project names are still there."
)


def both_ends(long: str, most: int) -> str:
    return long if len(long) <= most else f"{long[: most // 3]}\n[…]\n{long[-2 * most // 3 :]}"


def bubble(inner: str) -> str:
    """On one line, because Gradio takes the indentation off a message's lines."""
    return tag("div", inner, "kb").replace("\n", "&#10;")


def user_bubble(message: str) -> str:
    shown = text(ANSI.sub("", both_ends(message.strip(), ECHOED_CHARS)))
    return bubble(tag("pre", shown, "said"))


def understood(answer: Answer) -> str:
    error = textwrap.shorten(answer.error or "", SHOWN_ERROR_CHARS, placeholder=" …")
    remarks = [tag("p", with_code(remark), "remark") for remark in wording.remarks(answer)]
    remarks += [tag("p", text(line), "remark") for line in wording.other_errors(answer)]
    where = tag("p", text(answer.failed_in or ""), "quiet")
    return "".join([tag("pre", text(error), "raised"), where, *remarks])


def up_to_the_error(log: str, error: str | None) -> str:
    """A job may print far more after its traceback than a report has room for."""
    position = log.find(error[:ERROR_OPENING_CHARS]) if error else -1
    end = position + AFTER_ERROR_CHARS
    if len(log) <= REPORT_CHARS or position < 0 or end >= len(log):
        return both_ends(log, REPORT_CHARS)
    return both_ends(log[:end], REPORT_CHARS) + "\n[…]"


def report(turn: Turn, answer: Answer) -> str:
    """What to paste into an issue, a forum or an assistant."""
    pasted, versions = scrub_together([turn.state.text, wording.listed(answer.versions)])
    # The answer's error and frame are clipped, perhaps in mid-secret, so they are read anew.
    paste = read_paste(pasted)
    error = paste.error or (answer.error if answer.error and answer.error in pasted else None)
    facts = {
        "Error": error,
        "Versions": versions or "(add the output of `pip list`)",
        "Platform": ", ".join(answer.platforms),
        "Last frame in my code": own_frame(paste),
        "Causes ruled out": ", ".join(turn.state.ruled_out),
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    return "\n".join([*lines, "", textwrap.indent(up_to_the_error(pasted, error), "    ")])


def miss(turn: Turn, answer: Answer) -> str:
    parts = [understood(answer)]
    if not answer.causes:
        parts.append(tag("h3", wording.NO_MATCH))
    if answer.guide:
        steps = bullets([*map(inline, answer.guide.steps)])
        parts.append(cards.section(f"{wording.GUIDE}: {text(answer.guide.title)}", steps))
    # Without badges: a green one beside a mere neighbour would look like an answer.
    nearest = [cards.title_link(result.card) for result in answer.results[answer.causes :][:3]]
    parts.append(cards.section(wording.NEAREST, bullets(nearest, "entries")))
    copy = tag("p", READ_IT_FIRST) + copyable(text(report(turn, answer)), "Copy report")
    return "".join([*parts, cards.section("A report to ask with", tag("div", copy, "report"))])


def fix(turn: Turn, answer: Answer) -> str:
    is_first_look = not (turn.state.ruled_out or turn.state.confirmed or turn.said)
    # The question and its buttons come last, often out of sight.
    headline = wording.headline(answer) + (
        " The question below narrows it down." if turn.question else ""
    )
    parts = [understood(answer), tag("p", headline)] if is_first_look else []
    parts.append(cards.result_html(turn.causes[0], answer.versions))
    if turn.question:
        others = cards.list_html([result.card for result in turn.causes[1:3]])
        parts.append(cards.section("Other causes", others))
    return "".join(parts)


def checks(turn: Turn, answer: Answer) -> str:
    shown = [result.card for result in turn.causes[: 3 if turn.question else 1]]
    return "".join(
        cards.section(cards.title_link(card), prose(card.check or card.symptom)) for card in shown
    )


def why(turn: Turn, answer: Answer) -> str:
    result = turn.causes[0]
    return (
        cards.section("Why it happens", prose(result.card.cause))
        + cards.section("Why I think it is this", bullets([*map(with_code, result.why)]))
        + cards.section("To be sure", prose(result.card.check or ""))
    )


def script(turn: Turn, answer: Answer) -> str:
    card = turn.causes[0].card
    if card.diff is None:
        return tag("p", "This answer has no script.")
    key = "With the red lines it fails, and with the green ones it passes."
    if card.proof == "reported":
        key = "This script has not been run."
    elif not any(line[:1] in ("+", "-") for line in card.diff.split("\n")):
        key = "The script is the same on both sides: the fix is a version or a setting."
    return tag("p", key) + diff(card.diff)


def bot_bubble(turn: Turn) -> str:
    views = {"fix": fix, "miss": miss, "checks": checks, "why": why, "script": script}
    shown = views[turn.show](turn, turn.answer) if turn.answer and turn.show in views else ""
    question = tag("p", inline(turn.question or ""), "question")
    return bubble(tag("p", text(turn.said)) + shown + question)
