"""Secrets for tests. They are made at run time, so that no scanner finds one in the repository."""

import random
import string

BASE62 = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def made(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


def left_of(secret, text, length=6):
    """The stretches of the secret that the text still holds."""
    stretches = (secret[start : start + length] for start in range(len(secret) - length + 1))
    return [stretch for stretch in stretches if stretch in text]
