"""Show how conditions come out: `python -m eval.explain TEXT`, `- < FILE` or `--entries ID...`.

With ids, the pastes are those entries' own runs, their planted crashes, and the seen reports that
hold their messages.
"""

import sys
from collections.abc import Iterator

from eval import cases
from eval.planted import LIVE, read_programs
from kb import KnowledgeBase
from kb.conditions import stand
from kb.conditions.live import Live
from kb.diagnose.candidates import scope_of
from kb.diagnose.causes import Causes
from kb.diagnose.exact import exact_hits
from kb.diagnose.ranker import fitted_ranker
from kb.diagnose.verdict import answer_from
from kb.entry.conditions import own_crashes, own_pastes
from kb.entry.parse import read_entries
from kb.paste import read_paste
from kb.paste.model import Paste
from kb.places import entry_files, entry_folders
from kb.terminal import show

SHOWN_LIVE = (
    *("call.function", "input.shape", "input.min", "input.max", "other.shape", "target.shape"),
    *("target.min", "target.max", "layer.name", "layer.type", "previous.type", "line.shapes"),
    *("model.name", "model.input", "model.trainable", "grad.enabled", "flow.cut"),
    *("flow.without_grad", "flow.carried", "flow.before_loop", "flow.shared"),
    *("history.kinds", "history.rows_kind", "history.rows_before"),
)


def of_process(live: Live) -> Iterator[str]:
    values = {name: v for name in SHOWN_LIVE if (v := live.lookup(name)) not in (None, "")}
    yield f"  live: {values}"
    yield f"  flow: {' <- '.join(live.flow_text.splitlines()[:8])[:600]}"


def explain(base: KnowledgeBase, paste: Paste) -> Iterator[str]:
    causes = Causes(base.index, paste, use_model=False)
    answer, evidence = answer_from(causes, fitted_ranker()), causes.describer.evidence
    own = evidence.own_frame
    yield f"  error: {(answer.error or paste.text)[:300]!r}"
    yield f"  yours: {own.function}: {own.code}" if own else "  yours: unknown"
    yield f"  calls: {', '.join(causes.describer.likeness.trail[-4:])}"
    if evidence.live:
        yield f"  seen: {answer.seen}"
        yield from of_process(evidence.live)
    yield f"  => {answer.verdict}"
    confidences = {result.card.id: result.confidence for result in answer.results[: answer.causes]}
    hits = next(filter(None, causes.stages.by_message()), [])
    for hit in sorted(hits, key=lambda hit: -confidences.get(hit.card.id, 0)):
        standing = stand(hit.card, scope_of(hit, evidence))
        state = "ruled out" if standing.ruled_out else f"when={standing.when} live={standing.live}"
        values = {name: value[:40] for name, value in hit.values.items()}
        chance = confidences.get(hit.card.id, 0)
        yield f"     {chance:.2f} {hit.card.id} {state} {values} {standing.finding or ''}"


def pastes_for(base: KnowledgeBase, ids: set[str]) -> Iterator[tuple[str, Paste]]:
    entries, _ = read_entries(path for path in entry_files(entry_folders()) if path.stem in ids)
    for entry in entries.values():
        pastes = [(where, read_paste(text)) for text, where in own_pastes(entry).items()]
        for where, paste in pastes[-2:] + [*own_crashes(entry)][-1:]:
            yield f"{entry.id}, {where}", paste
    for program in read_programs("", LIVE):
        for mistake, paste in program.live_crashes():
            if ids.intersection(mistake.causes):
                yield f"{program.name}, {mistake.name}: {mistake.why} {mistake.causes}", paste
    for name in (*cases.SEEN_REPORTS, cases.ROUNDS):
        for row in cases.read_rows(name):
            passages = read_paste(row["text"]).passages[:1]
            if any(
                hit.card.id in ids for p in passages for hit in exact_hits(base.index.catalogue, p)
            ):
                yield f"{row['url']}\n  its cause: {row.get('cause')}", read_paste(row["text"])


def main(arguments: list[str]) -> None:
    base = KnowledgeBase.open()
    if arguments[:1] == ["--entries"]:
        pastes = list(pastes_for(base, set(arguments[1:])))
    else:
        pastes = [("", read_paste(sys.stdin.read() if arguments == ["-"] else " ".join(arguments)))]
    for name, paste in pastes:
        show("\n".join([name, *explain(base, paste)]))


if __name__ == "__main__":
    main(sys.argv[1:])
