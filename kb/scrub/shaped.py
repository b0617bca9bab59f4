"""Find secrets by their own shape: a vendor's prefix, or random letters of both cases.

Hashes are in one case, so they stay. So does a key that looks like one and has no name beside it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from kb.scrub.repeats import WORD_START

Span = tuple[int, int]

VENDOR_TOKEN = re.compile(
    rf"""{WORD_START}(?:
        (?:hf|api_org|gh[pousr]|gsk|r8|npm|rpa|KGAT|[sr]k_(?:live|test))_[A-Za-z0-9]{{30,}}
      | (?:github_pat|wandb_v1|lsv2_(?:pt|sk)|pcsk|dckr_pat|tgp_v1|hf_oauth)_[\w-]{{24,}}
      | (?:sk|glpat|pypi|xox[abprs]|xai|nvapi|pplx|tvly|GOCSPX)-
        (?=[\w-]{{0,60}}?[A-Za-z0-9]{{12}})(?=[\w-]{{0,60}}[A-Z\d])[\w-]{{20,}}
      | (?:dapi|local-|dop_v1_)[0-9a-f]{{32,}} | A[KS]IA[A-Z0-9]{{16}} | LTAI[A-Za-z0-9]{{12,20}}
      | AIza[\w-]{{35}} | ya29\.[\w.-]{{20,}} | eyJ[\w-]{{10,200}}+\.eyJ[\w.-]{{10,}}
    )""",
    re.VERBOSE,
)
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:(?:Proc-Type|DEK-Info): [\w,-]+|[A-Za-z0-9+/=\s\\])*+(?:-----END [A-Z ]{0,37}-----)?"
)
# A terminal that wraps or clips a line leaves less than a whole token on it.
CLIPPED_TOKEN = re.compile(rf"(?=[hg]){WORD_START}(?:hf|gh[pousr]|gsk)_([A-Za-z0-9]{{6,29}})(?!\w)")
WRAPPED_TOKEN = re.compile(r"hf_([A-Za-z0-9]{0,33})[ │]{0,20}\r?\n[ │]{0,40}([A-Za-z0-9]{1,34})\b")
HUB_TOKEN_CHARS, AWS_SECRET_CHARS = 34, 40
# Base64, its form for URLs, and what either holds between two separators.
RUNS = [
    re.compile(rf"\\[nrt]|%[0-9][0-9A-F]|(?P<run>{run})")
    for run in (r"[A-Za-z0-9+/]{40,}={0,2}", r"[A-Za-z0-9_-]{24,}={0,2}", r"[A-Za-z0-9]{20,}")
]
NOT_SECRET = re.compile(
    # Mangled C++ symbols: GCC's, the same after Markdown has eaten the underscore, and MSVC's.
    r"_Z(?<![^\W_]_Z)[A-Z\d]\w+|ZN(?<![^\W_]ZN)K?(?:3c10|2at|5torch|St\d)\w+|\?\w{1,200}+@[\w@?$]+"
    r"|\b[a-z0-9]{32,}+\b"  # a hash in a path would make the whole path look random
    r"|(?i:sha-?\d{1,3}|md5|checksum|integrity|etag|request id)[\"']?[-=:] ?[\"']?[\w+/-]+"
)
# For each letter, those that commonly follow it: the 220 commonest pairs in the entries' words.
FOLLOWERS = """
    a:bcdfgilmnprstuvy b:aeloru c:aehkloprtu d:adeiosu e:acdefilmnpqrstvx f:aefiort g:ehir h:aeiotu
    i:abcdefglmnoprstvxz k:e l:adeilostuy m:abeiop n:acdefgilmnopstuv o:acdefklmnoprstuvw
    p:aeiloprstuy q:u r:acdegimnorstuy s:acefhikopstuy t:acehioprstuy u:abceilmnprst v:aei
    w:aehinor x:pt y:mopt z:e
"""
COMMON_PAIRS = {(row[0], second) for row in FOLLOWERS.split() for second in row[2:]}


def wordiness(run: str) -> float:
    """The share of neighbours that could be in a word or a number: about 0.2 by chance."""
    pairs = [pair for pair in pairwise(run) if pair[0].isalnum() and pair[1].isalnum()]
    wordy = sum(
        (a.isdigit() and b.isdigit())
        or ((a.lower(), b.lower()) in COMMON_PAIRS and not (a.islower() and b.isupper()))
        for a, b in pairs
    )
    return wordy / len(pairs) if pairs else 1


def is_random(run: str, most_wordiness: float = 0.44) -> bool:
    in_rarer_case = min(sum(map(str.isupper, run)), sum(map(str.islower, run)))
    return in_rarer_case >= len(run) / 10 and wordiness(run) <= most_wordiness


def is_secret(run: str) -> bool:
    """Model ids and paths may be unpronounceable too, but they come in short parts."""
    longest = max(map(len, re.split(r"[/_-]", run)))
    if len(run) == AWS_SECRET_CHARS and "_" not in run and "-" not in run:
        return is_random(run, 0.52)
    return is_random(run) if longest >= 16 else longest >= 9 and is_random(run, 0.3)


def secrets_in(text: str) -> Iterator[Span]:
    for pattern in (PRIVATE_KEY, VENDOR_TOKEN):
        yield from (found.span() for found in pattern.finditer(text))
    for found in CLIPPED_TOKEN.finditer(text):
        if is_random(found[1], 0.5):
            yield found.span()
    for found in WRAPPED_TOKEN.finditer(text):
        if len(found[1] + found[2]) == HUB_TOKEN_CHARS:
            yield from ((found.start(), found.end(1)), found.span(2))
    text = NOT_SECRET.sub(lambda found: " " * len(found[0]), text)
    for pattern in RUNS:
        for found in pattern.finditer(text):
            if found["run"] and is_secret(found["run"]):
                yield found.span()
