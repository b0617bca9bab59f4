"""Take the errors out of a saved notebook."""

import json
import re
from dataclasses import dataclass
from typing import Any

from kb.paste.clean import clean
from kb.paste.environment import read_versions
from kb.paste.scan import scan, starts_with_exception

NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:')
RUNS_A_COMMAND = re.compile(r"^[ \t]*(?:!|%%(?:ba)?sh|%%script)|subprocess|os\.system|\A\Z", re.M)
MAY_HOLD_AN_ERROR = re.compile("Error|Exception|Traceback|Killed|fault|Illegal|Bus error|Assert")


def joined(text: Any, separator: str = "") -> str:
    """nbformat stores text as a string or as a list of strings."""
    return separator.join(map(str, text)) if isinstance(text, list) else str(text or "")


def output_text(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        # Colab stores "ignored" as the value, so the traceback's own last line is preferred.
        traceback = joined(output.get("traceback"), "\n")
        return traceback or f"{output.get('ename')}: {output.get('evalue')}"
    return joined(output.get("text") or output.get("data", {}).get("text/plain"))


@dataclass(frozen=True)
class Cell:
    source: str
    printed: str  # all of its outputs
    raised: bool
    result: str  # what it printed apart from streams

    @classmethod
    def from_json(cls, cell: dict[str, Any]) -> "Cell":
        outputs = [(out.get("output_type"), output_text(out)) for out in cell.get("outputs", [])]
        return cls(
            source=joined(cell.get("source")),
            printed="\n\n".join(text for _, text in outputs if text),
            raised=any(kind == "error" for kind, _ in outputs),
            result="\n\n".join(text for kind, text in outputs if kind != "stream"),
        )

    @property
    def has_failed(self) -> bool:
        """A command's failure only shows in what it printed. Python's own would stop the cell."""
        if self.raised:
            return True
        shown = self.printed if RUNS_A_COMMAND.search(self.source) else self.result
        if not MAY_HOLD_AN_ERROR.search(shown):
            return False
        errors = scan(clean(shown)).errors
        is_only_an_error = starts_with_exception(shown[:200])
        return is_only_an_error or any(error.frames or error.native for error in errors)


def read_cells(text: str) -> list[Cell] | None:
    """None if the text is not a whole notebook."""
    if not NOTEBOOK_START.match(text):
        return None
    try:
        return [Cell.from_json(cell) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def notebook_text(text: str) -> str | None:
    """The outputs of a notebook's cells. None if the text is not a whole notebook."""
    cells = read_cells(text)
    return None if cells is None else "\n\n".join(cell.printed for cell in cells if cell.printed)


def failures_text(cells: list[Cell]) -> str:
    """What the failed cells printed, and the versions that the others did."""
    failures = [cell.printed for cell in cells if cell.has_failed]
    if not failures:
        return ""
    versions = read_versions(clean("\n".join(cell.printed for cell in cells)))
    return "\n\n".join([*failures, *(f"{name}=={version}" for name, version in versions.items())])
