"""The libraries whose names are recorded."""

import tomllib
from pathlib import Path

from kb.errors import InputError
from kb.files import read_text
from kb.libraries import Library as Library
from kb.signals import DATA
from kb.versions import canonical

LIBRARIES_FILE = DATA / "libraries.toml"


def read_libraries(path: Path = LIBRARIES_FILE) -> list[Library]:
    advice = f'{path} must hold lines such as `peft = {{ since = "0.1" }}`'
    try:
        listed = [Library.from_line(*item) for item in tomllib.loads(read_text(path)).items()]
    except (tomllib.TOMLDecodeError, AttributeError) as error:
        raise InputError(advice) from error
    if listed and not any(library.since for library in listed):
        raise InputError(advice)
    return [library for library in listed if library.since]


def choose(libraries: list[Library], names: list[str]) -> list[Library]:
    known = {library.name: library for library in libraries}
    for name in names:
        if canonical(name) not in known:
            raise InputError(f"there is no library named {name}: choose from {', '.join(known)}")
    return [known[canonical(name)] for name in names] or libraries
