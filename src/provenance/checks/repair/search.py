"""Following the leads to a lost page, and offering the address at which it is found."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from provenance.checks.interface import Case, Edit, Found, Gap, info
from provenance.checks.repair.archived_copy import capture_as_cited
from provenance.checks.repair.leads import FINDERS, Finder, Leads
from provenance.checks.repair.lost import HAS_ITS_TITLE, LostPage, is_due, is_lost
from provenance.judge.pages import assess
from provenance.judge.readings import baselines, comparable
from provenance.judge.statuses import moved_for_good
from provenance.judge.visit import Visit, judged_address
from provenance.model.codes import Code, Reason, Rule, Verdict
from provenance.model.memos import FOUND_AT, FoundAt
from provenance.model.outcomes import UrlVerdict
from provenance.model.questions import Candidate, SearchTurn
from provenance.model.registries import Replayed, Unavailable
from provenance.model.web import Fetched
from provenance.text.redaction import has_secret
from provenance.text.urls import last_part

MOST_CANDIDATES = 10  # with robots.txt and the sitemaps, about 15 requests


def offer_found_address(case: Case) -> Iterator[Found]:
    if not is_lost(case):
        return
    for each in case.once(_recall_or_search):
        if not isinstance(each, FoundAt):
            yield each
            continue
        address = case.with_fragment(each.url)
        yield info(Code.FOUND_AGAIN, f"It was found at a new address: {each.evidence}.", case.citation.url, address)
        yield Edit(Rule.URL, "url", address, f"It is now at {address}", offer="address")


def _recall_or_search(case: Case) -> Iterator[Found | FoundAt]:
    found = case.recall(FOUND_AT)
    has_lapsed = found is not None and case.run.may_search and (is_due(case, FOUND_AT) or _has_died(case, found.url))
    if has_lapsed or not found:
        found = yield from _search(case, afresh=has_lapsed)
        if found or has_lapsed:
            yield case.memo(FOUND_AT, found)
    if found:
        yield found


def _search(case: Case, *, afresh: bool) -> Generator[Found, None, FoundAt | None]:
    """A search that was cut short is not remembered."""
    due = [topic for topic in FINDERS if afresh or is_due(case, topic)]
    if not due:
        return None
    no_turn = case.evidence[SearchTurn(case.url)]
    for topic in due:
        answer = no_turn or _follow(case, _lost_page(case), FINDERS[topic])
        if isinstance(answer, Unavailable):
            yield Gap(f"the search for a new address was cut short ({answer.registry}: {answer.why})")
        elif answer:
            return answer
        else:
            yield case.memo(topic, None)
        if no_turn:
            break
    return None


def _lost_page(case: Case) -> LostPage:
    seen = case.seen
    read = comparable(baselines(seen.cited, case.history, case.confirmation))
    page = min(read, key=lambda reading: reading.at).page if read else None
    if page is None and isinstance(capture := capture_as_cited(case), Replayed):
        page = capture.fetched.page
    titles = tuple(dict.fromkeys(citation.title for citation in seen.cited.citations if citation.title))
    return LostPage(judged_address(case.url, seen.fetched) if seen.fetched else case.url, titles, page)


def _follow(case: Case, lost: LostPage, finders: Sequence[Finder]) -> FoundAt | Unavailable | None:
    tried = {case.url, lost.url}
    trouble = None
    for finder in finders:
        leads = finder(case, lost)
        if isinstance(leads, Unavailable):
            trouble = leads
            continue
        if not (leads.is_proof or lost.titles or lost.page):
            continue  # nothing could tell it from any other page
        urls = [url for url in leads.urls if url not in tried][: max(0, MOST_CANDIDATES + 1 - len(tried))]
        tried.update(urls)
        answer = _best(case, lost, replace(leads, urls=urls))
        if isinstance(answer, FoundAt):
            return answer
        trouble = answer or trouble
    return trouble


def _best(case: Case, lost: LostPage, leads: Leads) -> FoundAt | Unavailable | None:
    """A title is weaker than a text: it counts only if no other page has it too, or this one alone kept its name."""
    titled: dict[bytes, FoundAt] = {}
    for url in leads.urls:
        fetched = case.evidence[Candidate(url)]
        if isinstance(fetched, Unavailable):
            return fetched
        if fetched.page is None:
            continue
        evidence = leads.how if leads.is_proof else lost.evidence_in(fetched.page)
        if not evidence or not _is_citable(case, url, fetched):
            continue
        address = fetched.url if moved_for_good(fetched) else url
        match = FoundAt(address, evidence if leads.is_proof else f"{leads.how}, and {evidence}")
        if evidence != HAS_ITS_TITLE:
            return match
        titled.setdefault(fetched.page.prose, match)
    matches = list(titled.values())
    if len(matches) > 1:
        matches = [match for match in matches if last_part(match.url) == last_part(lost.url)]
    return matches[0] if len(matches) == 1 else None


def _is_citable(case: Case, url: str, fetched: Fetched) -> bool:
    leads_back = case.url in fetched.route
    is_usable = not leads_back and not has_secret(url) and url.isprintable() and " " not in url
    return is_usable and _verdict(case, url, fetched).reason in (Reason.READ, Reason.DOWNLOAD)


def _has_died(case: Case, url: str) -> bool:
    fetched = case.evidence[Candidate(url)]
    return isinstance(fetched, Fetched) and _verdict(case, url, fetched).verdict is Verdict.DEAD


def _verdict(case: Case, url: str, fetched: Fetched) -> UrlVerdict:
    """As if it were cited there."""
    return assess(Visit(replace(case.seen.cited, url=url), fetched, case.history, case.run, case.evidence))
