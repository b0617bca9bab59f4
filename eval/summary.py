"""Turn eval results into tables, a comparison and a plot."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kb.errors import InputError

Results = dict[str, Any]
COLUMNS = ("right", "first", "sure", "top-1", "top-3", "MRR")


def cell(measure: dict[str, Any] | None, interval: bool = True) -> str:
    if not measure or measure["value"] is None:
        return "-"
    bounds = (
        f" ({measure['low']:.2f}-{measure['high']:.2f})" if interval and "low" in measure else ""
    )
    return f"{measure['value']:.2f}{bounds}"


def table(head: list[str], rows: list[list[str]]) -> str:
    widths = [max(len(row[column]) for row in (head, *rows)) for column in range(len(head))]
    lines = [head, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def tables(results: Results) -> str:
    by_file = results["headline"]
    headline = [
        [name, *(f"{cell(file[name])} of {file[name]['of']}" for file in by_file.values())]
        for name in next(iter(by_file.values()))
    ]
    sets = [
        [name, system, str(measures["right"]["of"])]
        + [cell(measures.get(column), interval=column == "right") for column in COLUMNS]
        for name, by_system in results["sets"].items()
        for system, measures in by_system.items()
    ]
    siblings = [[name, f"{cell(m)} of {m['of']}"] for name, m in results["siblings"].items()]
    return "\n\n".join(
        [
            table(["Measure", *by_file], headline),
            table(["Set", "System", "Cases", *COLUMNS], sets),
            table(["Siblings with a clue", "Share"], siblings),
        ]
    )


def miss_lines(results: Results) -> Iterator[str]:
    for name, misses in results["misses"].items():
        yield from [f"\n{name}"] if misses else []
        for miss in misses:
            said = miss["first"] if miss["answered"] else f"none ({miss['first']})"
            yield f"  {said:55} {' '.join(miss['text'].split())[-160:]}"


def figures(results: Results) -> dict[str, float]:
    """The product's figures by name, as `--compare` and `--check` use them."""
    measures = {
        f"{file}: {n}": m for file, ms in results["headline"].items() for n, m in ms.items()
    }
    measures |= {f"{name}, right": ms["knownfix"]["right"] for name, ms in results["sets"].items()}
    for name, by_system in results["sets"].items():
        if not name.startswith(tuple(results["headline"])):
            ours = by_system["knownfix"]
            measures |= {f"{name}, {m}": ours[m] for m in ("first", "sure") if m in ours}
    measures |= {f"siblings: {name}": measure for name, measure in results["siblings"].items()}
    return {name: round(m["value"], 3) for name, m in measures.items() if m["value"] is not None}


def comparison(before: Results, after: Results) -> str:
    old, new = figures(before), figures(after)
    rows = [
        [name, f"{old[name]:.3f}", f"{value:.3f}", f"{value - old[name]:+.3f}"]
        for name, value in new.items()
        if old.get(name, value) != value
    ]
    return (
        table(["Measure", "Before", "After", "Change"], rows) if rows else "Accuracy is unchanged."
    )


def plot(results: Results, path: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError("--plot needs matplotlib: `pip install matplotlib`") from error
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    coverage, calibration = figure.subplots(1, 2)
    for system, points in results["curves"].items():
        coverage.plot(*zip(*points, strict=True), label=system)
    coverage.set(xlabel="share of reports answered", ylabel="share about the right error")
    coverage.set_title(f"Precision ({next(iter(results['headline']))})")
    calibration.plot([0, 1], [0, 1], ":", color="grey")
    for name, bands in results["calibration"].items():
        given, right = ([band[key] for band in bands] for key in ("confidence", "value"))
        spread = [[abs(band[end] - band["value"]) for band in bands] for end in ("low", "high")]
        calibration.errorbar(given, right, spread, marker="o", capsize=3, label=name)
    calibration.set(xlabel="confidence of the first result", ylabel="share with the right cause")
    calibration.set_title("Calibration")
    for axes, corner in ((coverage, "lower left"), (calibration, "lower right")):
        axes.set(xlim=(0, 1.02), ylim=(0, 1.02))
        axes.legend(loc=corner)
    try:
        figure.savefig(path, dpi=120)
    except (OSError, ValueError) as error:
        raise InputError(f"can't write {path}: {error}") from error
