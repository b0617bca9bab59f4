"""Hold an entry's conditions against what its own runs printed."""

import re
from collections.abc import Iterable, Iterator

from kb.conditions import FIELD, Standing, stand
from kb.conditions.evaluate import names_in
from kb.conditions.scope import NAMES
from kb.diagnose.candidates import scope_of
from kb.diagnose.exact import Text
from kb.diagnose.hit import Hit
from kb.entry.model import Entry
from kb.entry.to_card import to_card
from kb.evidence import Evidence
from kb.index.texts import FENCED
from kb.paste import read_paste
from kb.paste.environment import PLATFORMS
from kb.paste.model import Paste
from kb.template import PLACEHOLDER

Finding = tuple[str, str]


def check_names(entry: Entry) -> Iterator[Finding]:
    header = entry.header
    placeholders = {p.strip("{}") for m in header.messages for p in PLACEHOLDER.findall(m)}
    said = [part for s in header.says for part in (*FIELD.findall(s.text), s.only_if) if part]
    for field, expressions in (("when", header.when), ("unless", header.unless), ("says", said)):
        for name in sorted(set().union(*map(names_in, expressions)) - NAMES - placeholders):
            yield field, f"`{name}` is none of its placeholders, and not in docs/conditions.md"
        for arguments in re.findall(r"\bon\(([^()]*)\)", "\n".join(expressions)):
            for name in sorted(set(re.findall(r"[\w-]+", arguments)) - PLATFORMS.keys()):
                yield field, f"there is no platform {name}: choose from {', '.join(PLATFORMS)}"


def own_pastes(entry: Entry) -> dict[str, str]:
    """What each run printed, with where it ran; and the message that Symptom quotes."""
    failed = [outcome for outcome in entry.outcomes if outcome.broken == "failed"]
    pastes = {o.traceback or o.error or "": f"its run in {o.environment or o.os}" for o in failed}
    quoted = filter(entry.shows_message, FENCED.findall(entry.sections["Symptom"]))
    return dict.fromkeys(quoted, "the message in its Symptom") | pastes


def standing_on(entry: Entry, paste: Paste) -> Standing | None:
    """None if the paste holds none of its messages."""
    for passage in paste.passages:
        text = Text(passage.text)
        if matches := [*filter(None, map(text.match, entry.header.messages))]:
            values = {
                name: v for match in matches for name, v in (text.values(match) or {}).items()
            }
            hit = Hit(to_card(entry), "exact", 1, matches[0].template, passage, values)
            return stand(hit.card, scope_of(hit, Evidence.from_paste(paste)))
    return None


def check_conditions(entry: Entry, siblings: Iterable[Entry]) -> Iterator[Finding]:
    yield from check_names(entry)
    rivals = [sibling for sibling in siblings if sibling.header.when]
    if not (entry.header.when or entry.header.unless or rivals):
        return
    problems: dict[Finding, str] = {}
    for text, where in own_pastes(entry).items():
        paste = read_paste(text)
        own = standing_on(entry, paste)
        if own is None or own.when:
            continue
        if own.ruled_out:
            problems["unless", "`unless` rules it out on {}: narrow it"] = where
        elif own.when is False:
            problems["when", "`when` is false on {}: widen it"] = where
        for rival in rivals if paste.frames else []:
            if (theirs := standing_on(rival, paste)) and theirs.when:
                remedy = "narrow that one, or give this entry one"
                problems["messages", f"the `when` of {rival.id} claims {{}}: {remedy}"] = where
    yield from ((field, problem.format(where)) for (field, problem), where in problems.items())
