"""A source's texts over time, whether they are readings of a page or versions of a paper."""

from dataclasses import dataclass
from datetime import date, datetime

from provenance.checks.interface import Case
from provenance.judge.captures import noon
from provenance.judge.drift import has_changed
from provenance.judge.readings import at_hand, with_text
from provenance.model.codes import Reason
from provenance.model.excerpts import SourceText
from provenance.model.history import Reading
from provenance.model.questions import Lookup, Want
from provenance.model.registries import Record, Ref, Version


@dataclass(frozen=True, slots=True)
class Edition:
    """What the source said from some time on."""

    since: datetime
    texts: tuple[SourceText, ...]  # a page; or an abstract, and then the full text if we may fetch it
    is_whole: bool = True


@dataclass(frozen=True, slots=True)
class Editions:
    """Those that we know, oldest first."""

    all: tuple[Edition, ...]
    cited: Edition
    has_changed: bool

    @property
    def latest(self) -> Edition:
        return self.all[-1]


def editions_of(case: Case, *, every_version: bool = False) -> Editions | None:
    """None if we have never had its text. Versions between the cited and the latest may be left out."""
    if case.work and case.work.ref.replaces_page:
        return _of_paper(case, *case.work, every_version=every_version)
    before = case.baseline
    if before is None:
        return None
    current = current_reading(case)
    latest = current or with_text(case.history.readings)[-1]
    readings = [*(each for each in with_text(case.history.readings) if each.at < latest.at), latest]

    def edition(reading: Reading) -> Edition:
        snapshot = at_hand(case.history, reading).snapshot
        return Edition(reading.at, (SourceText(case.url, snapshot, is_current=reading == case.seen.reading),))

    is_comparable = before.page.is_comparable and latest.page.is_comparable
    differs = is_comparable and has_changed(before.page, latest.page)
    return Editions(tuple(map(edition, readings)), edition(before), differs)


def current_reading(case: Case) -> Reading | None:
    """The text that the page has now, or behind a wall, that the archive last saw."""
    reading = case.seen.reading
    return reading if reading and reading.page.kind != "opaque" else case.seen.stand_in


def shows_another_page(case: Case) -> bool:
    """What the address serves looks like a stand-in, so the source's last text says nothing of its present one."""
    return case.reason in (Reason.CATCH_ALL, Reason.LOOKS_MISSING)


def all_versions(case: Case, ref: Ref, record: Record) -> tuple[Version, ...]:
    if len(record.versions) >= record.version_count:
        return record.versions
    answer = case.evidence[Lookup(ref, Want.ALL_VERSIONS)]
    return answer.versions if isinstance(answer, Record) and answer.versions else record.versions


def version_as_cited(case: Case, ref: Ref, record: Record) -> Version | None:
    """The one that the address names, or that was current on `accessed_at`. None if we cannot tell which."""
    accessed = case.citation.accessed_at or date.max
    if ref.version or not record.versions:
        return next((each for each in record.versions if each.number == ref.version), None)
    latest = record.latest
    if latest.number == 1 or (latest.released or date.min) <= accessed:
        return latest
    versions = {each.number: each for each in all_versions(case, ref, record)}
    # It is current only if the next one is known to be later.
    first_later = min(each.number for each in versions.values() if (each.released or date.min) > accessed)
    return versions.get(max(1, first_later - 1))


def _of_paper(case: Case, ref: Ref, record: Record, *, every_version: bool) -> Editions | None:
    cited = version_as_cited(case, ref, record)
    if cited is None or not cited.abstract:
        return None
    versions = () if ref.version else record.versions
    if every_version and not ref.version:
        versions = all_versions(case, ref, record)

    def edition(version: Version) -> Edition:
        texts = [SourceText(case.url, abstract=version.abstract)]
        if case.run.thorough and version.full_text:
            texts.append(SourceText(version.full_text))
        return Edition(noon(version.released or case.run.today), tuple(texts), is_whole=len(texts) > 1)

    by_number = {each.number: edition(each) for each in (*versions, cited) if each.abstract}
    editions = tuple(by_number[number] for number in sorted(by_number))
    return Editions(editions, by_number[cited.number], has_changed=cited.number < max(by_number))
