"""Tell an error that the program logged and survived from the one that ended it."""

from itertools import pairwise

from kb.paste.scan import Raised
from kb.signals import is_a

# An uncaught error's traceback starts in one of these. A caught one's starts at the `try`.
ENTRY_POINTS = ("<module>", "_run_module_as_main", "_bootstrap")


def is_whole(error: Raised) -> bool:
    return error.has_header and bool(error.frames)


def is_logged(chain: list[Raised]) -> bool:
    return is_a("logged", "".join(chain[0].before[-1:]))


def starts_at_the_top(error: Raised) -> bool:
    return is_whole(error) and error.frames[0].function in ENTRY_POINTS


def last_of_its_own(chain: list[Raised]) -> Raised:
    """Before the other ranks' echoes and the launcher's summary."""
    return next((error for error in reversed(chain) if not is_secondary(error)), chain[-1])


def is_secondary(error: Raised) -> bool:
    return is_a("wrappers", error.message) or is_a("echoes", error.message)


def could_be_fatal(chain: list[Raised]) -> bool:
    """And be the cause of the end, not a report that another process failed."""
    error = last_of_its_own(chain)
    if is_a("asides", "".join(chain[0].before[-1:])) or is_a("blames_a_child", error.message):
        return False
    return error.native or bool(error.frames)


def outlived(earlier: list[Raised], later: list[Raised], is_one_run: bool) -> bool:
    """Whether the process that printed the earlier error went on to end with the later one."""
    old, new = earlier[-1], last_of_its_own(later)
    if is_a("wrappers", old.message):
        return False
    if is_whole(old) and starts_at_the_top(new) and not starts_at_the_top(old):
        return True
    if is_logged(earlier) != is_logged(later):
        return is_logged(earlier)
    if new.native:  # straight after a traceback, it is a crash on the way out
        return is_one_run and is_whole(old) and len(later[0].before) > 1
    if not (is_one_run and is_whole(old) and is_whole(new)):
        return False
    if starts_at_the_top(old) and not starts_at_the_top(new):
        return False
    before, after = old.frames[0], new.frames[0]
    is_further_on = before.path == after.path and (after.line or 0) > (before.line or 0)
    return is_further_on or is_a("progress", "\n".join(later[0].before))


def survived(chains: list[list[Raised]], has_ranks: bool) -> list[bool]:
    """For each chain of errors. Among ranks, cells or a person's attempts, order says nothing."""
    words_between = (line for _, later in pairwise(chains) for line in later[0].before)
    in_cells = any(frame.is_cell for chain in chains for frame in chain[-1].frames)
    is_one_run = not (has_ranks or in_cells or is_a("narration", "\n".join(words_between)))
    ending = next(filter(could_be_fatal, reversed(chains)), None)
    found, is_before_ending = [], ending is not None
    for chain in chains:
        is_before_ending &= chain is not ending
        is_ignored = is_a("ignored", "".join(chain[0].before[-1:]))
        is_outlived = is_before_ending and outlived(chain, ending or [], is_one_run)
        found.append(ending is not None and (is_ignored or is_outlived))
    return found
