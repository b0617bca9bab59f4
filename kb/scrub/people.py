"""Hide user names and e-mail addresses in the places where a machine writes them."""

import re

from kb.scrub.labelled import PASSWORD_IN_URL
from kb.scrub.ordinary import is_a_word, is_nobody

USER = "USER"  # without brackets, so that a path that holds it is still read as a path
NAME = r"[^\s/\\\"'`“”‘’<>|:;,()\[\]{}*?]"
LOGIN = r"[^\W\d][\w.-]{1,39}(?<![.-])"
QUOTE = r"""\\?["']"""
PATH_START = r"(?=\\?/)(?:(?<![\w.~%/-])|(?<=://)|(?<=:///)|(?<=\\[nrt])|(?<=-[IL])|(?<=\.\.))"
MOUNT = r"(?:\\?/(?!\.\.)[\w.-]{1,40}+){0,4}?"
# Clusters sort their users by kind, initial or number: /home/staff/j/NAME, /home1/01234/NAME.
GROUPS = (
    r"(?:(?:users?|staff|students?|faculty|grads?|gpfs\d?|sd|u\d?|[a-z]|\d{1,6}"
    r"|project_?\d{1,9}|\w{1,12}(?=/[a-z]/))/"
    rf"(?=[a-z]/|(?!\w+\.py)\w{NAME})){{0,3}}"
)
UNIX_HOME = re.compile(
    rf"{PATH_START}{MOUNT}\\?/(?:homes?\d{{0,2}}|Users)\\?/"
    rf"(?:(?P<spaced>{NAME}{{1,64}} {NAME}{{1,32}})"
    r"(?=/(?:Library|Documents|Desktop|Downloads|AppData|OneDrive|\w{0,8}conda\d?)/)"
    rf"|(?:(?!user/){GROUPS})?(?P<name>{NAME}{{1,64}})(?<!\.))"
)
WINDOWS_HOME = re.compile(
    r"(?:(?:(?<![A-Za-z])|(?<=\\[nrt]))[A-Za-z](?::|%3A)[\\/]{1,4}|(?<!\\)\\{1,4})"
    r"(?:Users|Documents and Settings|(?<=\\)home)[\\/]{1,4}"
    rf"(?:(?P<spaced>{NAME}{{1,64}}(?:[ ']{NAME}{{1,32}}){{1,2}})(?=[\\/])"
    rf"|(?P<name>{NAME}{{1,64}})(?<!\.))",
    re.IGNORECASE,
)
EMAIL = re.compile(
    r"(?:(?<![\w.+%\\-])|(?<=\\[nrt])|(?<=\\)(?![nrt]))(?!git@)(?P<name>[\w.+%-]{1,64})(?:@|%40)"
    r"(?!(?:self|torch|np)\.)(?:[A-Za-z0-9-]{1,63}\.){1,6}"  # `x@self.weight` is a product
    r"(?!(?:weight|data|grad|mT|png|jpg|transpose|permute|view|reshape|float|half)\b|to\()"
    r"[A-Za-z]{2,24}(?!\w)"
)
HOST = r"[A-Za-z0-9][\w.-]{0,62}+"
KINDS_OF_HOST = "host|node|login|server|cluster|box|station|desktop|laptop|ubuntu|dgx|gpu"
# `q@k`, `recall@10` and `model@main` have this form too, so it matters whether a host shows.
AT_A_HOST = re.compile(
    rf"""(?P<command>(?:(?:ssh|scp|sftp|rsync|mosh)\ (?:[^\n@]{{0,100}}?\ )?|://))?
    (?(command)|(?:(?<![\w./\\-])|(?<=\\[nrt])))(?P<name>{LOGIN})@
    (?(command)|(?=
        {HOST}(?::[~/]|:\ Permission|'s\ password|\ MINGW)
      | {HOST}[: ]?[^\s@]{{0,60}}(?:\][$#%]|\ ?[$%](?!\S)(?!\ \d))
      | \d{{1,3}}(?:\.\d{{1,3}}){{3}}
      | (?![0-9a-f]{{7,64}}\b|v\d)[A-Za-z][\w-]{{0,40}}?(?:[a-z]\d\d|[A-Za-z]-[A-Za-z0-9]{{2}})
      | (?i:[a-z]{{0,20}}?(?:{KINDS_OF_HOST}))
      | (?P<unsure>[A-Za-z][A-Za-z0-9]{{2,62}}+(?![^\s,:'"]))
    ))(?P<host>{HOST})""",
    re.VERBOSE,
)
SHARED_DISK = (
    r"(?:\w{0,8}scratch\w{0,8}|users?|u|people|students?|staff|nobackup|petrelfs"
    r"|(?<![\w.-]/)(?:media|fsx|raid|lustre|work\d?(?=/\d{5}/))|(?<=/run/)media)"
)
KEPT_AT_HOME = (
    r"(?i:anaconda|miniconda|miniforge)\d?[/\\]|\.conda/|\.local/lib/|\.cache/(?:huggingface|torch)"
)
NAME_IN_PLACE = [
    re.compile(pattern)
    for pattern in (
        rf"{PATH_START}{MOUNT}/{SHARED_DISK}/{GROUPS}+(?P<name>\w[\w.-]{{1,39}}+)"
        r"(?<!\.py)(?<!\.pt)(?<!\.pth)(?<!\.json)(?<!\.txt)(?<!\.csv)",
        # Whatever the folder above it, one that holds these serves as a home.
        rf"[/\\](?<=[\w:\\].)(?P<name>\w[\w.-]{{1,39}}+)[/\\]{{1,2}}(?:{KEPT_AT_HOME})",
        rf"user=(?P<name>{LOGIN})[ ;&]password=",
        rf"(?:torchinductor_|pytest-of-|hsperfdata_|/tmp/(?:triton|runtime)[_-])(?P<name>{LOGIN})",
        rf"(?i:%2F(?:home|Users|scratch)%2F|%5CUsers%5C)(?P<name>{LOGIN})",
        rf"(?:remote|wsl)(?:\+|%2B)[\w.%-]{{1,200}}/home/(?P<name>{LOGIN})",
        rf"~(?<![^\s=:\"']~)(?P<name>{LOGIN})/",
        rf"(?:USER(?<![A-Z]USER)(?:_?NAME)?|LOGNAME|WANDB_ENTITY)(?:=|{QUOTE}(?:: |\] ?= ?))"
        rf"(?:{QUOTE})?(?P<name>{LOGIN})(?![\w(\[])",
        rf"(?:user_?[Nn]ame|entity(?<!\wentity)|user(?<!\wuser))"
        rf"(?:{QUOTE})? ?[=:] ?{QUOTE}(?P<name>{LOGIN}){QUOTE}",
        rf"(?:--user-?name[ =]|--wandb[_-]entity[ =]|squeue -u |sacct -u |login -u "
        rf"|logged in as: |uid=\d{{1,10}}\(|UserId=|whoami(?<=[$%#>] whoami)\r?\n|for user {QUOTE}"
        rf"|Username: |username: (?!str\b|Optional\b))(?P<name>{LOGIN})",
        rf"//wandb\.ai/(?P<name>{LOGIN})/[\w.%-]{{1,100}}/(?:runs|sweeps)/",
        rf"[-dl][-rwxsStT]{{9}}[.+@]? {{1,4}}\d{{1,5}} (?P<name>{LOGIN})",  # ls -l
        r"\b(?P<name>[^\W_]{2,30}+)-(?:MacBook|MBP|iMac|Mac-mini|Mac-Studio)\b",
    )
]


