"""What `prune` does: it works out which readings the records still need, and has the store drop the rest."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.judge.conclusion import cited_urls
from provenance.judge.readings import at_hand, baselines, ever_baselines
from provenance.model.history import UrlHistory
from provenance.records.files import read_configured
from provenance.report.stored import prune_reports
from provenance.store import retention
from provenance.store.database import open_state


def prune_state(paths: Sequence[Path], config: Config, now: datetime, keep_days: int) -> tuple[retention.Pruned, int]:
    """Also returns the number of report files that were deleted."""
    chronicle = read_configured(config, paths or config.records)  # never by a search that nobody asked for
    if chronicle.problems:
        raise InputError(f"{chronicle.problems[0]}\nnothing was pruned, since the records say which copies to keep")
    cited = {each.url: each for each in cited_urls(chronicle.cited)}
    confirmed = load_decisions(config.decisions, now.date()).confirmed

    def needed(url: str, history: UrlHistory) -> set[int | None]:
        kept = ever_baselines(history)
        if url in cited:
            kept += [*baselines(cited[url], history, confirmed.get(url)), *history.readings[-1:]]
        if url in confirmed:
            kept += [reading for reading in history.readings if reading.snapshot == confirmed[url].saved]
        return {each.id for reading in kept for each in (reading, at_hand(history, reading))}

    cutoff = now - timedelta(keep_days)
    with open_state(config, write=True) as state:
        reports = prune_reports(state, config, cutoff.date())  # first, since it makes room on a full disk
        return retention.prune(state, cited, needed, cutoff), reports
