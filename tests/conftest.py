import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from kb import KnowledgeBase
from kb.index.model_files import model_files

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """Keep the index out of the user's cache. CI names one, to share it with `kb eval`."""
    os.environ.setdefault("KB_CACHE", str(tmp_path_factory.mktemp("cache")))
    for name in ("KB_ENTRIES", "KB_EXTRA_ENTRIES", "KB_MODEL"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session", autouse=True)
def cached_model():
    """A search would not wait for a slow Hub."""
    model_files(patient=True)


@pytest.fixture(scope="session")
def shipped(scratch_cache):
    return KnowledgeBase.open()


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the outside sample files are not on this machine")
    return SHARED


@pytest.fixture
def kb():
    """Run the command as a user would."""

    def run(*arguments, stdin="", **variables):
        return subprocess.run(
            [sys.executable, "-m", "kb", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **{name: str(value) for name, value in variables.items()}},
            timeout=600,
        )

    return run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder that takes the place of the shipped entries."""
    path = tmp_path / "entries"
    path.mkdir()
    monkeypatch.setenv("KB_ENTRIES", str(path))
    return path
