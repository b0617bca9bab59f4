"""What `kb verify --check --python` expects of releases on which nothing is recorded yet."""

import json
import subprocess
import sys

import pytest
from made_entries import DIFF, edit, write_entry

from ingest.drift import expected_summaries
from ingest.matrix import era_dates
from kb.entry.parse import read_entries
from kb.places import SHIPPED_ENTRIES, entry_files
from kb.versions import release

*OLDER_ERAS, NEWEST_ERA = era_dates()
ERA_TORCH, OLDER_TORCH, NEWER_TORCH = release(NEWEST_ERA), "2.0", "99.0"
# The trouble depends on the version in the metadata of a torch that has nothing else.
READS_VERSION = " from importlib.metadata import version\n" + DIFF.replace(
    "-losses = []", "-losses = [] if version('torch') in {troubled} else [2.0]"
)


@pytest.fixture
def verify_on(kb, tmp_path):
    def run(torch, *options):
        environment = tmp_path / f"with-{torch}"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
        about = next(environment.rglob("site-packages")) / f"torch-{torch}.dist-info"
        about.mkdir(exist_ok=True)
        (about / "METADATA").write_text(f"Name: torch\nVersion: {torch}\n")
        return kb("verify", "--python", environment, *options)

    return run


@pytest.fixture
def recorded_in_newest_era(folder, verify_on):
    def make(troubled, **header):
        write_entry(folder, diff=READS_VERSION.format(troubled=troubled), **header)
        verify_on(ERA_TORCH)
        record = folder / "empty-mean.outcomes.json"
        edit(record, '"environment": null', f'"environment": "{NEWEST_ERA}"')

    return make


def differs(done):
    [row] = json.loads(done.stdout)
    assert done.returncode == bool(row["differs"])
    return row["differs"]


@pytest.mark.parametrize(
    ("troubled", "affected", "checked", "difference"),
    [
        ([OLDER_TORCH], {}, NEWER_TORCH, None),
        ([OLDER_TORCH], {}, OLDER_TORCH, None),
        ([], {}, OLDER_TORCH, "expected: reproduced and fixed"),
        ([NEWER_TORCH], {}, NEWER_TORCH, "expected: does not occur here"),
        ([ERA_TORCH], {}, NEWER_TORCH, "expected: reproduced and fixed"),
        ([ERA_TORCH], {"torch": f"<{NEWER_TORCH}"}, NEWER_TORCH, None),
    ],
    ids=["stays away", "old and there", "old and absent", "returns", "ends", "ends as foretold"],
)
def test_newer_releases_are_held_to_the_newest_record(
    recorded_in_newest_era, verify_on, troubled, affected, checked, difference
):
    recorded_in_newest_era(troubled, affected=affected)
    assert differs(verify_on(checked, "--check", "--json")) == difference


def test_an_entry_that_leaves_out_the_newest_era_claims_only_its_range(folder, verify_on):
    never = READS_VERSION.format(troubled=[])
    write_entry(folder, diff=never, eras=OLDER_ERAS)
    done = verify_on(NEWER_TORCH, "--check")
    assert done.returncode == 0 and "1 were not compared" in done.stderr

    for claim in ({}, {"eras": OLDER_ERAS, "affected": {"torch": ">=2"}}):
        write_entry(folder, diff=never, **claim)
        assert differs(verify_on(NEWER_TORCH, "--check", "--json"))


def test_no_shipped_entry_differs_from_its_own_newest_record():
    entries, _ = read_entries(entry_files([SHIPPED_ENTRIES]))
    newest = [
        (entry, outcome)
        for entry in entries.values()
        for outcome in entry.outcomes
        if outcome.environment == NEWEST_ERA and outcome.broken != "can't run"
    ]
    assert newest
    assert [e.id for e, o in newest if o.summary not in expected_summaries(e, o.versions)] == []
