"""Find secrets by the name, flag or command beside them.

The patterns are for text in lower case and start with a literal, which makes them far faster.
"""

import re
import string
from collections.abc import Iterator

from kb.scrub.shaped import Span, is_random


def after_one_of(owners: str, word: str) -> str:
    """A pattern for `word` as the end of `owner_word`, `owner-word` or `ownerword`."""
    behind = (f"(?<={owner}{joint}{word})" for owner in owners.split() for joint in ("[_-]", ""))
    return f"{word}(?:{'|'.join(behind)})"


LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # keeps the length
QUOTE = r"""(?:\\{0,3}["'`“”‘’]|&quot;|&\#39;)"""
# What follows one of these names is a secret, however it looks.
SECRET_NAME = rf"""(?:
    pass(?:word|wd|phrase|code) | pw(?<=_pw) | pwd(?<=[_;-]pwd) | secret | token(?<=--token)
  | pass(?<=--pass)
  | {after_one_of("db sql pg redis mongo ssh ftp smtp mail proxy user admin root", "pass")}
  | {after_one_of("api access secret private account license wandb kaggle openai", "key")}
  | {after_one_of("api auth access refresh session bearer hf hub face gh bot", "token")}
  | kb_login | kb_tokens | gradio-auth
)(?![\w-])"""
# These also name tokenizers' tokens and dictionaries' keys, so the value must look like a secret.
VAGUE_NAME = r"""(?:
    key(?<!cache[_ ]key) | token | secret | pass(?:word)? | pwd | credentials? | signature
  | sig(?<=[?&]sig) | auth | login | session(?:_?id)? | bearer | basic
)(?![a-z])"""
ASSIGNED = rf"""{QUOTE}?\]?(?::\ ?(?:str|optional\[str\]|str\ \|\ none)(?=\ ?=))?
    [ \t]{{0,40}}+(?::=|=>|=(?!=)|:(?!:)|%3d)[ \t]{{0,40}}+"""
VALUE = rf"""(?:
    (?:\(\s{{0,40}})?[rbf]?(?:{QUOTE}{{2}}(?={QUOTE}))?
    (?P<quote>{QUOTE})(?!\s|[),]{{1,3}}(?:\s|$))  # not the end of a prompt
    (?P<quoted>(?:(?!(?P=quote)|[”’])(?:\\.|[^\n])){{1,300}}+)
  | (?P<bare>(?!{QUOTE})(?:(?![&;]\w{{1,40}}=|\\[nr"])\S){{1,300}}+)
)"""
NEXT_ARGUMENT = rf"{QUOTE},\ ?(?={QUOTE})"
BEFORE_A_SECRET = [
    rf"""{SECRET_NAME}(?:
        {ASSIGNED}
      | {QUOTE},(?:\ ?type=str,)?\ ?default=(?={QUOTE})      # argparse
      | {QUOTE}?,?\s{{1,40}}{QUOTE}?value{QUOTE}?:\          # Kubernetes
    )""",
    rf"--(?!-)[\w-]{{0,40}}?{SECRET_NAME}(?:{NEXT_ARGUMENT}|[ \t]{{1,8}}+(?:\\\n\s{{0,40}})?(?!-))",
    rf"""(?:env|set(?:x|\ -[gxu]{{1,3}})?|config|ngrok)\ (?!secret\ )
        [\w.]{{0,40}}?{SECRET_NAME}\ {{1,8}}+(?!=)""",
    r"password\ (?:is|was):?\ (?=[a-z]{0,40}+[\d!@$_]\S)",
    rf"(?:setdefault|env|environ\.get)\({QUOTE}\w{{0,40}}?{SECRET_NAME}{NEXT_ARGUMENT}",
    r"login\ \S{1,100}\s{1,20}password\ (?!=)",  # .netrc
    r"wandb\ login(?:\ --host[ =]\S{1,200}|\ --[\w-]{1,20}){0,5}+\ (?=\S{8})",
    r"(?:docker|podman|az|registry)\ login\b[^\n]{0,100}?\ -p\ ?",
    r"sshpass\ -p\ ?",
    r"mysql\w{0,5}\ [^\n]{0,100}?(?<=\ )-p",
    r"redis-cli\ [^\n]{0,100}?(?<=\ )-a\ ",
    r"echo\ (?=[^\n|]{1,200}+\|\ ?(?:sudo\ -s|[^\n]{0,100}--password-stdin))",
    rf"(?:auth\ ?=\ ?\[?|basicauth|\.login)\({QUOTE}[^\n,]{{1,100}}{NEXT_ARGUMENT}",
]
NAMED = [re.compile(before + VALUE, re.VERBOSE) for before in BEFORE_A_SECRET]
PASSWORD_IN_URL = re.compile(
    r"""(?<=://)[^\s/:"']{0,100}+:(?!\d{1,5}[/?,]|[/\\])[^\s"']{1,300}?"""
    r"(?=@(?!sha256:)[^\s/@]*+(?!@))"  # the last `@` before the host
)
ALWAYS_SECRET = [
    re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for pattern in (
        rf"""curl\ [^\n]{{0,200}}?(?<=\ )(?:-u|--user)\ {QUOTE}?
            (?P<secret>[^\s:]{{1,100}}:[^\s"']+)""",
        rf"proxy{ASSIGNED}{QUOTE}?(?P<secret>[\w.-]{{1,100}}:[^\s/]{{1,100}})@",
        r"://(?P<secret>[\w-]{20,300})@",
        rf"cookie{QUOTE}?:\ ?{QUOTE}?(?P<secret>[\w.-]{{1,100}}=[^\n\"']+)",
        rf"""authorization{ASSIGNED}{QUOTE}?(?:[a-z-]{{3,12}}\ )?+
            (?P<secret>(?![a-z_.]+\b(?!=))[\w+/.~-]{{8,}}=*)""",
        r"^[ \t]{0,40}+password:\ (?P<secret>[^\s,()=\[|#]+(?:\ \w+){1,5})$",  # words, in YAML
    )
]
VAGUELY_NAMED = re.compile(
    rf"{VAGUE_NAME}(?:{ASSIGNED}|\(|\ ){QUOTE}?(?P<secret>[\w+/%~.-]{{11,}}[\w+/]=*)", re.VERBOSE
)
# Such a name in capitals is a variable of the environment, so a shorter value will do.
IN_THE_ENVIRONMENT = re.compile(
    rf"""_(?:KEY|TOKEN|PASS){ASSIGNED}{QUOTE}?
        (?P<secret>(?=[\w-]{{0,40}}?(?:[A-Za-z]\d\d|\d\d[A-Za-z]))[\w-]{{8,300}}+)(?![.(\[])""",
    re.VERBOSE,
)
# Many keys are plain hexadecimal or a UUID, like a commit: only the words before them can tell.
LIKE_A_HASH = re.compile(
    r"(?<![\w/\\@.-])[0-9a-f]{8}(?:[0-9a-f]{24,120}|(?:-[0-9a-f]{4}){4}[0-9a-f]{8})(?![\w/])"
)
NAME_OF_A_HASH = r"sha|hash|commit|revision|checksum|md5|etag|request|root=|cache|id\b|version"
ENDS_NEAR_A_NAME = re.compile(
    rf"{VAGUE_NAME}(?:(?!{NAME_OF_A_HASH}).){{0,60}}+(?:(?<=[:=(\\])\s{{1,40}}{QUOTE}?)?\Z",
    re.VERBOSE,
)
NEAR_CHARS = 120
STAND_IN = re.compile(
    r"""(?:hf_|sk-)?(?:[x*.…_-]+|<.*>|\[.*\]|\{.*\}|\$[({].*|(?-i:\$[A-Z_]+|\$[a-z_]+)|%\w+%|%s
          |(?:your|insert|paste|enter)[a-z_ -]*(?:key|token|password|secret|here))
      | (?-i:[A-Z_]*(?:KEY|TOKEN|PASSWORD|SECRET)) | none | null | true | false""",
    re.IGNORECASE | re.VERBOSE,
)
CODE_OR_PROSE = re.compile(
    r"""(?:[a-z_]+|[a-z_]+\.[\w.]+)[(\[](?:["'a-z_)\]]|$)
      | (?:self|args|cfg|config|settings|opt|os)\.[a-z_]
      | [<{\[] | \$[({] | (?:str|bool|bytes|is|are|was|and|or|to|in|if|for|from|with|the|a|an|not
      | no|must|expected|required|invalid|missing|please|argument|option|flag)\W?$""",
    re.IGNORECASE | re.VERBOSE,
)
VARIABLE = re.compile(r"[a-z_.]*(?:key|token|pass|secret|pw)[a-z_]*", re.IGNORECASE)


