"""Hide a value that was recognised in one place wherever else it stands as a word."""

import re
from collections import defaultdict
from collections.abc import Iterator

SHORTEST, LONGEST = 3, 100
# The letters of `\n` and `%2F` belong to what comes before the word.
WORD_START = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9][0-9A-Fa-f]))"
WORD_END = re.compile(r"\d{0,8}(?![^\W_])")


def hide_repeats(texts: list[str], placeholders: dict[str, str]) -> list[str]:
    """Values are looked up by their opening, since one pattern of them all would be quadratic."""
    hidden = {v.lower(): p for v, p in placeholders.items() if SHORTEST <= len(v) <= LONGEST}
    if not hidden:
        return texts
    lengths: defaultdict[str, list[int]] = defaultdict(list)
    for length, opening in sorted({(len(v), v[:SHORTEST]) for v in hidden}, reverse=True):
        lengths[opening].append(length)
    initials = re.escape("".join(sorted({value[0] for value in hidden})))
    word_starts = re.compile(rf"(?=(?i:[{initials}])){WORD_START}")

    def pieces(text: str) -> Iterator[str]:
        reached = 0
        for found in word_starts.finditer(text):
            start = found.start()
            for length in lengths.get(text[start : start + SHORTEST].lower(), ()):
                placeholder = hidden.get(text[start : start + length].lower())
                if placeholder and start >= reached and WORD_END.match(text, start + length):
                    yield text[reached:start] + placeholder
                    reached = start + length
        yield text[reached:]

    return ["".join(pieces(text)) for text in texts]