def may_be_code(found: re.Match[str]) -> bool:
    """For `one@other` with no sign of a prompt or a host: it may be a product or a revision."""
    name, other = found["name"], found["host"]
    before = found.string[max(0, found.start() - 8) : found.start()].rstrip(" ")
    return (
        before.endswith((*"=+-*(", "return", "install"))
        or len(name) < 3
        or any(map(is_a_word, (name, other)))
        or re.fullmatch(r"[0-9a-f]{7,}|v\d+|latest|stable|nightly", other) is not None
    )


def hide_people(text: str, original: str) -> tuple[str, set[str]]:
    """Also gives the names that are safe to hide wherever else they occur.

    `original` still has the logins that were hidden along with their passwords.
    """
    names = {login.partition(":")[0] for login in PASSWORD_IN_URL.findall(original)}

    def home(found: re.Match[str]) -> str:
        name = found["spaced"] or found["name"]
        names.update([name, *re.split(r" |@.*|\.[A-Z]+$", name)])  # NAME@domain, NAME.DOMAIN
        return "~"

    def email(found: re.Match[str]) -> str:
        names.add(found["name"])
        return "<email>"

    def at_a_host(found: re.Match[str]) -> str:
        if is_nobody(found["name"]) or (found["unsure"] and may_be_code(found)):
            return found[0]
        names.add(found["name"])
        return f"{found['command'] or ''}{USER}@HOST"  # a laptop is often named for its owner

    def in_place(found: re.Match[str]) -> str:
        if is_nobody(found["name"]):
            return found[0]
        names.add(found["name"])
        start, end = (position - found.start() for position in found.span("name"))
        return found[0][:start] + USER + found[0][end:]

    text = UNIX_HOME.sub(home, WINDOWS_HOME.sub(home, text))
    if "@" in text or "%40" in text:  # most texts are spared the two slowest patterns
        text = AT_A_HOST.sub(at_a_host, EMAIL.sub(email, text))
    for pattern in NAME_IN_PLACE:
        text = pattern.sub(in_place, text)
    libraries = set(re.findall(r"(?:-packages[/\\]{1,2}|\bimport )(\w+)", text))
    return text, {name for name in names - libraries if not is_a_word(name)}
