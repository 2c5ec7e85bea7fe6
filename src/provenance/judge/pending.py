"""What `check --pending` takes: what is new or edited since the last full check, and what that check left open."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import date

from provenance.judge.pointers import quotes_of
from provenance.model.codes import Code, Reason, Verdict
from provenance.model.groups import grouped
from provenance.model.records import Citation, CitedUrl, Decisions, Event, UnlinkedEntry
from provenance.model.report import Report, Result
from provenance.text.words import short_hash


def fingerprint(event: Event, citation: Citation) -> str:
    """Names the fields that the checks read and a result does not repeat. Reports keep it, so it must never change."""
    plain, authors = _without_authors(event, citation), citation.work.authors
    # Their `repr`, since splitting BibTeX's names is slow.
    return plain if authors == () else short_hash(plain, ascii(authors))


def _without_authors(event: Event, citation: Citation) -> str:
    cited_for = "" if event.kind == "file" else citation.citing_text  # a text's sentences are reworded all the time
    return short_hash(citation.type, str(citation.published_date), str(citation.year), cited_for)


def entry_fingerprint(entry: UnlinkedEntry) -> str:
    """Names all that a search goes by."""
    work = entry.work
    names = (f"{author.family}, {author.given}" for author in work.authors)
    said = (work.title, str(work.year), work.venue, str(entry.is_scholarly), *names)
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:24]


class EarlierResults:
    """A report's results, found by what the records say now."""

    def __init__(self, report: Report, decisions: Decisions) -> None:
        self._decisions = decisions
        self._claims = {(event.file, event.id): event.claim for event in report.events}
        self._results = grouped(report.citations, lambda result: (result.event, result.kind, result.url))

    def of(self, event: Event, citation: Citation) -> Result | None:
        """None if the citation is new or edited. Moving it to another line or file is no edit."""
        alike = self._results.get((event.id, citation.kind, citation.url), ())
        unedited = (result for result in alike if self._still_holds(result, event, citation))
        return max(unedited, key=lambda result: (result.file == event.file, result.id == citation.id), default=None)

    def _still_holds(self, result: Result, event: Event, citation: Citation) -> bool:
        return (
            (result.primary, result.title) == (citation.primary, citation.title)
            and result.quotes == tuple(map(str, quotes_of(citation, self._decisions)))
            and self._claims.get((result.file, result.event)) == event.claim
            # Earlier releases wrote none, or left the authors out.
            and result.fingerprint in ("", fingerprint(event, citation), _without_authors(event, citation))
            and (result.accessed_at == citation.accessed_at or _is_routine_date(result, citation))
        )


def _is_routine_date(result: Result, citation: Citation) -> bool:
    """A later date for a source that had not changed leaves it with the same text as its baseline."""
    is_later = (citation.accessed_at or date.min) > (result.accessed_at or date.min)
    accepts_a_change = result.content == "changed" or result.has(Code.NEW_VERSION)
    return is_later and not accepts_a_change


def pending_urls(
    urls: Sequence[CitedUrl], reports: Sequence[Report], postponed: Collection[str], decisions: Decisions
) -> list[CitedUrl]:
    """An address is taken with all its citations, since they share its verdict. `reports` are the stored ones."""
    whole = whole_report(reports)
    if whole is None:
        return list(urls)
    earlier = EarlierResults(whole, decisions)
    left_open = {each.address for report in reports for each in report.citations if _is_open(each)}
    # What one pending check took stays pending until the next full one.
    left_open.update(postponed, whole.rechecked)

    def is_pending(cited: CitedUrl) -> bool:
        results = (earlier.of(event, citation) for event, citation in cited.cited_by)
        is_edited = any(each is None or (each.reason is Reason.EXCLUDED) != cited.excluded for each in results)
        return is_edited or cited.url in left_open

    return list(filter(is_pending, urls))


def pending_entries(
    entries: Sequence[UnlinkedEntry], reports: Sequence[Report], *, thorough: bool
) -> list[UnlinkedEntry]:
    """Of those with no address. A gap leaves one open only to a check that could close it."""
    whole = whole_report(reports)
    settled = {
        (event.file, event.id, event.fingerprint)
        for event in (whole.events if whole else ())
        if not any(each.needs_a_person for each in event.findings) and not (thorough and event.reference and event.gaps)
    }
    return [entry for entry in entries if (entry.file, entry.name, entry_fingerprint(entry)) not in settled]


def whole_report(reports: Sequence[Report]) -> Report | None:
    return next((report for report in reports if not report.partial), None)


def _is_open(result: Result) -> bool:
    return result.verdict is Verdict.DEAD or result.reason is Reason.NOT_ASKED or bool(result.warnings)
