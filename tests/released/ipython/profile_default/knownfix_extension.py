"""Show knownfix's answer under a cell that fails. `kb notebook` installs this file.

It needs only the standard library, and runs `kb` as another process, so the notebook's own
packages stay as they are.
"""

from __future__ import annotations

import os
import subprocess
import sys
import traceback
from typing import Any

KB = ['@PYTHON@', '-P', '-m', 'kb']
WAIT_SECONDS = 30


def explain_failure(result: Any) -> None:
    error = result.error_in_exec
    if not isinstance(error, Exception):
        return
    own_frames = error.__traceback__ and error.__traceback__.tb_next  # the first is IPython's
    text = "".join(traceback.format_exception(type(error), error, own_frames))
    # Variables that point at the notebook's packages would make kb import them.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    try:
        done = subprocess.run(
            [*KB, "search", "-", "--python", sys.executable],
            input=f"In a notebook:\n{text}".encode(errors="replace"),
            capture_output=True,
            env={**variables, "FORCE_COLOR": "1", "PYTHONUTF8": "1"},
            timeout=WAIT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as trouble:
        print(f"knownfix could not run ({trouble}). `kb notebook` installs it again.")
        return
    if done.returncode == 0:  # most failing cells are typos, so a miss stays quiet
        print(f"knownfix:\n{done.stdout.decode(errors='replace')}", flush=True)


def load_ipython_extension(shell: Any) -> None:
    shell.events.register("post_run_cell", explain_failure)


def unload_ipython_extension(shell: Any) -> None:
    shell.events.unregister("post_run_cell", explain_failure)
