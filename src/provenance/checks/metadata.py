"""A citation's title, dates and authors beside its registry's record, and beside its page's own `citation_title`."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from provenance.checks.editions import all_versions
from provenance.checks.interface import Case, Edit, Found, Gap, OtherVersion, TitleConfirmed, info, warning
from provenance.checks.siblings import described_elsewhere, other_versions, sibling_outage
from provenance.judge.authors import Agreement, compare_authors, in_words
from provenance.model.codes import Code, Rule
from provenance.model.registries import Period, Record, Ref, Unavailable
from provenance.model.report import Finding
from provenance.text.titles import plain, same_but_for_label, same_title

YEARS_BEFORE = 2  # by which a bare year may lie outside those of its registry
YEARS_AFTER = 5


def compare_title(case: Case) -> Iterator[Found]:
    citation = case.citation
    if not citation.is_paper or not citation.title:
        return
    if case.work and described_elsewhere(case, *case.work):
        yield from (TitleConfirmed(case.work.record.dates), OtherVersion())
        return
    on_page = case.title_on_page
    page_agrees = bool(on_page) and (
        same_title(citation.title, [on_page]) or same_but_for_label(citation.title, [on_page])
    )
    if case.work and case.work.record.titles:
        yield from _compare_with_versions(case, *case.work, page_agrees=page_agrees)
        return
    if case.work and not case.work.record.gaps:
        yield Gap("the DOI is registered with an agency that gives us no title", lasting=True)
    # A registry that is down might have had the subtitle that the page leaves out.
    registry_down = any(ref.is_work and isinstance(answer, Unavailable) for ref, answer in case.seen.answers)
    if on_page and not page_agrees and not registry_down:
        yield _mismatch(citation.title, on_page, "the page")


def compare_date(case: Case) -> Iterator[Found]:
    recorded = case.citation.published_date
    if not recorded or not case.work or case.all(OtherVersion):
        return
    ref, record = case.work
    is_the_work = case.citation.is_paper or ref.authoritative  # and not a page that merely carries its DOI
    is_near = any(days_from(recorded, each) <= record.date_slack for each in record.dates)
    if not is_the_work or not record.dates or is_near:
        return
    actual = record.dates[0].first
    message = f"The record says {recorded}, and {record.agency} says {actual}."
    yield warning(Code.DATE_MISMATCH, message, str(recorded), str(actual))
    if case.all(TitleConfirmed):
        advice = f"Change the date of publication from {recorded} to {actual}, as {record.agency} has it."
        yield Edit(Rule.PUBLISHED_DATE, "published_date", str(actual), advice)


def compare_year(case: Case) -> Iterator[Found]:
    """A bibliography's year is often the venue's, which may come years after the preprint."""
    year = case.citation.year
    if not year or not case.work or not case.all(TitleConfirmed) or case.all(OtherVersion):
        return
    record = case.work.record
    if not (years := _years(record)) or _is_about(year, years):
        return
    if not any(_is_about(year, _years(other)) for other in other_versions(case, *case.work)):
        message = f"The entry says {year}, and {record.agency} says {years[0]}."
        yield warning(Code.DATE_MISMATCH, message, str(year), str(years[0]))


def compare_names(case: Case) -> Iterator[Found]:
    """Software is deposited under its contributors' accounts, and cited under any names."""
    cited = case.citation.work.authors
    if not case.work or not case.all(TitleConfirmed) or case.all(OtherVersion) or case.work.record.is_software:
        return
    ref, record = case.work
    if not record.authors or compare_authors(cited, record.authors) is not Agreement.DIFFER:
        return
    versions = all_versions(case, ref, record)
    if not any(compare_authors(cited, each.authors) is Agreement.AGREE for each in versions):
        message = f"Most of the recorded authors are not among those that {record.agency} gives."
        differing = warning(Code.AUTHORS_MISMATCH, message, in_words(cited), in_words(record.authors))
        yield replace(differing, venues=(case.citation.work.venue, record.venue))


def days_from(day: date, period: Period) -> int:
    return max(0, (period.first - day).days, (day - period.last).days)


def _years(record: Record) -> list[int]:
    released = [each.released.year for each in record.versions if each.released]
    return [each.first.year for each in record.dates] + released


def _is_about(year: int, years: list[int]) -> bool:
    return bool(years) and min(years) - YEARS_BEFORE <= year <= max(years) + YEARS_AFTER


def _compare_with_versions(case: Case, ref: Ref, record: Record, *, page_agrees: bool) -> Iterator[Found]:
    title = case.citation.title
    versions = record.versions if record.has_title(title) else all_versions(case, ref, record)
    matching = [each for each in versions if each.has_title(title)]
    matching = matching or [each for each in versions if each.has_title_but_for_label(title)]
    # Software is deposited under its repository's name, and cited under any other.
    is_software = record.is_software and case.citation.type_is_guessed
    latest = versions[-1]
    if matching:
        yield TitleConfirmed(record.dates)
        if not ref.version and matching[-1].number != latest.number:
            new = plain(latest.titles[0])
            message = f"That was the title of v{matching[-1].number}; v{latest.number} has a new one."
            yield info(Code.RETITLED, message, title, new)
            yield Edit(Rule.TITLE, "title", new, f"Use the title of v{latest.number} on {record.agency}: “{new}”.")
    elif len(versions) < record.version_count:
        yield Gap(f"the title differs from {record.agency}'s, whose earlier versions could not be read")
    elif record.is_preprint and (outage := sibling_outage(case, ref)):
        yield Gap.outage(outage, "the preprint's title was not compared with the published one")
    elif not page_agrees and not is_software:
        cited = next((each for each in versions if each.number == ref.version), latest)
        differing = _mismatch(title, cited.full_title, record.agency)
        yield replace(differing, venues=(case.citation.work.venue, record.venue))


def _mismatch(recorded: str, actual: str, according_to: str) -> Finding:
    message = f"The recorded title differs from the one that {according_to} gives."
    return warning(Code.TITLE_MISMATCH, message, recorded, plain(actual))
