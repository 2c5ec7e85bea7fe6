"""Whether a live page, or the section of it that is cited, has moved for good, and where to."""

from collections.abc import Iterator
from urllib.parse import quote, unquote

from provenance.checks.interface import Case, Edit, Found, info, warning
from provenance.judge.drift import surviving
from provenance.judge.pointers import anchor_of, as_anchor, ids_for, lacks_anchor
from provenance.judge.readings import at_hand, comparable
from provenance.judge.statuses import moved_for_good
from provenance.judge.visit import SAME_TEXT, carries_cited_title
from provenance.model.codes import Code, Reason, Rule, Verdict
from provenance.model.excerpts import FindSections, SourceText
from provenance.model.history import Reading
from provenance.model.web import Fetched
from provenance.text.urls import is_permanent_resolver, is_resolver, is_root, last_part, same_site


def offer_new_address(case: Case) -> Iterator[Found]:
    if case.verdict is not Verdict.ALIVE or case.has(Code.CONTENT_REPLACED, Code.TITLE_MISMATCH):
        return
    if case.citation.placeholder:
        return  # where a pattern leads says nothing of the addresses that it stands for
    if new := _renamed(case) or _redirected(case):
        address = case.with_fragment(new)
        yield info(Code.MOVED, "It has moved permanently.", case.citation.url, address)
        yield Edit(Rule.URL, "url", address, f"It has moved permanently to {address}", offer="address")


def _renamed(case: Case) -> str | None:
    for ref, record in case.seen.records:
        if record.renamed_to:
            return case.url.replace(ref.id, record.renamed_to, 1)
    return None


def _redirected(case: Case) -> str | None:
    fetched = case.seen.fetched
    if not fetched or not moved_for_good(fetched) or is_permanent_resolver(case.url):
        return None
    if case.reason is Reason.TRANSLATED:
        return None
    if fetched.url.rstrip("/") == fetched.hops[0].url.rstrip("/"):
        return None  # a slash is not worth an editor's time
    return fetched.url if _is_the_same_thing(case, fetched) else None


def _is_the_same_thing(case: Case, fetched: Fetched) -> bool:
    page = fetched.page
    if page and carries_cited_title(case.seen.cited, page):
        return True
    # Readings made at the new address would only confirm themselves.
    earlier = [reading.page for reading in comparable(case.history.readings) if reading.final_url != fetched.url]
    if page and any(each.prose for each in earlier):
        return any(surviving(each, page) >= SAME_TEXT for each in earlier)
    if same_site(case.url, fetched.url):
        return is_root(case.url) or not is_root(fetched.url)
    if is_root(fetched.url):  # the verdict has settled that it kept its name
        return case.reason is Reason.READ and not is_resolver(case.url)
    return bool(last_part(case.url)) and last_part(case.url) == last_part(fetched.url)


def find_anchor(case: Case) -> Iterator[Found]:
    anchor, now = anchor_of(case.citation), case.seen.reading
    if not anchor or not now or not lacks_anchor(now.page, anchor) or case.has(Code.CONTENT_REPLACED):
        return
    renamed = _new_id(case, anchor, now)
    address = case.citation.url.replace(f"#{anchor}", f"#{quote(as_anchor(renamed))}", 1) if renamed else ""
    yield warning(Code.ANCHOR_MISSING, f"The page has no section #{unquote(anchor)}.", case.citation.url, address)
    if address and not case.has(Code.MOVED):  # one edit of an address at a time
        yield Edit(Rule.URL, "url", address, f"The heading has a new id, so the section is now at {address}")


def _new_id(case: Case, anchor: str, now: Reading) -> str | None:
    """That of the one heading with the words of the heading which last had this id."""
    had_it = [each for each in case.history.readings if each.page.anchors and not lacks_anchor(each.page, anchor)]
    if not had_it:
        return None
    old = case.evidence[FindSections(SourceText(case.url, at_hand(case.history, had_it[-1]).snapshot))] or {}
    new = case.evidence[FindSections(SourceText(case.url, now.snapshot, is_current=True))] or {}
    heading = next((old[name] for name in ids_for(anchor) if name in old), None)
    names = [name for name, words in new.items() if words == heading and name not in old]
    return names[0] if len(names) == 1 else None
