"""The passages that a source is cited for, and whether a change has touched the best of them."""

from collections.abc import Iterator

from provenance.checks.editions import Editions, editions_of
from provenance.checks.interface import Case, Found, Gap
from provenance.judge.choices import quote_id
from provenance.judge.pointers import quotes_of
from provenance.model.codes import Code, Verdict
from provenance.model.excerpts import FindPassages, FindQuote, Passages
from provenance.model.report import Choice, Statement
from provenance.text.quotes import Quote
from provenance.text.sentences import fold, split_sentences
from provenance.text.words import checksum


def follow_passage(case: Case) -> Iterator[Found]:
    """A plain check of an unchanged source asks for nothing."""
    claims = case.event.citing_texts(case.citation)
    editions = editions_of(case) if claims and case.verdict is not Verdict.SKIPPED else None
    if editions is None:
        return
    has_changed = editions.has_changed and case.verdict is not Verdict.DEAD
    if not has_changed and not case.run.thorough:
        return
    passages = case.evidence[FindPassages(editions.cited.texts[0], claims)]
    if passages:
        yield passages
    if has_changed:
        statement = _statement(case, passages, editions) if passages else Statement(claims[0], "unknown")
        yield statement
        if statement.fate == "unknown":
            yield Gap("a snapshot is missing, so we cannot tell whether the change touches what it is cited for")


def offer_quote(case: Case) -> Iterator[Found]:
    """Only a person's quote can make a change harmless, and this makes giving one a tick."""
    if not case.has(Code.CONTENT_CHANGED, Code.NEW_VERSION) or quotes_of(case.citation, case.run.decisions):
        return
    for statement in case.all(Statement):
        if statement.fate == "untouched":
            name = quote_id(case.url, statement.then)
            place = f"{case.event.file}:{case.citation.line}"
            message = f"Quote the passage of {case.url} that {place} rests on, so that only a change to it warns."
            yield Choice(name, "quote", case.event.id, (case.url,), message, case.event.file, value=statement.then)


def _statement(case: Case, passages: Passages, editions: Editions) -> Statement:
    if not passages.best:
        return Statement(passages.claim, "no_passage")
    best = passages.best[0]
    then, now = (case.evidence[FindQuote(each.texts[0], Quote(best))] for each in (editions.cited, editions.latest))
    if then is None or now is None:
        return Statement(passages.claim, "unknown", best)
    if then.still_in(now):
        return Statement(passages.claim, "untouched", best, best)
    if now.wording and (now.places or not _was_there_before(case, now.wording)):
        return Statement(passages.claim, "reworded", best, now.wording)
    return Statement(passages.claim, "gone", best)


def _was_there_before(case: Case, sentence: str) -> bool:
    """A similar sentence that the page always had is no rewording."""
    before = case.baseline
    known = before.page.sentences if before else frozenset()
    return all(checksum(fold(piece)) in known for piece in split_sentences(sentence))
