"""When a citation's URL is changed to where the page went, its readings come along."""

from dataclasses import replace

from provenance.judge import readings
from provenance.judge.drift import REPLACED_BELOW, surviving
from provenance.judge.evidence import Evidence
from provenance.model.history import Additions, UrlHistory
from provenance.model.memos import topic_of
from provenance.model.questions import History
from provenance.model.records import CitedUrl
from provenance.model.web import Page
from provenance.text.titles import fold
from provenance.text.urls import is_archive


def inherited(cited: CitedUrl, history: UrlHistory, page: Page | None, evidence: Evidence) -> list[Additions]:
    """The former addresses' readings: where we had seen the move, or else where `page` is plainly the same one."""
    additions = []
    have = {(reading.at, reading.snapshot) for reading in history.readings}
    for former in () if is_archive(cited.url) else cited.formerly:
        old, reparsed = readings.with_current_extractor(evidence[History(former.url)], evidence)
        if not former.move_was_seen and not (page and any(_is_same(each.page, page) for each in old.readings)):
            continue
        copies = [replace(each, id=None) for each in old.readings if (each.at, each.snapshot) not in have]
        have.update((each.at, each.snapshot) for each in copies)
        still_true = [memo for memo in old.memos.values() if (topic := topic_of(memo)) and topic.follows_a_move]
        memos = [replace(memo, url=cited.url) for memo in still_true if memo.topic not in history.memos]
        additions.append(replace(reparsed, readings=tuple((cited.url, each) for each in copies), memos=tuple(memos)))
    return additions


def _is_same(before: Page, after: Page) -> bool:
    same_headline = bool(before.headings and after.headings) and fold(before.headings[0]) == fold(after.headings[0])
    return surviving(before, after) >= (REPLACED_BELOW if same_headline else 0.5)
