"""Lay an answer out as text for a terminal. It uses no library, as loading one would show."""

import os
import re
import shutil
import sys
import textwrap

from kb import wording
from kb.answer import Answer
from kb.card import Card, Result
from kb.terminal import printable

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
PROOF_COLOURS = {"verified": GREEN, "simulated": CYAN, "inspected": CYAN, "reported": YELLOW}
WIDEST = 100
SHOWN_ERROR_CHARS = 300
INLINE_CODE = re.compile(r"`[^`\n]+`")
KEPT_SPACE = "\0"


class Page:
    def __init__(self, colour: bool, width: int) -> None:
        self.colour = colour
        self.width = width
        self.lines: list[str] = []

    @classmethod
    def for_stream(cls, stream: object = None) -> "Page":
        is_terminal = getattr(stream or sys.stdout, "isatty", bool)()
        wanted = is_terminal and os.environ.get("TERM") != "dumb"
        colour = bool(wanted or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")

        return cls(
            colour, min(shutil.get_terminal_size().columns, WIDEST) if is_terminal else WIDEST
        )

    def __str__(self) -> str:
        return "\n".join(self.lines).strip("\n")

    def line(self, text: str = "", style: str = "") -> None:
        text = printable(text)
        self.lines.append(f"\x1b[{style}m{text}\x1b[0m" if style and self.colour and text else text)

    def wrapped(self, text: str, style: str = "", indent: str = "") -> None:
        """A command in backticks stays on one line, so that it can be copied."""
        text = INLINE_CODE.sub(lambda code: code[0].replace(" ", KEPT_SPACE), printable(text))
        options = {"break_long_words": False, "break_on_hyphens": False}
        for line in textwrap.wrap(text, max(self.width - len(indent), 20), **options):  # type: ignore[arg-type]
            self.line(indent + line.replace(KEPT_SPACE, " "), style)

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, BOLD)

    def markdown(self, text: str, indent: str = "  ") -> None:
        in_code = False
        for line in text.split("\n"):
            if line.lstrip().startswith("```"):
                in_code = not in_code
            elif in_code or not line.strip():
                self.line(f"{indent}  {line}".rstrip(), CYAN)
            else:
                self.wrapped(line, indent=indent)

    def section(self, name: str, text: str | None) -> None:
        if text:
            self.heading(name)
            self.markdown(text)

    def diff(self, diff: str) -> None:
        for line in diff.split("\n"):
            self.line(f"  {line}".rstrip(), {"-": RED, "+": GREEN}.get(line[:1], ""))


def add_proof(page: Page, card: Card) -> None:
    page.line()
    page.line(f"Proof: {card.proof}", f"{BOLD};{PROOF_COLOURS[card.proof]}")
    page.wrapped(wording.proof_sentence(card), indent="  ")
    width = max((len(wording.run_versions(run)) for run in card.outcomes), default=0)
    for run in card.outcomes:
        page.line(f"  {wording.run_versions(run):{width}}  {wording.run_result(run)}")


def add_sources(page: Page, card: Card) -> None:
    if card.sources:
        page.heading("Sources")
        for source in card.sources:
            page.line(f"  {source}")


def add_result(page: Page, result: Result, number: str = "") -> None:
    card = result.card
    page.line()
    page.wrapped(f"{number}{card.title}", BOLD)
    page.wrapped(wording.APPLIES[result.applies], YELLOW if result.applies == "unaffected" else "")
    page.section("Fix", card.fix)
    if card.changes:
        page.line()
        page.diff(card.changes)
    page.section("Cause", card.cause)
    page.section("Check", card.check)
    add_proof(page, card)
    add_sources(page, card)
    page.line()
    page.wrapped(f"Why: {wording.reasons(result)}", DIM)
    if card.proof != "inspected":
        page.line(f"More: kb show {card.id}", DIM)


def add_alternative(page: Page, result: Result, number: str) -> None:
    card = result.card
    page.line()
    page.wrapped(f"{number}{card.title} [{card.proof}]", BOLD)
    page.wrapped(wording.APPLIES[result.applies], indent="  ")
    if card.check:
        page.markdown(f"Check: {card.check}")
    page.markdown("Fix: " + card.fix.partition("\n\n")[0])
    if card.proof != "inspected":
        page.line(f"  More: kb show {card.id}", DIM)


def add_miss(page: Page, answer: Answer) -> None:
    if answer.guide:
        page.heading(f"{wording.GUIDE}: {answer.guide.title}")
        for step in answer.guide.steps:
            page.wrapped(f"- {step}", indent="  ")
    if answer.results:
        page.heading(wording.NEAREST)
        for result in answer.results[:3]:
            page.wrapped(f"- {result.card.title} (`kb show {result.card.id}`)", DIM, "  ")


def render_answer(answer: Answer, page: Page) -> str:
    if answer.error:
        page.wrapped(textwrap.shorten(answer.error, SHOWN_ERROR_CHARS, placeholder=" ..."), RED)
    page.wrapped(answer.failed_in or "", DIM)
    for result in answer.offered[:1]:
        page.wrapped(wording.findings(result), BOLD)
    page.wrapped(wording.headline(answer), BOLD)
    for remark in wording.remarks(answer) + wording.other_errors(answer):
        page.wrapped(remark, YELLOW)
    if answer.verdict == "none":
        add_miss(page, answer)
        return str(page)
    first, *others = answer.offered
    add_result(page, first, "1. " if others else "")
    for number, result in enumerate(others, 2):
        add_alternative(page, result, f"{number}. ")
    if answer.question:
        page.line()
        which = "it is the first cause" if others else "this is the cause"
        page.wrapped(f"To settle it: {answer.question} If so, {which}.", BOLD)
    return str(page)


def render_card(card: Card, page: Page) -> str:
    page.wrapped(card.title, BOLD)
    for name in ("Symptom", "Environment", "Cause", "Check", "Fix"):
        page.section(name, getattr(card, name.lower()))
    if card.diff:
        page.heading("Reproduction")
        page.diff(card.diff)
    if setup := [
        line for line in (card.changes or "").split("\n") if line not in (card.diff or "")
    ]:
        page.heading("Set-up that the fix changes")
        page.diff("\n".join(setup))
    add_proof(page, card)
    add_sources(page, card)
    return str(page)
