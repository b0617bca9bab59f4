"""Follow CONTRIBUTING.md in a clone, with the commands and the entry that the page shows."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from ingesting import Reply, serving
from made_entries import write_entry

ROOT = Path(__file__).resolve().parents[1]
PAGE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
WORKFLOWS = sorted((ROOT / ".github/workflows").glob("*.yml"))
ERROR = "RuntimeError: quantile() input tensor must be either float or double dtype"


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="the example needs torch")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_page_leads_to_a_verified_entry(tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    for written in clone.glob("kb/entries/*/*"):  # by somebody who followed the page
        if ERROR.partition(": ")[2] in written.read_text(encoding="utf-8"):
            written.unlink()
    # The set-up block would install what is installed here. `python -m` runs the clone's code.
    _, ingest, new, prove = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    [body] = re.findall(r"````markdown\n(.*?)````", PAGE, re.DOTALL)
    settings = {name: value for name, value in os.environ.items() if not name.startswith("KB_")}
    settings |= {"MINE": sys.executable, "KB_CACHE": str(tmp_path / "cache"), "NO_PROXY": "*"}

    def run(commands, code=0):
        script = f'set -e; kb() {{ "$MINE" -m kb "$@"; }}\n{commands}'
        done = subprocess.run(
            ["bash", "-c", script], cwd=clone, env=settings, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    # A synthetic issue on loopback stands in for the real one, with the same error.
    [url] = re.findall(r"https://\S+", ingest)
    issue = {"number": 1, "title": "quantile() fails in bf16", "html_url": url, "body": ERROR}
    with serving() as site:
        site.routes["/repos/o/r/issues/1"] = [Reply(issue)]
        assert "known:" not in run(ingest.replace(url, f"{site.url}/repos/o/r/issues/1"))
    entry = clone / run(new).strip()
    assert "to do: explain the mechanism" in run(f"kb lint {entry.stem}", code=1)

    front_matter = entry.read_text().rpartition("\n---\n")[0].replace("draft: true\n", "")
    front_matter = re.sub(r"libraries:\n(- .*\n)+", "libraries: [torch]\n", front_matter)
    entry.write_text(f"{front_matter}\n---\n{body}")
    assert "reproduced and fixed" in run(prove)

    first = json.loads(run(f'kb search --json "{ERROR}"'))["results"][0]
    assert (first["id"], first["proof"], first["sources"]) == (entry.stem, "verified", [url])
    listed = run("git ls-files --modified --others --exclude-standard").split()
    changed = {Path(name).name for name in listed if (clone / name).exists()}
    assert changed == {entry.name, f"{entry.stem}.outcomes.json"}


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_workflows_can_only_read(path):
    text = path.read_text()
    workflow = yaml.safe_load(text)
    assert workflow["permissions"] == {"contents": "read"}
    assert not any("permissions" in job for job in workflow["jobs"].values())
    assert "secrets." not in text
    assert "pull_request_target" not in text
    assert text.count("persist-credentials: false") == text.count("actions/checkout")


def test_a_workflow_runs_the_tests_and_the_other_checks_on_pull_requests():
    workflow = yaml.safe_load((ROOT / ".github/workflows/tests.yml").read_text())
    commands = [step.get("run", "") for job in workflow["jobs"].values() for step in job["steps"]]
    assert "pull_request" in workflow[True]  # YAML reads `on` as true
    for check in ("scripts/test", "mypy", "ruff check", "check-wheel lowest"):
        assert any(check in command for command in commands)


def test_a_pull_request_is_charged_only_with_its_own_entries(kb, folder):
    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", "-C", folder, *author, *arguments], check=True, capture_output=True)

    def commit_entry(name):
        write_entry(folder, name)
        git("add", ".")
        git("commit", "-m", f"Add {name}")

    git("init", "--initial-branch", "main")
    commit_entry("old")
    git("switch", "--create", "pull")
    commit_entry("proposed")
    git("switch", "main")
    commit_entry("merged-meanwhile")
    git("merge", "--no-edit", "pull")  # what GitHub checks out

    base = yaml.safe_load((ROOT / ".github/workflows/pull-request.yml").read_text())["env"]["BASE"]
    done = kb("verify", "--changed", "--base", base, "--python", sys.executable, "--json")
    assert [row["id"] for row in json.loads(done.stdout)] == ["proposed"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflows():
    done = subprocess.run(["actionlint", *WORKFLOWS], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
