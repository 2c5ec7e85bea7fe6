"""From an address's verdict and evidence to each of its citations' findings and suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from provenance.judge import timeline
from provenance.judge.comparison import Comparison, Edit, figures_gone, info, warning
from provenance.judge.drift import Drift, accepted_on, baseline, comparable, drift, is_new_text
from provenance.judge.moves import new_address
from provenance.judge.papers import compare_with_arxiv
from provenance.judge.suggestions import suggest
from provenance.judge.works import compare_with_work
from provenance.model import report
from provenance.model.codes import RETRACTIONS, Code, Reason, Rule, Verdict
from provenance.model.history import Evidence, HistoryUpdate, Reading, UrlHistory, UrlVerdict
from provenance.model.records import Citation, CitedUrl, Decision, Decisions, Event
from provenance.model.registries import Capture, Period, Repository, Unavailable
from provenance.model.report import Finding, Result, Suggestion
from provenance.model.web import Sign, checksum
from provenance.urls import arxiv_id, github_path, is_root, split

UNCONFIRMED_DAYS = 60


@dataclass(frozen=True, slots=True)
class RunContext:
    """What is the same for every citation of a run."""

    now: datetime
    refresh_after_days: int
    decisions: Decisions


@dataclass(frozen=True, slots=True)
class CitationOutcome:
    result: Result
    suggestions: tuple[Suggestion, ...] = ()
    confirmed: bool = False  # a registry has a paper of this title
    registered: tuple[Period, ...] = ()


@dataclass(frozen=True, slots=True)
class UrlOutcome:
    citations: tuple[CitationOutcome, ...]  # in the order of the subject's
    standing: HistoryUpdate
    reading: Reading | None  # to store: new, or with the id of one whose details have changed


def judge_subject(
    subject: CitedUrl, verdict: UrlVerdict, evidence: Evidence, past: UrlHistory, run_context: RunContext
) -> UrlOutcome:
    case = _Case(subject, verdict, evidence, past, run_context)
    judged = tuple(case.judge(event, citation) for event, citation in subject.cited_by)
    warned = {finding.code.value for each in judged for finding in each.result.warnings}
    # A warning that could not be looked for has not ended.
    looked = verdict.verdict is Verdict.ALIVE and not any(each.result.gaps for each in judged)
    ended = tuple(code for code in past.warned_since if looked and code not in warned)
    standing = HistoryUpdate(subject.url, case.spells[-1], tuple(warned.difference(past.warned_since)), ended)
    unchanged = past.readings and case.reading is past.readings[-1]
    return UrlOutcome(judged, standing, None if unchanged else case.reading)


class _Case:
    def __init__(
        self, subject: CitedUrl, verdict: UrlVerdict, evidence: Evidence, past: UrlHistory, run_context: RunContext
    ) -> None:
        self.subject, self.verdict, self.evidence, self.past, self.run_context = (
            subject,
            verdict,
            evidence,
            past,
            run_context,
        )
        self.today = run_context.now.date()
        self.alive = verdict.verdict is Verdict.ALIVE
        self.fetched = evidence.looks[-1] if evidence.looks else None
        self.spells = timeline.extended(past.spells, verdict, run_context.now)
        self.reading = self._reading()
        self.readings = past.readings
        if self.reading:
            self.readings = (*(past.readings[:-1] if self.reading.id else past.readings), self.reading)
        self.moved_to = new_address(subject, evidence, past) if self.alive else ""

    def _reading(self) -> Reading | None:
        """A wall, an error or a cut-off body is never a reading."""
        fetched = self.fetched
        if (
            not fetched
            or not fetched.page
            or fetched.capped
            or self.verdict.reason not in (Reason.READ, Reason.DOWNLOAD)
        ):
            return None
        last = self.past.readings[-1] if self.past.readings else None
        claimed = frozenset[str]().union(*(event.figures for event, _ in self.subject.cited_by))
        if last is None or (last.page is not fetched.page and is_new_text(last.page, fetched.page, claimed)):
            return Reading(
                self.run_context.now,
                fetched.page,
                fetched.url,
                fetched.body_digest,
                False,
                fetched.etag,
                fetched.body_digest,
            )
        if last.snapshot_kept and (fetched.etag, fetched.body_digest) == (last.etag, last.body_digest):
            return last
        snapshot = last.snapshot if last.snapshot_kept else fetched.body_digest
        return replace(last, page=fetched.page, etag=fetched.etag, body_digest=fetched.body_digest, snapshot=snapshot)

    def judge(self, event: Event, citation: Citation) -> CitationOutcome:
        decisions, fetched = self.run_context.decisions, self.fetched
        confirmation = decisions.confirmed.get(self.subject.url)
        found = self._compare_with_registry(event, citation)
        content = self._compare_text(event, citation, confirmation, found)
        self._note_whereabouts(citation, found)
        self._note_history(confirmation, found)
        capture = self._archived_copy(citation, found)
        warned = any(finding.severity == "warning" for finding in found.findings)
        edits = [(edit, edit.value) for edit in found.edits] + self._new_date(citation, confirmation, found, warned)
        waiver = decisions.waived.get(self.subject.url) if self.verdict.verdict is Verdict.DEAD else None
        result = Result(
            event=event.id,
            kind=citation.kind,
            id=citation.id,
            primary=citation.primary,
            url=citation.url,
            file=event.file,
            line=citation.line,
            verdict=self.verdict.verdict,
            reason=self.verdict.reason,
            findings=self._dated(event, found.findings, confirmation),
            title=citation.title,
            accessed_at=citation.accessed_at,
            detail=self.verdict.detail,
            since=timeline.since(self.spells),
            status=(fetched.status or None) if fetched else None,
            redirects=fetched.hops if fetched else (),
            final_url=fetched.url if fetched and fetched.hops else "",
            content=content,
            snapshot=self.readings[-1].snapshot if self.readings else "",
            capture=capture,
            waiver=f"{waiver.reason} (until {waiver.expires})" if waiver else "",
            weeks=timeline.weeks(self.spells, self.today),
            gaps=(*found.gaps, *found.limits),
        )
        # No field may be added to a record.
        suggestions = (suggest(event, citation, edit, about) for edit, about in edits if edit.field in citation.written)
        return CitationOutcome(result, tuple(suggestions), self.alive and found.title_matches, found.dates)

    def _compare_with_registry(self, event: Event, citation: Citation) -> Comparison:
        paper = self.evidence.paper
        if paper and (name := arxiv_id(self.subject.url)):
            return (
                Comparison()
                if self.verdict.verdict is Verdict.DEAD
                else compare_with_arxiv(name, event, citation, paper)
            )
        return compare_with_work(event, citation, self.evidence.work, self.reading.page if self.reading else None)

    def _compare_text(
        self, event: Event, citation: Citation, confirmation: Decision | None, found: Comparison
    ) -> report.Comparison:
        if self.verdict.verdict in (Verdict.DEAD, Verdict.SKIPPED):
            return "not_compared"
        read_now = self.reading is not None and self.reading.page.kind != "opaque"
        if not (before := baseline(self.readings, accepted_on(citation, confirmation))):
            return "not_compared"
        # A change stays reported while the page is closed to us.
        last = comparable(self.readings)[-1]
        page, snapshot = last.page, last.snapshot
        if self.verdict.reason in (Reason.CATCH_ALL, Reason.LOOKS_MISSING) and self.fetched and self.fetched.page:
            page, snapshot = self.fetched.page, ""
        elif self.reading and not read_now:
            found.gaps.append("a document that used to be readable no longer is")
        url = self.subject.url
        living = self.subject.living or citation.kind == "artifact" or citation.type == "repository"
        living = living or is_root(url) or github_path(url) is not None
        change = drift(before.page, page, living=living)
        since = f"since {before.at.date()}"
        if change is Drift.REPLACED:
            now = f"; it is now titled “{page.title}”" if page.title and page.title != before.page.title else ""
            message = f"Next to none of its text remains {since}{now}."
            found.findings.append(warning(Code.CONTENT_REPLACED, message, before.snapshot, snapshot))
        elif change is Drift.CHANGED:
            message = f"The text has changed {since}."
            found.findings.append(
                (info if living else warning)(Code.CONTENT_CHANGED, message, before.snapshot, snapshot)
            )
        gone = figures_gone(event, before.page.figures, page.figures, "page") if page is not before.page else []
        found.findings += gone
        if read_now and (gone or change is Drift.REPLACED or (change is Drift.CHANGED and not living)):
            found.change = f"{checksum(page.prose.hex())}"
        if change is not Drift.NONE or gone:
            return "changed"
        if not read_now:
            return "not_compared"
        return "unchanged" if before.id else "not_compared_yet"

    def _note_whereabouts(self, citation: Citation, found: Comparison) -> None:
        replaced = any(finding.code in (Code.CONTENT_REPLACED, Code.TITLE_MISMATCH) for finding in found.findings)
        if self.moved_to and not replaced:
            address = _with_fragment(self.moved_to, citation)
            found.findings.append(info(Code.MOVED, "It has moved permanently.", citation.url, address))
            found.edits.append(Edit(Rule.URL, "url", address, f"It has moved permanently to {address}"))
        repository = self.evidence.repository
        on_page = self.reading is not None and Sign.ARCHIVED in self.reading.page.signs
        if on_page or (isinstance(repository, Repository) and repository.archived):
            found.findings.append(info(Code.REPOSITORY_ARCHIVED, "Its owner has made the repository read-only."))
        elif isinstance(repository, Unavailable) and self.verdict.verdict is Verdict.UNKNOWN:
            found.gaps.append(f"{repository.registry} could not be used ({repository.why})")

    def _note_history(self, confirmation: Decision | None, found: Comparison) -> None:
        if self.alive and (died := timeline.dead_until_now(self.past.spells)):
            found.findings.append(info(Code.RECOVERED, f"It is alive again, after being dead since {died.date()}."))
        if self.verdict.verdict is Verdict.UNKNOWN and not confirmation:
            since = timeline.since(self.spells).date()
            if (self.today - since).days >= UNCONFIRMED_DAYS:
                found.findings.append(warning(Code.LONG_UNCONFIRMED, f"No check has been able to tell since {since}."))

    def _archived_copy(self, citation: Citation, found: Comparison) -> str:
        capture = self.evidence.captures.get(citation.accessed_at) if citation.kind == "source" else None
        if isinstance(capture, Unavailable):
            found.gaps.append(f"{capture.registry} could not be used ({capture.why}), so no copy was looked up")
        if not isinstance(capture, Capture):
            return ""
        address = _with_fragment(capture.url, citation)
        found.edits.append(Edit(Rule.URL, "url", address, f"Cite the copy archived on {capture.day}: {address}"))
        return address

    def _new_date(
        self, citation: Citation, confirmation: Decision | None, found: Comparison, warned: bool
    ) -> list[tuple[Edit, str]]:
        def move(rule: Rule, day: date, message: str, about: str = "") -> list[tuple[Edit, str]]:
            return [(Edit(rule, "accessed_at", str(day), message), about)]

        accessed = citation.accessed_at or date.min
        if citation.kind != "source" or accessed >= self.today:
            return []
        if found.change:
            message = "Move accessed_at to today, if the source as it now reads still supports the event."
            return move(Rule.ACCEPT_CHANGE, self.today, message, found.change)
        if warned:
            return []
        if self.verdict.reason in (Reason.READ, Reason.DOWNLOAD, Reason.ARXIV_RECORD):
            # Moving the date would hide a notice or a version that we failed to look for.
            due = (self.today - accessed).days >= self.run_context.refresh_after_days and not found.gaps
            return move(Rule.ACCESSED_AT, self.today, f"Read on {self.today} with no warning.") if due else []
        if confirmation and accessed < confirmation.decided and self.verdict.verdict is not Verdict.DEAD:
            return move(Rule.ACCESSED_AT, confirmation.decided, f"Opened by a person: {confirmation.reason}")
        return []

    def _dated(self, event: Event, findings: Sequence[Finding], confirmation: Decision | None) -> tuple[Finding, ...]:
        """A retraction never goes away, so once a person has dealt with a warning it stops asking for one."""
        fallen = any(finding.code in RETRACTIONS for finding in findings)
        dated = []
        for finding in sorted(findings, key=lambda each: each.rank):
            if finding.severity == "warning":
                since = self.past.warned_since.get(finding.code, self.run_context.now)
                confirmed = confirmation is not None and confirmation.decided >= since.date()
                finding = replace(
                    finding, since=since, acknowledged=confirmed or (fallen and event.status == "retracted")
                )
            dated.append(finding)
        return tuple(dated)


def _with_fragment(url: str, citation: Citation) -> str:
    fragment = split(citation.url).fragment
    return f"{url}#{fragment}" if fragment else url
