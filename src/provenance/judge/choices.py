"""The answers that a report invites, besides its suggestions. People tick their ids, so an id must never change."""

from collections.abc import Iterator, Sequence

from provenance.model.codes import TEXT_CODES, Code, Reason, Verdict
from provenance.model.groups import grouped
from provenance.model.report import Choice, ChoiceKind, Report, Result
from provenance.text.words import short_hash

_NOT_FOR_A_PERSON = (Reason.INTERNAL_ERROR, Reason.INVALID_URL)


def choices_of(report: Report) -> tuple[Choice, ...]:
    if report.inconclusive:
        return ()
    troubled = (result for result in report.citations if result.findings or result.verdict is not Verdict.ALIVE)
    by_url = grouped(troubled, lambda result: result.address)
    about_addresses = (choice for url, results in by_url.items() for choice in _about_address(url, results))
    return (*about_addresses, *_reviews(report), *_dismissals(report))


def quote_id(url: str, passage: str) -> str:
    return short_hash("quote", url, passage)


def _about_address(url: str, results: Sequence[Result]) -> Iterator[Choice]:
    def choice(kind: ChoiceKind, of: Result, message: str, *about: str, text_id: str = "") -> Choice:
        return Choice(short_hash(kind, url, *about), kind, of.event, (url,), message, of.file, text_id=text_id)

    first = results[0]
    warned = [(result, finding) for result in results for finding in result.findings if finding.needs_a_person]
    is_unseen = first.verdict is Verdict.UNKNOWN and not first.confirmation
    if failing := next((result for result in results if result.fails), None):
        yield choice("waive", failing, f"Let CI pass for now, although {url} is dead.")
    elif first.verdict is not Verdict.DEAD and first.reason not in _NOT_FOR_A_PERSON and (warned or is_unseen):
        # What a person confirms is this text and these warnings, so a tick does not carry over to others.
        news = {each.message for _, each in warned if each.code not in (*TEXT_CODES, Code.LONG_UNCONFIRMED)}
        of = warned[0][0] if warned else first
        message = f"Record that you opened {url} and that it is sound."
        yield choice("confirm", of, message, of.text_id, *sorted(news), text_id=of.text_id)
    if restless := next((result for result in results if result.has(Code.CHANGES_OFTEN)), None):
        yield choice("living", restless, f"Record that {url} is meant to change.")


def _reviews(report: Report) -> Iterator[Choice]:
    for event in report.events:
        for finding in (each for each in event.findings if each.code is Code.REVIEW_DUE):
            message = f"Record that you have reviewed {event.id}."
            yield Choice(short_hash("reviewed", finding.id), "reviewed", event.id, (), message, event.file)


def _dismissals(report: Report) -> Iterator[Choice]:
    def choice(target: str, what: str, event: str, file: str, urls: tuple[str, ...] = ()) -> Choice:
        message = f"Stop offering “{what}” for {' in '.join((*urls[:1], event))} ({target})."
        return Choice(short_hash("dismiss", target), "dismiss", event, urls, message, file, target)

    for each in report.suggestions:
        if each.approval == "editor":
            yield choice(each.id, each.label, each.event, each.file, each.urls)
    for event in report.events:
        yield from (choice(finding.id, finding.code.label, event.id, event.file) for finding in event.findings)
