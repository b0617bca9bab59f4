"""Reduce text to the words that search compares."""

import re
from functools import lru_cache

from kb.template import PLACEHOLDER, split_exception

IDENTIFIER = re.compile(r"[a-z0-9]+(?:[._]+[a-z0-9]+)*")
QUOTED_SYMBOL = re.compile(r"(?<= )'([<>{\[=*+-])'")
MINUS = re.compile(r"(?<=[ (\[=,:])-(?=\d)")
PLACED_WORD = re.compile(r"[A-Za-z0-9]+|((?<= ')[<>{\[=*+-](?=')|(?<=[ (\[=,:])-(?=\d))")
JOINERS = re.compile(r"[._]+")
WORD = re.compile(r"[a-z0-9]+")
ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|(?<!s)s|ly)$")
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s|\n")
TELLING_WORDS = 10
TRIED_PLACES = 200
SELF_SUFFICIENT_WORDS = 4  # a shorter message means little without its exception's name
SMALL_WORDS = """
a an and any are as at be been but by can could do does for from get gets getting give gives got
had has have how i if in into is it its m me my of on or please s so t that the then there this
to try trying use using ve was we what when which while why will with you your error errors
issue problem help fix pytorch python
"""
STOP_WORDS = frozenset(SMALL_WORDS.split())


def spelt_out(text: str) -> str:
    """Lower case, with words for the signs that make another error: `key '<'`, `Target -1`."""
    text = MINUS.sub(" minus ", text.lower())
    return QUOTED_SYMBOL.sub(lambda symbol: f"'symbol{ord(symbol[1])}'", text)


def joined(text: str) -> str:
    """Lower-case words, with a dot between the parts of one name and a space between names."""
    return f" {JOINERS.sub('.', ' '.join(IDENTIFIER.findall(spelt_out(text))))} "


def flat(text: str) -> str:
    """As `joined`, character for character, but with spaces only."""
    return f" {' '.join(WORD.findall(spelt_out(text)))} "


def word_places(text: str) -> list[int]:
    """For each character of `flat(text)`, where it stands in `text`."""
    places = []
    for word in PLACED_WORD.finditer(text):
        is_minus = word[0] == "-" and text[word.end()].isdigit()
        spelt = "minus" if is_minus else f"symbol{ord(word[1])}" if word[1] else ""
        places += [word.start()] * (1 + len(spelt))  # with the space before it
        places += [] if spelt else range(word.start(), word.end())
    return [*places, len(text)]


def holds_phrase(text: str, phrase: str) -> bool:
    """In any case, between the edges of words or of their camel-case parts. `*` skips in a line."""
    lowered = text.lower().replace('"', "'")
    text = text if len(text) == len(lowered) else lowered
    first, *later = phrase.lower().replace('"', "'").split("*")
    start = -1
    for _ in range(TRIED_PLACES):
        if (start := lowered.find(first or later[0], start + 1)) < 0:
            break
        end, line_end = start + len(first), f"{lowered[start : start + 300]}\n".find("\n") + start
        for piece in later:
            end = lowered.find(piece, end, line_end) if end >= 0 else -1
            end += len(piece) if end >= 0 else 0
        is_open = bool(later) and not later[-1]
        if end >= 0 and (not first or is_edge(text, start)) and (is_open or is_edge(text, end)):
            return True
    return False


def is_edge(text: str, position: int) -> bool:
    before, after = text[max(position - 1, 0) : position], text[position : position + 2]
    if before.isalpha() and after[:1].isalpha():
        return after[0].isupper() and (before.islower() or after[1:].islower())
    return not (before.isdigit() and after[:1].isdigit())


def sentence_ends(text: str) -> list[str]:
    """The last words of each long sentence: enough to say which message they are from."""
    sentences = (flat(sentence).split() for sentence in SENTENCE_BREAK.split(text))
    return [" ".join(words[-TELLING_WORDS:]) for words in sentences if len(words) >= TELLING_WORDS]


def stem(word: str) -> str:
    word = ENDING.sub("", word)
    return word.removesuffix("e") if len(word) > 3 else word


def terms(text: str) -> list[str]:
    """The words that carry meaning, without their endings. Numbers vary, so they are left out."""
    words = WORD.findall(text.lower())
    return [stem(word) for word in words if word not in STOP_WORDS and not word.isdigit()]


@lru_cache(maxsize=8192)
def terms_of(stored_text: str) -> frozenset[str]:
    """For entries' texts only: a paste must not stay in a cache."""
    return frozenset(terms(stored_text))


def searched_form(template: str) -> str:
    """The part of a template that a paste must hold. People often leave out the exception."""
    exception, message = split_exception(template)
    is_short = len(WORD.findall(PLACEHOLDER.sub(" ", message).lower())) < SELF_SUFFICIENT_WORDS
    is_a_name = len(joined(PLACEHOLDER.sub(" ", message)).split()) < 2
    return f"{exception}: {message}" if exception and (is_short or is_a_name) else message


def whole_words(template: str) -> list[str]:
    """The words of a template that no placeholder runs into."""
    marked = PLACEHOLDER.sub("\0", searched_form(template).lower())
    return [word for word in re.findall(r"[a-z0-9\0]+", marked) if "\0" not in word]
