import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from kb.commands.options import AsJson, ExtraEntries, Model
from kb.errors import InputError
from kb.files import read_text, write_atomically
from kb.places import entry_folders
from kb.terminal import show, show_json, tell

RECORD = Path(__file__).parent / "data" / "record.json"
TOLERANCE = 0.02  # about one case of a small set, which another CPU's rounding may tip


def command(
    misses: Annotated[bool, Option("--misses", help="List the wrong answers.")] = False,
    set_aside: Annotated[
        bool, Option(help="Score the set-aside reports. Not while tuning.")
    ] = True,
    check: Annotated[
        bool, Option("--check", help="Exit 1 if a figure is below the record.")
    ] = False,
    record: Annotated[bool, Option("--record", help="Make these figures the record.")] = False,
    compare: Annotated[
        Path | None, Option(metavar="FILE", help="Show the change from an earlier --json.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw precision and calibration.")
    ] = None,
    entries: ExtraEntries = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Measure accuracy on the eval sets, beside dense-only and BM25-only baselines."""
    from eval import summary
    from eval.accuracy import evaluate
    from kb.knowledge_base import KnowledgeBase

    earlier = read_earlier(compare) if compare else None
    results = evaluate(KnowledgeBase.open(entries, model), entry_folders(entries), set_aside)
    if as_json:
        show_json(results)
    else:
        show(summary.comparison(earlier, results) if earlier else summary.tables(results))
        if misses:
            show("\n".join(summary.miss_lines(results)))
    if plot:
        summary.plot(results, plot)
    if record:
        kept = {part: results[part] for part in ("headline", "sets", "siblings")}
        rounded = json.loads(json.dumps(kept), parse_float=lambda text: round(float(text), 6))
        write_atomically(RECORD, json.dumps(rounded) + "\n")
    if check and (has_dropped(summary.figures(results)) | has_false_matches(results)):
        raise typer.Exit(1)


def read_earlier(path: Path) -> dict[str, Any]:
    from eval.summary import figures

    try:
        earlier = dict(json.loads(read_text(path)))
        figures(earlier)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not the output of `kb eval --json`") from error
    return earlier


def has_dropped(figures: dict[str, float]) -> bool:
    from eval import summary

    recorded = summary.figures(json.loads(read_text(RECORD)))
    for name in (n for n, value in figures.items() if value > recorded.get(n, 1) + TOLERANCE):
        tell(f"{name} is now {figures[name]}: `kb eval --record` brings the docs' figure up to it")
    drops = [name for name, value in figures.items() if value < recorded.get(name, 0) - TOLERANCE]
    for name in drops:
        tell(f"accuracy dropped: {name} is {figures[name]}, and was {recorded[name]}")
    return bool(drops)


def has_false_matches(results: dict[str, Any]) -> bool:
    for claim in results["claimed by another entry"]:
        error = claim["text"].strip().rpartition("\n")[2][:150]
        tell(f"{claim['first']} is the `match` for another entry's own run: {error}")
    return bool(results["claimed by another entry"])
