"""Pastes in which the most prominent thing is not the trouble."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation import State, respond
from kb import InputError
from kb.files import MAX_INPUT_BYTES, decode
from kb.names import SHIPPED_HISTORY
from kb.names.history import open_history
from kb.paste import read_paste

FATAL = "RuntimeError: Found dtype Double but expected Float"
CAUGHT = "ModuleNotFoundError: No module named 'flash_attn'"
STEPS = "step 1 loss 0.9\nstep 2 loss 0.8\n"
AT_EXIT = (
    "[rank0]:[W101 12:00:00.123 ProcessGroupNCCL.cpp:1496] Warning: WARNING: "
    "destroy_process_group() was not called before program exit, which can leak resources."
)


def traceback(error, top="<module>", prefix=""):
    lines = ["Traceback (most recent call last):", f'  File "a.py", line 1, in {top}', "    g()"]
    return "".join(f"{prefix}{line}\n" for line in [*lines, error])


ENDED_BY_FATAL = {
    "logged": f"ERROR:root:no fast attention\n{traceback(CAUGHT)}{STEPS}{traceback(FATAL)}",
    "printed": traceback(CAUGHT) + traceback(FATAL).replace("line 1", "line 9"),
    "printed, and went on": traceback(CAUGHT) + STEPS + traceback(FATAL),
    "logged, then logged": f"ERROR a\n{traceback(CAUGHT, 'f')}ERROR b\n{traceback(FATAL, 'main')}",
    "in a thread": f"Exception in thread T:\n{traceback(CAUGHT, '_bootstrap_inner')}"
    + traceback(FATAL),
    "ignored after": f"{traceback(FATAL)}Exception ignored in: <f>\n{traceback(CAUGHT, '__del__')}",
    "logged after": f"{traceback(FATAL)}ERROR upload failed\n{traceback(CAUGHT, 'finish')}",
    "crash on the way out": f"{traceback(FATAL)}Segmentation fault (core dumped)",
    "first rank": traceback(FATAL, prefix="[rank1]: ")
    + STEPS
    + traceback(CAUGHT, prefix="[rank0]: "),
    "caught, then two ranks": traceback(CAUGHT, "load")
    + traceback(FATAL, prefix="[rank1]: ")
    + traceback("ValueError: a later rank", prefix="[rank0]: "),
    "logged and raised": f"ERROR a\n{traceback(FATAL, 'main')}{traceback(FATAL, prefix='[rank1]:')}"
    + traceback(CAUGHT, prefix="[rank0]: "),
    "logged by one rank, then echoed and wrapped": f"ERROR:root:skipping\n{traceback(CAUGHT)}"
    + traceback(FATAL, prefix="[rank1]: ")
    + traceback("RuntimeError: [gloo/pair.cc:544] Connection closed by peer", prefix="[rank0]: ")
    + traceback("torch.distributed.errors.ChildFailedError:", "_run_module_as_main"),
    "a child": traceback(FATAL) + traceback("RuntimeError: the worker process died"),
    "far apart": f"ERROR a\n{traceback(CAUGHT, 'f')}{STEPS * 50_000}{traceback(FATAL)}{STEPS * 99}",
}


@pytest.mark.parametrize("case", ENDED_BY_FATAL)
def test_the_error_that_ended_the_program_decides(shipped, case):
    log = ENDED_BY_FATAL[case]
    assert shipped.search(log).error == FATAL
    assert respond(shipped, State(), log).answer.error == FATAL


@pytest.mark.parametrize(
    "ending", [traceback("LookupError: gadget 7 is not registered"), traceback("KeyboardInterrupt")]
)
def test_a_caught_error_is_no_answer_to_an_unknown_one(shipped, ending):
    answer = shipped.search(f"ERROR:root:oops\n{traceback(FATAL, 'f')}{STEPS}{ending}")
    assert answer.other_errors == [FATAL] and "went on" in answer.notes[0]
    assert not any(FATAL in result.card.messages for result in answer.offered)


def test_later_log_lines_are_not_part_of_a_long_message():
    error = "RuntimeError: mat1 and mat2 must have the same dtype, but got Double and Float"
    assert read_paste(traceback(error) + STEPS).error == error


def test_a_kill_after_a_caught_error_decides():
    assert read_paste(f"{traceback(CAUGHT)}{STEPS}Killed").error == "Killed"


@pytest.mark.parametrize("count", [3, 300, 1_000, 20_000])
def test_any_number_of_keys(shipped, count):
    keys = [f"encoder.layers.{n}.self_attention.query.weight" for n in range(count)]
    error = "RuntimeError: Error(s) in loading state_dict for Net:"
    for kind, prefix in (("Missing", ""), ("Unexpected", "module.")):
        listed = ", ".join(f'"{prefix}{key}"' for key in keys)
        error += f"\n\t{kind} key(s) in state_dict: {listed}. "
    answer = shipped.search(traceback(error))
    assert (answer.verdict, answer.results[0].card.id) == ("match", "state-dict-module-prefix")


@pytest.mark.parametrize(
    "tail",
    [
        "WeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace was not an allowed "
        "global by default.",
        "safe_globals([Settings])` context manager to allowlist this global if you trust this "
        "class/function.",
    ],
)
def test_the_tail_of_an_error_beats_a_harmless_warning(shipped, tail):
    answer = shipped.search(f"{tail}\n{AT_EXIT}")
    assert answer.error == tail and not any(result.card.harmless for result in answer.offered)
    assert "weights-only-rejects-config-objects" in [result.card.id for result in answer.offered]
    assert shipped.search(AT_EXIT).offered[0].card.harmless


def notebook(*cells):
    return json.dumps({"cells": [{"source": code, "outputs": [output]} for code, output in cells]})


def printed(text):
    return {"output_type": "stream", "name": "stderr", "text": text}


def test_only_a_notebooks_failed_cells_are_diagnosed(shipped):
    went_on = [("fit()", printed(traceback(CAUGHT))), ("!pip list", printed("torch  2.8.0\n"))]
    answer = shipped.search(notebook(*went_on, ("fit()", printed(AT_EXIT))))
    assert (answer.verdict, answer.results) == ("none", []) and "No cell" in answer.missing
    assert "No cell" in respond(shipped, State(), notebook(*went_on)).said
    raised = {"output_type": "error", "traceback": [FATAL]}
    for failed in (("fit()", raised), ("!python train.py", printed(traceback(FATAL)))):
        answer = shipped.search(notebook(*went_on, failed))
        assert (answer.error, answer.other_errors) == (FATAL, [])
        assert answer.versions == {"torch": "2.8.0"}


@pytest.mark.parametrize(
    ("path", "platforms"),
    [
        ("/mnt/c/Users/name/a.py", {"linux"}),
        ("/home/users/name/a.py", {"linux"}),
        ("/c/Users/name/a.py", set()),
        ("/Users/name/a.py", {"macos"}),
    ],
)
def test_a_users_folder_is_not_always_a_mac(path, platforms):
    assert read_paste(f'File "{path}", line 1, in f').platforms == platforms


@pytest.mark.parametrize(
    ("versions", "applies"),
    [
        ({"torch": "main"}, "unknown"),
        ({"torch": "latest"}, "unknown"),
        ({"torch": "2"}, "unknown"),
        ({"torch": "1a0b2c"}, "unknown"),
        ({"PyTorch": "v2.8.0"}, "tested"),
        ({"torch": "2.8.0rc1"}, "likely"),
        ({"torch": "2.13.0+git1a0b2c"}, "unaffected"),
        ({"torch": "2.13.0a0+git1a0b2c"}, "likely"),
    ],
)
def test_versions_as_people_give_them(shipped, versions, applies):
    answer = shipped.search(FATAL, versions)
    results = {result.card.id: result for result in answer.results}
    assert results["float64-labels-in-mse-loss"].applies == applies
    assert any("not a release's number" in note for note in answer.notes) == (applies == "unknown")


def test_a_library_is_known_by_its_import_name(shipped):
    error = "ImportError: cannot import name 'cached_download' from 'huggingface_hub'"
    first, second = (
        shipped.search(error, {name: "0.26.0"}) for name in ("huggingface_hub", "huggingface-hub")
    )
    assert first == second != shipped.search(error)


def test_a_pasted_name_is_not_cached(shipped):
    shipped.search("ModuleNotFoundError: No module named 'torch.my_private_name'")
    cached = open_history(SHIPPED_HISTORY).store("torch").decoded
    assert cached and not any("my_private_name" in key for key in cached)


LOG = f"100%|█████| 5/5 – prêt\n{traceback(FATAL)}训练失败 ███"


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.integers(0, 12),
    st.sampled_from([0, 512, 4096, 3 * 2**20]),
)
def test_a_log_that_was_cut_or_emptied_reads_like_the_whole_one(encoding, cut, hole):
    data = LOG.encode(encoding)
    assert decode(bytes(hole) + data[: len(data) - cut], "log").startswith(LOG[:-8])


@given(st.integers(0, 60), st.integers(0, 40))
def test_a_log_with_half_a_character_anywhere_keeps_its_error(start, place):
    bar = ("█" * 40).encode()
    data = bar[start:] + bar[:place] + b"\n" + traceback(FATAL).encode()
    assert read_paste(decode(data, "log")).error == FATAL


@pytest.mark.parametrize("data", [bytes(9_000), b"\x89PNG\r\n\x1a\n" + bytes(range(200)) * 2])
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        decode(data, "file")


def test_a_job_may_write_any_amount_into_the_pipe():
    megabyte = "(b'step 1 loss 0.5'.ljust(1023) + b'\\n') * 1024"
    code = (
        f"import sys\nfor n in range({(MAX_INPUT_BYTES >> 20) + 12}):\n"
        f"    sys.stdout.buffer.write({traceback(FATAL).encode()} if n == 70 else {megabyte})"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as job:
        search = [sys.executable, "-m", "kb", "search", "--json", "-"]
        done = subprocess.run(search, stdin=job.stdout, capture_output=True)
    assert (job.returncode, json.loads(done.stdout)["error"]) == (0, FATAL)
