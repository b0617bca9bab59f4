"""An entry as HTML: in an answer, on a page of its own, and in a list."""

from collections.abc import Mapping
from urllib.parse import quote

from bot.markup import bullets, diff, inline, link, prose, tag, text, with_code
from kb import Card, Result, wording
from kb.diagnose.applies import ran_on

BADGES = {
    "verified": "✓ verified",
    "simulated": "≈ simulated",
    "inspected": "inspected, not run",
    "reported": "reported, not run",
}


def badge(card: Card) -> str:
    return tag("span", BADGES[card.proof], f"badge {card.proof}")


def title_link(card: Card) -> str:
    if card.proof == "inspected":  # it has no entry
        return inline(card.title)
    return link(f"entries/{quote(card.id)}", inline(card.title))


def section(name: str, inner: str) -> str:
    return f"<h4>{name}</h4>{inner}" if inner else ""


def version_grid(card: Card, versions: Mapping[str, str]) -> str:
    rows = []
    for run in card.outcomes:
        is_theirs = ran_on(run, card, versions)
        cells = [
            text(wording.run_versions(run)) + (tag("b", "yours", "yours") if is_theirs else ""),
            tag("span", text(wording.run_result(run)), wording.run_kind(run)),
        ]
        rows.append(tag("tr", "".join(tag("td", cell) for cell in cells)))
    theirs = {name: versions[name] for name in card.libraries if name in versions}
    if rows and theirs and not any(ran_on(run, card, versions) for run in card.outcomes):
        yours = text(wording.listed(theirs)) + tag("b", "yours", "yours")
        rows.append(f"<tr><td>{yours}</td><td>not run</td></tr>")
    return tag("table", "".join(rows), "grid")


def proof(card: Card, versions: Mapping[str, str]) -> str:
    sentence = tag("p", inline(wording.proof_sentence(card)), "quiet")
    return section("Proof", sentence + version_grid(card, versions))


def sources(card: Card) -> str:
    links = [link(source, text(source.partition("://")[2])) for source in card.sources]
    return section("Sources", bullets(links, "sources"))


def result_html(result: Result, versions: Mapping[str, str]) -> str:
    card = result.card
    parts = [
        tag("p", with_code(wording.findings(result)), "finding"),
        tag("h3", f"{title_link(card)} {badge(card)}"),
        tag("p", wording.APPLIES[result.applies], f"applies {result.applies}"),
        section("Fix", prose(card.fix) + (diff(card.changes) if card.changes else "")),
        proof(card, versions),
        sources(card),
        section("Cause", prose(card.cause)),
        tag("p", f"Why it matched: {with_code(wording.reasons(result))}", "quiet"),
    ]
    return tag("div", "".join(parts), "card")


def entry_html(card: Card) -> str:
    names = ("Symptom", "Environment", "Cause", "Check", "Fix")
    parts = [
        tag("h1", f"{inline(card.title)} {badge(card)}"),
        *(section(name, prose(getattr(card, name.lower()) or "")) for name in names),
        section("What the fix changes", diff(card.changes) if card.changes else ""),
        section("Reproduction", diff(card.diff) if card.diff else ""),
        proof(card, {}),
        sources(card),
    ]
    return tag("div", "".join(parts), "card")


def list_html(cards: list[Card]) -> str:
    return bullets([f"{title_link(card)} {badge(card)}" for card in cards], "entries")
