"""When a citation's URL is changed to where the page went, its readings come along."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from provenance.judge.additions import with_current_extractor
from provenance.judge.drift import REPLACED_BELOW, surviving
from provenance.judge.evidence import Evidence
from provenance.model.codes import Rule
from provenance.model.groups import grouped
from provenance.model.history import Additions, UrlHistory
from provenance.model.memos import topic_of
from provenance.model.questions import History
from provenance.model.records import CitedUrl, FormerUrl
from provenance.model.report import Report, Result
from provenance.model.web import Page
from provenance.text.titles import fold
from provenance.text.urls import is_archive, without_fragment


def inherited(cited: CitedUrl, history: UrlHistory, page: Page | None, evidence: Evidence) -> list[Additions]:
    """The former addresses' readings: where we had seen the move, or else where `page` is plainly the same one."""
    additions = []
    have = {(reading.at, reading.snapshot) for reading in history.readings}
    for former in () if is_archive(cited.url) else cited.formerly:
        old, reparsed = with_current_extractor(evidence[History(former.url)], evidence)
        if not former.move_was_seen and not (page and any(_is_same(each.page, page) for each in old.readings)):
            continue
        copies = [replace(each, id=None) for each in old.readings if (each.at, each.snapshot) not in have]
        have.update((each.at, each.snapshot) for each in copies)
        still_true = [memo for memo in old.memos.values() if (topic := topic_of(memo)) and topic.follows_a_move]
        memos = [replace(memo, url=cited.url) for memo in still_true if memo.topic not in history.memos]
        additions.append(replace(reparsed, readings=tuple((cited.url, each) for each in copies), memos=tuple(memos)))
    return additions


def _is_same(before: Page, after: Page) -> bool:
    same_headline = bool(before.headings and after.headings) and fold(before.headline) == fold(after.headline)
    return surviving(before, after) >= (REPLACED_BELOW if same_headline else 0.5)


def with_former_urls(urls: Sequence[CitedUrl], last: Report) -> list[CitedUrl]:
    """A former address is one that the same event cited then and does not now."""
    events = {event.id: event for cited in urls for event, _ in cited.cited_by}
    cited_now = {(event.id, citation.url) for event in events.values() for citation in event.citations}
    gone = (old for old in last.citations if old.event in events and (old.event, old.url) not in cited_now)
    dropped = grouped(gone, lambda old: old.event)
    if not dropped:
        return list(urls)
    offered = {
        (without_fragment(url), without_fragment(str(step.value)))
        for suggestion in last.suggestions
        if suggestion.rule is Rule.URL
        for url in suggestion.urls
        for step in suggestion.patch
        if step.op == "replace"
    }
    return [replace(cited, formerly=(*cited.formerly, *_former(cited, dropped, offered))) for cited in urls]


def _former(
    cited: CitedUrl, dropped: Mapping[str, list[Result]], offered: set[tuple[str, str]]
) -> tuple[FormerUrl, ...]:
    former = {}
    for event, citation in cited.cited_by:
        for old in dropped.get(event.id, ()):
            url = old.address
            was_seen = old.final_url == cited.url or (url, cited.url) in offered
            if url != cited.url and (was_seen or (old.kind, old.id) == (citation.kind, citation.id)):
                former[url] = FormerUrl(url, was_seen)
    return tuple(former.values())
