"""Cut a long log down to the parts that could matter, in time linear in its size."""

import re
from collections.abc import Iterator

WHOLE_CHARS = 60_000
HEAD_CHARS, TAIL_CHARS = 3_000, 12_000
LONG_LINE = 1_000
DISTINCT_MARKS = 5  # kept from the start of the log, and as many from its end
# What to look for, and how much to keep before and after it.
MARKS = (
    (re.compile(r"Traceback \(most|Error[:(]|Exception:|Assertion [`'\"]"), 8_000, 3_000),
    (re.compile(r"Warning:|WARN|ERROR|[Ee]rror|failed|Killed|fault|[Tt]imeout|nan\b"), 200, 600),
    (re.compile(r"torch(?:==| {2}| version)|Torch version|transformers(?:==| {2}|` v)"), 300, 600),
)
NUMBERS = re.compile(r"[\d.]+")
LIST = re.compile(r", [^ ,]{1,300}+(?:,\s{1,20}+[^ ,]{1,300}+){7,}+")
FIRST_ITEMS, LAST_ITEMS = 16, 8


def without_long_lists(text: str) -> str:
    """A thousand missing keys would push the unexpected ones out of the error."""

    def both_ends(found: re.Match[str]) -> str:
        items = found[0].split(",")
        # In a command line, what is left of `--api_key, VALUE` could not be scrubbed.
        if len(items) <= 2 * (FIRST_ITEMS + LAST_ITEMS) or "--" in found[0]:
            return found[0]
        return ",".join([*items[:FIRST_ITEMS], " ...", *items[-LAST_ITEMS:]])

    return LIST.sub(both_ends, text)


def distinct_positions(text: str, mark: re.Pattern[str]) -> Iterator[int]:
    """Where the mark occurs, leaving out lines that repeat with other numbers."""
    seen, position = set(), 0
    while found := mark.search(text, position):
        shape = NUMBERS.sub("", text[found.start() : found.end() + 60].partition("\n")[0])
        if shape not in seen:
            seen.add(shape)
            yield found.start()
        line_end = text.find("\n", found.end(), found.end() + 60)
        position = line_end if line_end >= 0 else found.end() + 60


def whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """A cut inside a line could halve a secret, which the scrubber would then miss."""
    before = text.rfind("\n", max(0, start - LONG_LINE), start)
    after = text.find("\n", end, end + LONG_LINE)
    return (before + 1 if before >= 0 else start, after if after >= 0 else end)


def excerpt(text: str) -> str:
    if len(text) <= WHOLE_CHARS:
        return text
    spans = [(0, HEAD_CHARS), (len(text) - TAIL_CHARS, len(text))]
    for mark, before, after in MARKS:
        found = list(distinct_positions(text, mark))
        kept = found[:DISTINCT_MARKS] + found[-DISTINCT_MARKS:]
        spans += [(max(0, position - before), position + after) for position in kept]
    pieces, reached = [], 0
    for start, end in sorted(whole_lines(text, *span) for span in spans):
        if end > reached:
            pieces += ["\n\n" if start > reached else "", text[max(start, reached) : end]]
            reached = end
    return "".join(pieces)
