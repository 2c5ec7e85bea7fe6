"""The pull-request gate: a check of what a change in git has touched."""

from collections.abc import Callable
from dataclasses import replace

from provenance.config.keys import Config
from provenance.config.loader import DEFAULT_PATH
from provenance.judge.conclusion import cited_urls, conclude
from provenance.judge.news import Noticed
from provenance.model.outcomes import RunContext
from provenance.model.records import Chronicle, Decision, Problem
from provenance.model.report import Report
from provenance.records.changes import Change
from provenance.records.interface import ReadOptions
from provenance.records.listing import display_name
from provenance.run.loop import Progress, check_urls
from provenance.store.interface import DATABASE_FILE, Store
from provenance.text.urls import without_fragment

GATE_CHANGED = "This change edits a file that decides what is checked and what may fail. Read it before merging."


def check_change(ref: str, chronicle: Chronicle, config: Config, run: RunContext, progress: Progress) -> Report:
    """It writes nothing, since the change may be a stranger's and may have rewritten the configuration."""
    change = Change(ref)
    options = ReadOptions.of(config, run.today)
    touched = change.citations(chronicle.cited, options)
    # Rewording a citation does not make its old death this change's fault.
    added = {without_fragment(citation.url) for _, citation in touched.added}
    excuse = Decision("It was cited before this change", run.today, run.today)
    excused = {without_fragment(citation.url): excuse for _, citation in touched.edited}
    waived = dict.fromkeys(excused.keys() - added, excuse) | dict(run.decisions.waived)
    run = replace(run, decisions=replace(run.decisions, waived=waived))

    urls = cited_urls([*touched.added, *touched.edited], config.exclude, config.living)
    entries = change.entries(chronicle.unlinked, options)

    def check(store: Store) -> Report:
        return conclude(chronicle, check_urls(urls, config, store, run, progress, entries), run, (), Noticed())

    has_history = config.database_url or (config.state_dir / DATABASE_FILE).exists()
    report = _with_history(check, config) if has_history else check(Store())
    rules = dict.fromkeys((config.path or DEFAULT_PATH, config.decisions, Config().decisions))
    cautions = tuple(Problem(display_name(path), 1, GATE_CHANGED) for path in rules if change.touches(path))
    return replace(report, cautions=cautions)


def _with_history(check: Callable[[Store], Report], config: Config) -> Report:
    # In CI there is none, and the gate is spared these imports.
    from provenance.report.diffs import with_diffs
    from provenance.store.database import open_state
    from provenance.store.history import DatabaseStore

    with open_state(config, migrate=False) as state:
        return with_diffs(check(DatabaseStore(state)), state)
