"""Read a template's placeholders out of the text between its matched words."""

import re

from kb.template import PLACEHOLDER

LONGEST_VALUE = 1_500
OPENING, CLOSING = "([{", ")]}"


def find_outside_brackets(text: str, mark: str, start: int) -> int:
    depth = 0
    for position in range(start, len(text)):
        if depth == 0 and text.startswith(mark, position):
            return position
        depth += (text[position] in OPENING) - (text[position] in CLOSING)
        if depth < 0:
            break
    return -1


def value_at_the_end(rest: str) -> str:
    """One word, or as far as the bracket or quote that it opens, or a list of such."""
    if listed := re.match(r"""(?:(['"])[^'"]*+\1(?:, )?)++|<[^<>]*>|\w*signed char""", rest):
        return listed[0].rstrip(", ")
    depth = 0
    for position, char in enumerate(rest):
        depth += (char in OPENING) - (char in CLOSING)
        if depth < 0 or (char == " " and depth == 0):
            return rest[:position].rstrip(".,;:")
    return rest.rstrip(".,;:")


def plain(text: str) -> str:
    return " ".join(text.replace('"', "'").replace("`", "'").split())


def read_gap(pattern: str, text: str, at_start: bool, at_end: bool) -> dict[str, str] | None:
    """`pattern` has placeholders and punctuation only. None if the text is of another form."""
    marks = [plain(mark) or mark[:1] for mark in PLACEHOLDER.split(pattern)]
    names = [name.strip("{}") for name in PLACEHOLDER.findall(pattern)]
    if at_start:
        name = re.search(r"[\w./-]*$", text[-100:].removesuffix(marks[-1]).rstrip("'\"`(): "))
        is_glued = bool(marks[-1]) or not text.endswith(("'", '"', " "))
        return {names[-1]: name[0].strip(".")} if name and name[0] and is_glued else {}
    text = plain(text[:LONGEST_VALUE])
    # Retyped messages lose their quotes and colons, but a bracket is part of the form.
    if marks[0][-1:] in ("[", "(") and marks[0][-1] not in text[: len(marks[0]) + 1]:
        return None
    position = len(marks[0]) if text.startswith(marks[0]) else 0
    found = []
    for mark in marks[1:-1]:
        end = find_outside_brackets(text, mark, position + 1)
        if end < 0:
            return None
        found.append(text[position:end])
        position = end + len(mark)
    rest, closing = text[position:].strip(), marks[-1].strip()
    if at_end:
        mark = ". " if closing == "." else closing[:1]
        end = find_outside_brackets(f"{rest} ", mark, 0) if mark else -1
        found.append(rest[:end] if end >= 0 else value_at_the_end(rest))
    else:
        found.append(rest.removesuffix(closing))
    return {name: value.strip() for name, value in zip(names, found, strict=True) if value.strip()}
