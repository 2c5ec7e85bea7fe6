"""All that the state holds about one address, for the terminal."""

import sys
from datetime import date

from provenance.cli.screen import Screen
from provenance.errors import InputError
from provenance.judge.drift import baseline, comparable
from provenance.model.history import UrlHistory
from provenance.pages.extract import prose_sentences
from provenance.records.files import read_chronicle
from provenance.report import advice
from provenance.report.files import changed_passages, stored_report
from provenance.report.formats.terminal import TONES, finding_lines, passage_spans, wrapped
from provenance.report.outline import distinct_findings
from provenance.settings import Config
from provenance.store import history, snapshots
from provenance.store.database import State
from provenance.text import counted
from provenance.urls import arxiv_id, without_fragment


class UrlDetails:
    def __init__(self, url: str, config: Config, state: State) -> None:
        self.url, self.config, self.state, self.screen = without_fragment(url.strip()), config, state, Screen()
        past = history.load_histories(state, [self.url], state.warcs.files()).get(self.url)
        if past is None:
            raise InputError(f"there is no history of {self.url}; give it as the record spells it, after a check")
        self.past: UrlHistory = past
        self.results = [r for r in stored_report(state).citations if without_fragment(r.url) == self.url]
        # Each stored text, oldest first, as a label and a snapshot's digest.
        self.texts = [(str(reading.at.date()), reading.snapshot) for reading in past.readings]
        if (name := arxiv_id(self.url)) and not name.mirrored:
            versions = history.load_paper_snapshots(state, name.paper)
            self.texts = [(f"v{number}", digest) for number, digest in versions if name.version in (None, number)]

    def print_account(self) -> None:
        say = self.screen.say
        say(self.url, "bold")
        for result in self.results[:1]:
            say(f"{result.verdict}: {advice.why(result)}", TONES.get(result.verdict, ""))
            for hop in result.redirects:
                say(f"HTTP {hop.status} {hop.url}", indent=2)
            if result.status:
                say(f"HTTP {result.status} {result.final_url or self.url}", indent=2)
        for finding in distinct_findings(self.results):
            self.screen.show(finding_lines(finding, self.screen.width, 2))
        self._list(
            "Cited by", [f"{r.file}:{r.line} {r.event}, accessed {r.accessed_at or 'never'}" for r in self.results]
        )
        self._list(
            "History",
            [
                f"{s.first.date()} to {s.last.date()}: {s.verdict} ({s.reason}), {counted(s.runs, 'check')}"
                for s in self.past.spells
            ],
        )
        self._list("Snapshots", [f"{label}: {snapshots.locate(self.state, digest)}" for label, digest in self.texts])

    def print_page(self, *, raw: bool) -> None:
        response = snapshots.load(self.state, self.texts[-1][1]) if self.texts else None
        if response is None:
            raise InputError(f"no snapshot of {self.url} is at hand")
        if not raw:
            for _, sentence in prose_sentences(response.body, response.headers.get("content-type", "")):
                self.screen.say(sentence)
        elif sys.stdout.isatty():
            raise InputError("--raw writes a stranger's bytes, so send them to a file or a pipe")
        else:
            sys.stdout.buffer.write(response.body)

    def print_change(self) -> None:
        readings = comparable(self.past.readings)
        if before := baseline(readings, self._accessed()):
            ends = [(str(reading.at.date()), reading.snapshot) for reading in (before, readings[-1])]
        else:
            ends = self.texts[-2:] if arxiv_id(self.url) else []
        if len(ends) < 2 or (len(readings) == 1 and sum(streak.runs for streak in self.past.spells) == 1):
            self.screen.say("Not compared yet: there are no two readings of it.")
            return
        (then, old), (now, new) = ends
        passages = changed_passages(self.state, old, new, whole=True) if old != new else ()
        if passages is None:
            raise InputError(f"the text of {now} is not that of {then}, but a snapshot to show how is missing")
        self.screen.say(f"From {then} to {now}:" if passages else f"No change in the prose since {then}.", "bold")
        for passage in passages:
            self.screen.show([wrapped(passage_spans(passage), self.screen.width, 2)])

    def _accessed(self) -> date | None:
        """From the records as they are now, so that accepting a change shows at once."""
        cited = read_chronicle(self.config.records).cited
        dates = [citation.accessed_at for _, citation in cited if without_fragment(citation.url) == self.url]
        return min(filter(None, dates or [result.accessed_at for result in self.results]), default=None)

    def _list(self, heading: str, lines: list[str]) -> None:
        if lines:
            self.screen.say()
            self.screen.say(heading, "bold")
        for line in lines:
            self.screen.say(line, indent=2)
