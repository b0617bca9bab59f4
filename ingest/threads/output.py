"""Tell what a program printed from what a person wrote."""

import re

PROGRESS = re.compile(
    r"\d%\s?\||[█▉▊▋▌▍▎▏━]{3}|#{7}|\[[=>. -]{5,80}\]"  # the bars of tqdm, pip, rich and Keras
    r"|\d\d:\d\d<[\d?]|\[\d\d:\d\d, |\bETA:? \d"
    r"|^\W{0,4}(?:Epoch|Step|Iter\w{0,6}|Batch)\W{0,3}\d{1,9} ?[/:,|\]]",
    re.IGNORECASE,
)
WARNING = re.compile(r"Warning: |^\W{0,4}(?:WARN(?:ING)?\b|[Ww]arning:|W\d{4} |W )")
LOG_LINE = re.compile(
    r"\b\d\d:\d\d:\d\d\b|^\W{0,4}(?:INFO|DEBUG)\b|^\[rank ?\d|^\{['\"]|^wandb: "
    r"|Traceback \(most recent call|^File \"|^(?:warnings\.)?warn\("
    r"|^(?:\(\S{1,60}\) )?(?:\S{1,200}\$|root@\S{1,200}#|\$|>>>|PS \S{1,200}>) "  # prompts
)


def is_output(line: str) -> bool:
    line = line.strip()
    return any(pattern.search(line) for pattern in (PROGRESS, WARNING, LOG_LINE))
