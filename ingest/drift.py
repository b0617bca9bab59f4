"""Compare a rerun with what an entry has on record."""

from ingest.matrix import era_dates
from ingest.verify import Trial
from kb.entry.model import Entry
from kb.versions import in_range, is_affected, release


def drift(trial: Trial) -> str | None:
    """How the rerun differs from the record. None if it agrees."""
    entry = trial.entry
    if trial.obstacle:
        # A record that claims the matrix must be repeatable there; a contributed run need not be.
        in_matrix = [o for o in entry.outcomes if o.environment and trial.environment]
        claimed = in_matrix if entry.header.needs else [o for o in in_matrix if o == trial.recorded]
        return f"recorded: {claimed[0].summary}" if claimed else None
    recorded, now = trial.recorded, trial.outcome()
    if recorded:
        same = (recorded.broken, recorded.fixed) == (now.broken, now.fixed)
        if same and recorded.versions.items() <= now.versions.items():
            return None
        what = (
            f"broken {recorded.broken}, fixed {recorded.fixed}" if not same else recorded.versions
        )
        return f"recorded: {what}"
    if trial.environment:
        return "no current outcome is recorded"
    expected = expected_summaries(entry, now.versions)
    if now.broken == "can't run" or not expected or now.summary in expected:
        return None
    return f"expected: {expected[0]}"


def is_unclaimed(trial: Trial) -> bool:
    """It ran, but the entry says nothing about these versions, so nothing could differ."""
    if trial.obstacle or trial.environment or trial.recorded:
        return False
    return not expected_summaries(trial.entry, trial.outcome().versions)


def expected_summaries(entry: Entry, versions: dict[str, str]) -> tuple[str, ...]:
    """How a run may end where there is no record, as on new releases. Empty if nothing says."""
    affected = is_affected(entry.header.affected, versions)
    era = list(era_dates())[-1]
    newest = next((outcome for outcome in entry.outcomes if outcome.environment == era), None)
    if has_reached(versions, newest.versions if newest else {"torch": release(era)}):
        # Many entries give no range, and only their newest run shows that the trouble has ended.
        ran = newest and newest.broken != "can't run"
        if newest and ran and is_affected(entry.header.affected, newest.versions) == affected:
            return (newest.summary,)
        leaves_era_out = entry.header.eras is not None and era not in entry.header.eras
        if affected is None and (newest or leaves_era_out):
            return ()
    return ("does not occur here",) if affected is False else ("reproduced and fixed", "reproduced")


def has_reached(versions: dict[str, str], earlier: dict[str, str]) -> bool:
    """Whether torch is here, and no library is older than in the earlier environment."""
    libraries = (versions.keys() & earlier.keys()) - {"python"}
    return "torch" in libraries and all(
        in_range(versions[name], f">={release(earlier[name])}") for name in libraries
    )
