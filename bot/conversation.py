"""The conversation about one error. It knows nothing of Gradio, and keeps no state of its own."""

from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel

from bot.intents import Intent, intent_of
from kb import Answer, KnowledgeBase, Result
from kb.paste import read_paste
from kb.paste.model import Paste

YES, NO, UNSURE = "Yes", "No", "I don't know"
WORKED, FAILED, WHY, SCRIPT = "That fixed it", "That didn't work", "Why?", "Show the script"
DETAIL_WORDS = 25


class State(BaseModel, frozen=True):
    """All that is remembered. It travels with the page, so any server can take the next turn."""

    text: str = ""  # the paste under discussion, with any details added since
    versions: dict[str, str] = {}  # said after the paste
    ruled_out: list[str] = []
    confirmed: str | None = None
    private: bool = False  # its page says that nothing is kept, whatever the server does by now


@dataclass(frozen=True)
class Turn:
    state: State
    said: str = ""  # a sentence that comes before whatever is shown
    show: Literal["nothing", "fix", "miss", "checks", "why", "script"] = "nothing"
    answer: Answer | None = None
    causes: list[Result] = field(default_factory=list)  # still possible; the first is current
    question: str | None = None
    choices: list[str] = field(default_factory=list)
    vote: tuple[str, bool] | None = None  # an entry, and whether it helped


def present(base: KnowledgeBase, state: State, said: str = "") -> Turn:
    """The likeliest cause that is left."""
    answer = base.search(state.text, state.versions)
    causes = [r for r in answer.results[: answer.causes] if r.card.id not in state.ruled_out]
    causes.sort(key=lambda result: result.card.id != state.confirmed)
    if not causes:
        said = "That was the last cause that I know for this error." if answer.causes else said
        return Turn(state, said, "miss", answer)
    first = causes[0].card
    in_doubt = answer.verdict == "ambiguous" or (bool(state.ruled_out) and len(causes) > 1)
    question = first.ask if in_doubt and first.id != state.confirmed else None
    choices = [YES, NO, UNSURE] if question else [WORKED, FAILED]
    choices += [WHY, SCRIPT] if first.diff else [WHY]
    return Turn(state, said, "fix", answer, causes, question, choices)


def follow_up(base: KnowledgeBase, now: Turn, intent: Intent) -> Turn:
    state, current = now.state, now.causes[0].card.id
    without_it = state.model_copy(update={"ruled_out": [*state.ruled_out, current]})
    match intent:
        case "yes" if now.question:
            return present(
                base, state.model_copy(update={"confirmed": current}), "Then this is it."
            )
        case "no" if now.question:
            return present(base, without_it, "Then it is not that. The next likeliest:")
        case "failed" | "no":
            return replace(present(base, without_it, "Then try this:"), vote=(current, False))
        case "worked" | "yes":
            return Turn(
                state, "Good. Paste the next error whenever you like.", vote=(current, True)
            )
        case "unsure":
            return replace(now, said="This will settle it:", show="checks")
        case "script":
            return replace(now, show="script")
    return replace(now, show="why")


def adds_detail(base: KnowledgeBase, now: Turn, paste: Paste) -> bool:
    """Words that point to one of the causes in hand, or that say nothing by themselves."""
    if not now.causes or len(paste.text.split()) > DETAIL_WORDS:
        return False
    alone = base.search(paste.text).offered
    return not alone or alone[0].card.id in {result.card.id for result in now.causes}


def with_detail(base: KnowledgeBase, now: Turn, paste: Paste) -> Turn:
    fuller = now.state.model_copy(update={"text": f"{paste.text}\n\n{now.state.text}"})
    turn = present(base, fuller, "With that in mind:")
    before = {result.card.id: result.why for result in now.causes}
    changed = [r.card.id for r in turn.causes if r.why != before.get(r.card.id)]
    if changed and changed == [turn.causes[0].card.id]:  # it points to that cause and no other
        return present(base, fuller.model_copy(update={"confirmed": changed[0]}), turn.said)
    if changed:
        return turn
    if now.question:
        said = "That doesn't tell the causes apart. If it is a new problem, paste its error."
        return replace(now, said=said, show="checks")
    return present(base, State(text=paste.text, versions=now.state.versions))


def respond(base: KnowledgeBase, state: State, message: str) -> Turn:
    """Raises `InputError` for a message that can't be searched."""
    paste = read_paste(message)
    if not paste.text.strip():
        return Turn(state, base.search(message).missing or "")
    intent = intent_of(paste)
    if intent != "error" and paste.versions:
        state = state.model_copy(update={"versions": {**state.versions, **paste.versions}})
    if intent == "versions":
        if not state.text:
            return Turn(state, "Noted. Now paste the error.")
        return present(base, state, "For those versions:")

    now = present(base, state) if state.text else Turn(state)
    if intent == "words" and adds_detail(base, now, paste):
        return with_detail(base, now, paste)
    if intent in ("error", "words"):
        # Versions that were told before any error are meant for the first one.
        versions = {} if state.text else {**state.versions, **paste.versions}
        return present(base, State(text=paste.source, versions=versions))
    if not now.causes:
        return Turn(state, "I have no cause in hand. Paste an error, or describe what goes wrong.")
    return follow_up(base, now, intent)
