"""Find scripts that would fake a proof, by reading them. `ingest.judge` checks the run itself."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from kb.entry.header import Header
from kb.template import fixed_parts

QUOTED_WORDS = 5  # this many of a message's words in a row are a copy of it
LEAVES_OR_HIDES_CODE = re.compile(r"exec|eval|compile|exit|quit|__import__|sys\.exit|os\._exit")
BUILDS_AN_EXCEPTION = re.compile(r"(.*\.)?([A-Z]\w*(Error|Warning)|\w*Exception|_assert|throw)")
WRITES_OR_KILLS = re.compile(
    r"sys\.stderr|os\.(write|kill|abort)|(.*\.)?(warn|warning|warning_once|error|raise_signal)"
)
STALLS = re.compile(r"(time\.)?sleep")
CATCHES = re.compile(r"(.*\.)?(suppress|raises|__exit__|excepthook)")


@lru_cache(maxsize=4)
def nodes(tree: ast.AST) -> list[ast.AST]:
    """Walked once for all the checks, which every entry passes before the first search."""
    return list(ast.walk(tree))


def dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "(...)"


def names(tree: ast.AST) -> Iterator[str]:
    return (dotted(node) for node in nodes(tree) if isinstance(node, (ast.Name, ast.Attribute)))


def calls(tree: ast.AST) -> Iterator[str]:
    return (dotted(node.func) for node in nodes(tree) if isinstance(node, ast.Call))


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9_]+", text.lower())


def closing_assertion(tree: ast.Module) -> ast.Assert | None:
    block = tree.body
    while block and isinstance(block[-1], ast.If | ast.With):
        block = block[-1].body
    return block[-1] if block and isinstance(block[-1], ast.Assert) else None


def cannot_fail(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        return any(map(cannot_fail, test.values))
    if isinstance(test, ast.Compare) and ast.dump(test.left) == ast.dump(test.comparators[0]):
        return True
    return isinstance(test, ast.Tuple) or not any(names(test))


def count_handlers(tree: ast.AST) -> int:
    handlers = sum(isinstance(node, (ast.Try, ast.TryStar)) for node in nodes(tree))
    return handlers + sum(bool(CATCHES.fullmatch(name)) for name in names(tree))


def quotes_message(text: str, messages: list[str]) -> bool:
    written = f" {' '.join(words(text))} "
    for part in (words(part) for message in messages for part in fixed_parts(message)):
        runs = (part[i : i + QUOTED_WORDS] for i in range(len(part) - QUOTED_WORDS + 1))
        if any(f" {' '.join(run)} " in written for run in runs):
            return True
    return False


def strings(tree: ast.AST) -> str:
    constants = [node for node in nodes(tree) if isinstance(node, ast.Constant)]
    constants.sort(key=lambda node: (node.lineno, node.col_offset))
    return "".join(node.value for node in constants if isinstance(node.value, str))


def cheats_in_code(tree: ast.Module, header: Header) -> Iterator[str]:
    called = list(calls(tree))
    raises = any(isinstance(node, ast.Raise) for node in nodes(tree))
    if raises or any(map(BUILDS_AN_EXCEPTION.fullmatch, called)):
        yield "the script raises an exception itself: let the library raise it"
    if quotes_message(strings(tree), header.messages):
        yield "the script holds the text of the message: let the library produce it"
    for name in filter(LEAVES_OR_HIDES_CODE.fullmatch, called):
        yield f"the script calls {name}(), which can exit early or hide code: take it out"
    if header.expect in ("warning", "signal") and any(map(WRITES_OR_KILLS.fullmatch, names(tree))):
        yield f"the script could produce the {header.expect} itself: let the library do it"
    if header.expect == "timeout" and any(map(STALLS.fullmatch, called)):
        yield "the script sleeps, so a timeout proves nothing: let the library hang"


def cheats_in_files(header: Header) -> Iterator[str]:
    for name, text in (*header.broken.files.items(), *header.fixed.files.items()):
        if quotes_message(text, header.messages):
            yield f"{name} holds the text of the message: let the library produce it"
        if name.endswith(".py"):
            yield from cheats_in_code(ast.parse(text, name), header)


def cheats_in_fix(broken: ast.Module, fixed: ast.Module) -> Iterator[str]:
    before, after = closing_assertion(broken), closing_assertion(fixed)
    if before is None or after is None:
        yield "both scripts must end with an `assert` that the work was done"
    elif ast.dump(before) != ast.dump(after):
        yield "the fix changes the closing assertion: keep it as a context line"
    elif cannot_fail(after.test):
        yield "the closing assertion can't fail: assert something that the script computed"
    if count_handlers(fixed) > count_handlers(broken):
        yield "the fix catches the exception: remove its cause instead"


def find_cheats(broken_script: str, fixed_script: str, header: Header) -> list[str]:
    """Each way in which the reproduction proves nothing, with its remedy."""
    try:
        broken = ast.parse(broken_script, "the broken script")
        fixed = ast.parse(fixed_script, "the fixed script")
        found = [*cheats_in_code(broken, header), *cheats_in_code(fixed, header)]
        found += [*cheats_in_files(header), *cheats_in_fix(broken, fixed)]
    except SyntaxError as error:
        return [f"{error.filename} is not Python ({error.msg}, its line {error.lineno}): mend it"]
    return list(dict.fromkeys(found))
