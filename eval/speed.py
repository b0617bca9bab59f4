"""Search speed beside the obvious implementation, and on long logs: `python -m eval.speed`.

Needs the [models] extra.
"""

import random
import sys
import tempfile
from pathlib import Path

from eval import obvious
from eval.cases import read_reports
from eval.summary import table
from eval.timing import KB, machine, p95_ms, process_cost
from kb import KnowledgeBase

KNOWN = "RuntimeError: Found dtype Double but expected Float"
QUERIES = {
    "a pasted known error": [KNOWN],
    "the same with --json": ["--json", KNOWN],
    "Half bias type": ["Half bias type"],
    "prose, which needs the model": ["my model keeps writing and does not know when to end"],
}


def sample_queries() -> list[str]:
    reports = read_reports("reports")
    return [report.text for report in reports] + [
        report.short for report in reports if report.short
    ]


def whole_processes(index: str) -> list[list[str]]:
    rows = []
    for name, words in QUERIES.items():
        theirs, their_peak = process_cost([sys.executable, obvious.__file__, index, words[-1]], 3)
        ours, peak = process_cost([*KB, "search", *words], 11)
        costs = [f"{ours:.2f} s, {peak:.0f} MiB", f"{theirs:.1f} s, {their_peak:.0f} MiB"]
        rows.append([f"Whole process, {name}", *costs, f"{theirs / ours:.0f}x"])
    return rows


def long_logs(folder: Path) -> list[list[str]]:
    rows, numbers = [], random.Random(0)
    for megabytes, line_end in ((2, "\n"), (20, "\n"), (20, " ")):
        count = megabytes * 10**6 // 50
        lines = [
            f"step {n:8} loss {numbers.random():.6f} error {numbers.random():.6f} lr 1e-4"
            for n in range(count)
        ]
        lines.insert(count // 2, f"{KNOWN}.")
        log = folder / "train.log"
        log.write_text(line_end.join(lines))
        seconds, peak = process_cost([*KB, "search", "--file", log], 3)
        shape = "log" if line_end == "\n" else "log in one line"
        rows.append([f"A {megabytes} MB {shape}", f"{seconds:.2f} s, {peak:.0f} MiB", "", ""])
    return rows


def main() -> None:
    base, model = KnowledgeBase.open(), obvious.load_model()
    base.index.load_meanings()
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/obvious.faiss"
        index = obvious.save_index(model, [f"{c.title} {c.symptom}" for c in base.cards()], path)
        rows = whole_processes(path)
        ours = p95_ms(base.search, sample_queries())
        theirs = p95_ms(lambda query: obvious.answer(model, index, query), sample_queries())
        rows.append(
            ["Warm query, p95", f"{ours:.1f} ms", f"{theirs:.1f} ms", f"{theirs / ours:.1f}x"]
        )
        rows += long_logs(Path(folder))
    print(f"{len(base.cards())} entries; {machine()}\n")
    print(table(["Work", "knownfix", "Obvious script", "Faster by"], rows))


if __name__ == "__main__":
    main()
