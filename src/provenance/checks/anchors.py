"""Whether the section that an address names is still on its page."""

from collections.abc import Iterator
from urllib.parse import quote, unquote

from provenance.checks.interface import Case, Edit, Found, warning
from provenance.judge.pointers import anchor_of, as_anchor, ids_for, lacks_anchor
from provenance.judge.readings import at_hand
from provenance.model.codes import Code, Rule
from provenance.model.excerpts import FindSections, SourceText
from provenance.model.history import Reading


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