def named_secret(text: str, found: re.Match[str]) -> Span | None:
    """The value, unless it only stands for a secret."""
    start, end = found.span("quoted" if found["quoted"] else "bare")
    written = text[start:end]
    if STAND_IN.fullmatch(written):
        return None
    if found["quoted"]:
        return start, end
    value = written.rstrip(",:;.)]}\"'`")
    is_in_code = written[-1] in ",)" or text.endswith(" = ", 0, start)
    if (
        not any(map(str.isalnum, value))
        or STAND_IN.fullmatch(value)
        or CODE_OR_PROSE.match(written)
        or (is_in_code and VARIABLE.fullmatch(value))
    ):
        return None
    return start, start + len(value)


def looks_like_a_secret(value: str) -> bool:
    """`end_of_text_marker` and `layer4.conv12.weight` are code. A secret has a long jumble."""
    return any(
        (sum(map(str.isdigit, run)) > 1 and not run.isdigit()) or is_random(run)
        for run in re.findall(r"[A-Za-z0-9]{12,}", value)
    )


def secrets_in(text: str) -> Iterator[Span]:
    lower = text.translate(LOWER_CASE)
    for pattern in NAMED:
        yield from filter(None, (named_secret(text, found) for found in pattern.finditer(lower)))
    for pattern in ALWAYS_SECRET:
        yield from (found.span("secret") for found in pattern.finditer(lower))
    for found in VAGUELY_NAMED.finditer(lower):
        if looks_like_a_secret(text[found.start("secret") : found.end()]):
            yield found.span("secret")
    yield from (found.span("secret") for found in IN_THE_ENVIRONMENT.finditer(text))
    for found in LIKE_A_HASH.finditer(lower):
        if ENDS_NEAR_A_NAME.search(lower, max(0, found.start() - NEAR_CHARS), found.start()):
            yield found.span()
    for found in PASSWORD_IN_URL.finditer(text):
        yield found.span()
        yield found.start() + found[0].index(":") + 1, found.end()  # it may be repeated alone
