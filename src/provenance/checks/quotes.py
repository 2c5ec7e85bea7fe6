"""Whether the sentences that a person has pinned are still in the source."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.editions import Edition, Editions, current_reading, editions_of, shows_another_page
from provenance.checks.interface import Case, Found, Gap, QuotesIntact, warning
from provenance.judge.pointers import quotes_of
from provenance.model.codes import Code, Verdict
from provenance.model.excerpts import FindQuote, Located
from provenance.model.report import Finding
from provenance.text.quotes import Quote

_NOT_READ = Gap("a quote could not be looked for, since the source's text was not read")
_NOT_IN_FULL = Gap("a quote is not in the abstract, and only `--thorough` looks for it in the PDF")
_COPY_LOST = Gap("the copy as it was cited is missing, so a quote's sentence could not be compared with it")


def watch_quotes(case: Case) -> Iterator[Found]:
    quotes = quotes_of(case.citation, case.run.decisions)
    if not quotes or case.verdict is Verdict.SKIPPED:
        return
    editions = editions_of(case)
    if editions is None or case.verdict is Verdict.DEAD:
        yield _NOT_READ
        return
    if case.seen.fetched and not current_reading(case):
        yield _NOT_READ  # its last text stands in for it, so that a lost quote stays reported
    troubles = [trouble for quote in quotes if (trouble := _trouble(case, quote, editions))]
    yield from troubles
    if not troubles and not shows_another_page(case):
        yield QuotesIntact()


def _trouble(case: Case, quote: Quote, editions: Editions) -> Finding | Gap | None:
    then = _find(case, quote, editions.cited)
    now = _find(case, quote, editions.latest, then)
    if now is None:
        return _NOT_READ
    if then and then.places:
        return _loss(case, quote, then, now)
    if now.places and editions.cited != editions.latest and then is None:
        return _COPY_LOST
    # It was quoted from another text than the one that is cited: the first later one, or else an earlier one.
    others = (editions_of(case, every_version=True) or editions).all
    later = [each for each in others if each.since > editions.cited.since]
    earlier = [each for each in reversed(others) if each.since < editions.cited.since]
    is_all_read = then is not None
    for edition in (*later, *earlier):
        then = _find(case, quote, edition)
        is_all_read &= then is not None
        if then and then.places:
            return _loss(case, quote, then, now)
    if not editions.latest.is_whole:
        return _NOT_IN_FULL
    message = "The quote was never seen in this source." if is_all_read else "The quote is not in this source."
    return warning(Code.QUOTE_GONE, message, str(quote), now.wording)


def _loss(case: Case, quote: Quote, then: Located, now: Located) -> Finding | None:
    """None if it is still there. The finding's `since` is when it went, which no earlier confirmation covers."""
    if _keeps(then, now):
        return None
    editions = editions_of(case, every_version=True)
    assert editions
    went = editions.latest.since
    for edition in reversed(editions.all[:-1]):
        there = _find(case, quote, edition, then)
        if there and _keeps(then, there):
            break
        went = edition.since
    message = (
        "The sentence that holds the quote has changed." if now.places else "The quote is no longer in the source."
    )
    return replace(warning(Code.QUOTE_GONE, message, str(quote), now.wording), since=went)


def _find(case: Case, quote: Quote, edition: Edition, wanted: Located | None = None) -> Located | None:
    """In the page or abstract, or else in the full text; as `wanted` if that is given. None if it cannot be told."""
    first = case.evidence[FindQuote(edition.texts[0], quote)]
    if first is None or len(edition.texts) == 1:
        return first
    was_in_full_text = wanted is not None and wanted.in_full_text
    if first.places and (wanted is None or not was_in_full_text or _keeps(wanted, first)):
        return first  # the full text does not make up for a sentence that the abstract has rewritten
    full = case.evidence[FindQuote(edition.texts[1], quote)]
    if full is None:
        return first if wanted and not was_in_full_text else None
    if full.places:
        return replace(full, in_full_text=True)
    return first if first.wording else full


def _keeps(then: Located, now: Located) -> bool:
    return then.still_in(now) == set(then.places)
