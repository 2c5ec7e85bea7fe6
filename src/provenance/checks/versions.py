"""Whether a work that is cited without a version has gained one since it was accessed, and what that changed."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.content import figures_gone
from provenance.checks.editions import version_as_cited
from provenance.checks.interface import Acceptable, Case, Found, QuotesIntact, info, warning
from provenance.judge.captures import noon
from provenance.model.codes import Code
from provenance.model.registries import Version
from provenance.pages import diff
from provenance.pages.phrases import EDITORIAL_NOTICE
from provenance.text.numbers import spellings
from provenance.text.sentences import Sentence, Text, fold, whole_sentences
from provenance.text.words import checksum


def compare_versions(case: Case) -> Iterator[Found]:
    accessed = case.citation.accessed_at
    if not accessed or not case.work:
        return
    ref, record = case.work
    latest = record.latest
    if ref.version or latest.number == 1 or not latest.released or latest.released <= accessed:
        return
    message = f"v{latest.number} appeared on {latest.released}, after this source was last accessed."
    cited = version_as_cited(case, ref, record)
    changes, lost_figures = [], []
    if cited and cited.abstract and latest.abstract:
        changes = diff.changes(_abstract(cited), _abstract(latest))
        message += f" The abstract has {'' if changes else 'not '}changed since v{cited.number}."
        before = _numbers_in(cited)
        now = " ".join(change.new for change in changes if spellings(change.new) - before)
        lost_figures = list(figures_gone(case.event, before, _numbers_in(latest), "abstract", now))

    is_withdrawn = any(notice.code is Code.WITHDRAWN for notice in record.notices)
    has_notice = any(map(EDITORIAL_NOTICE.search, (latest.comment, *(change.new for change in changes))))
    is_harmless = case.all(QuotesIntact) and not (lost_figures or has_notice or is_withdrawn)
    finding = (info if is_harmless else warning)(Code.NEW_VERSION, message, actual=latest.comment)
    shown = tuple(map(diff.word_diff, changes))
    for each in (replace(finding, diff=shown), *lost_figures):
        yield replace(each, since=noon(latest.released))
    if not is_withdrawn and not is_harmless:
        yield Acceptable(f"v{latest.number}")


def _abstract(version: Version) -> Text:
    sentences = whole_sentences(" ".join(version.abstract.split()))
    watched = tuple(Sentence(checksum(fold(each)), each) for each in sentences)
    return Text(watched, frozenset(each.checksum for each in watched))


def _numbers_in(version: Version) -> frozenset[str]:
    return spellings(" ; ".join((*version.titles, version.abstract)))
