import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants
from made_entries import write_entry


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not on PATH")
def test_with_the_model_cached_nothing_tries_to_leave_the_machine(folder, tmp_path):
    pytest.importorskip("mcp")
    write_entry(folder)
    home = tmp_path / "home"
    home.mkdir()
    # As on a user's machine: libraries hold their telemetry back where they see CI.
    variables = {"HOME": home, "HF_HUB_CACHE": constants.HF_HUB_CACHE, "KB_ENTRIES": folder}
    variables |= {"KB_CACHE": tmp_path / "cache", "PATH": os.environ["PATH"]}
    script = Path(__file__).with_name("offline_use.py")
    command = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", sys.executable, "-B", script]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True, timeout=300)
    assert json.loads(done.stdout) == {"attempts": 0, "control": 1, "notes": []}
    stored = [path for path in home.rglob("*") if path.is_file()]
    assert [path for path in stored if "matplotlib" not in path.parts] == []  # no device id
