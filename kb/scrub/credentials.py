"""Hide secrets, which are known by their shape or by the words beside them."""

import re

from kb.scrub import labelled, shaped

TOKEN = "<token>"
# Six characters or more, and no word or number, which the text may also use in its plain sense.
DISTINCTIVE = re.compile(r"(?![A-Za-z_ -]{1,15}$|[\d.]{1,8}$).{6}")


def hide_credentials(text: str) -> tuple[str, set[str]]:
    """Also gives the secrets that are safe to hide wherever else they occur."""
    spans = sorted({*shaped.secrets_in(text), *labelled.secrets_in(text)})
    pieces, reached = [], -1
    for start, end in spans:
        if start > reached:
            pieces += [text[max(reached, 0) : start], TOKEN]
        reached = max(reached, end)
    secrets = {text[start:end] for start, end in spans}
    return "".join([*pieces, text[max(reached, 0) :]]), set(filter(DISTINCTIVE.match, secrets))
