"""Stream the rows of a `Posts.xml`. A damaged row costs only itself."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from ingest.threads.model import COLOUR_CODE
from kb.files import SNIFFED, guess_encoding

Row = dict[str, str]
CHUNK_CHARS = 2**20
MAX_ROW_CHARS = 4 * 2**20  # the sites allow a post 65,536 characters at most
MAX_ATTRIBUTE_NAMES = 200
ROW = "<row"  # XML has no `<` inside a value, so this is where a row starts
END = re.compile(r"</posts\s*>|<posts\s*/>")
DECLARED_CODE_PAGE = re.compile(rb"<\?xml[^>]*encoding=[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,10}));")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def forbidden_character(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    if code > sys.maxunicode:
        return "\ufffd"
    return chr(code) if NOT_XML.match(chr(code)) else reference[0]


def as_valid_xml(text: str) -> str:
    """Posts hold what XML forbids: control characters, and emoji written as two halves."""
    text = REFERENCE.sub(forbidden_character, text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return NOT_XML.sub("", COLOUR_CODE.sub("", text))


def batches(path: Path) -> Iterator[str]:
    """The file's text, cut only where a row starts."""
    with path.open("rb") as binary:
        start = binary.read(SNIFFED)
    declared = DECLARED_CODE_PAGE.match(start)
    encoding = declared[1].decode() if declared else guess_encoding(start)
    with path.open(encoding=encoding, errors="replace") as file:
        text = file.read(CHUNK_CHARS)
        while more := file.read(CHUNK_CHARS):
            cut = max(text.rfind(ROW), 0)
            if len(text) - cut > MAX_ROW_CHARS:
                raise ValueError(f"it has a row of over {MAX_ROW_CHARS >> 20} MiB")
            yield text[:cut]
            text = text[cut:] + more
        yield text


class RowParser:
    """Takes `<posts>` with flat `<row/>`s in it, and refuses whatever else could use up memory."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.depth = 0
        self.names: set[str] = set()

    def parse(self, part: str) -> list[Row]:
        """Each part is a document of its own, as a parser can't go on after an error."""
        self.rows, self.depth = [], 0
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self.refuse_doctype
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        opening = "<posts>" if part.startswith(ROW) else ""
        closing = "" if END.search(part) else "</posts>"
        parser.Parse(opening + part.lstrip("\ufeff \t\n") + closing, True)
        return self.rows

    def refuse_doctype(self, *_: object) -> NoReturn:
        raise ValueError("it has a DOCTYPE, which can define entities: a real dump has none")

    def start(self, name: str, attributes: Row) -> None:
        if (self.depth, name) not in ((0, "posts"), (1, "row")):
            raise ValueError(f"it has <{name[:40]}>, but a Posts.xml has only <row>s in <posts>")
        self.names.update(attributes)
        if len(self.names) > MAX_ATTRIBUTE_NAMES:
            raise ValueError(f"it has over {MAX_ATTRIBUTE_NAMES} kinds of attribute")
        self.depth += 1
        self.rows.append(attributes)

    def end(self, name: str) -> None:
        self.depth -= 1


class Rows:
    """One pass over a dump. Afterwards, `damage` says what it could not read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parser = RowParser()
        self.left_out = 0
        self.first_damaged_line = 0
        self.is_whole = False

    def __iter__(self) -> Iterator[Row]:
        line = 1
        for batch in filter(None, batches(self.path)):
            try:
                yield from self.parser.parse(batch)
            except expat.ExpatError:
                yield from self.one_by_one(batch, line)
            line += batch.count("\n")
            self.is_whole = bool(END.search(batch))

    def one_by_one(self, batch: str, line: int) -> Iterator[Row]:
        for part in filter(None, re.split(f"(?={ROW})", batch)):
            try:
                yield from self.parser.parse(as_valid_xml(part))
            except expat.ExpatError:
                self.left_out += 1
                self.first_damaged_line = self.first_damaged_line or line
            line += part.count("\n")

    @property
    def damage(self) -> str:
        rows = f"{self.left_out} damaged rows were left out, from line {self.first_damaged_line}"
        found = [rows] if self.left_out else []
        return ", and ".join(found if self.is_whole else ["its XML is cut short", *found])
