"""Whatever happens week by week, an unaccepted change stays reported and the first copy can be shown."""

import random
from datetime import timedelta

import pytest
from support import NOW, TODAY, URL, codes, edition, redirect, status

from provenance.answers.edits import apply
from provenance.config.loader import load_config
from provenance.evidence.copies import Copies
from provenance.evidence.prune import prune_state
from provenance.store.database import open_state

WEEKS = 14


@pytest.mark.parametrize("seed", range(4))
def test_random_weeks(project, site, seed):
    rng = random.Random(seed)
    config = load_config()
    project.cite(URL, edition(0), accessed_at=str(TODAY - timedelta(weeks=40)))
    project.check(-7 * (2 * WEEKS + 1))
    url, served, accepted = URL, 0, 0
    for week in range(WEEKS):
        day = -14 * (WEEKS - week)
        served += rng.random() < 0.4
        happening = rng.choice(["nothing", "nothing", "outage", "move"])
        new_url = f"http://lab.test/place/{week}" if happening == "move" else url
        site.serve(url, redirect(new_url))
        site.serve(new_url, status(403) if happening == "outage" else edition(served))
        report = project.check(day)
        if happening != "outage":
            assert ("content_changed" in codes(report.citations[0])) == (served != accepted), f"week {week}"
        rules = {"accessed_at", "url", *rng.choice([[], [], ["accept_change"]])}
        chosen = [suggestion for suggestion in report.suggestions if suggestion.rule in rules]
        assert not any(edit.refused for edit in apply(report, chosen, config, dry_run=False))
        url = new_url
        accepted = served if "accept_change" in {suggestion.rule for suggestion in chosen} else accepted
        if rng.random() < 0.5:
            prune_state((), config, NOW + timedelta(day), keep_days=0)
    project.check()
    with open_state(config) as state:
        copies = Copies(url, config, state)
        assert b"edition 0," in copies.response(copies.at(TODAY - timedelta(weeks=40))).body
