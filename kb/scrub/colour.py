"""Remove colour codes, which glue themselves to a secret or stand between it and its name."""

import re

ESCAPE = r"(?:[\x1b␛\ufffd←]|\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[|#033|&#(?:27|x1[bB]);)"
CODE = re.compile(rf"{ESCAPE}(?:\[[0-9;:?]{{0,40}}[A-Za-z]|\(B)|[\u200b\ufeff\u00ad]")
# A copy often loses the escape character. `[5m]` alone is more likely to be five minutes.
BARE_CODE = re.compile(r"\[(?:\d{1,3};){0,12}\d{1,3}m")
SURELY_A_BARE_CODE = re.compile(r"\[(?:00?|[39]\d|\d{1,3}(?:;\d{1,3}){1,12})m(?!s?\]| ?\d+s\b)")


def without_colour(text: str) -> str:
    text = CODE.sub("", text)
    return BARE_CODE.sub("", text) if SURELY_A_BARE_CODE.search(text) else text
