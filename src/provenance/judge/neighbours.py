"""A page beside what its site serves for a made-up address. This needs no knowledge of the page's language."""

from urllib.parse import unquote

from provenance.judge.statuses import because
from provenance.judge.visit import Visit, neighbour_of
from provenance.model.codes import Reason
from provenance.model.outcomes import UrlVerdict
from provenance.model.web import Fetched, Sign
from provenance.text.titles import fold
from provenance.text.urls import same_page
from provenance.text.words import WORD, checksum, unpack

ALIKE = 0.8  # the share of their words that two pages have in common, to count as the same page
LONG_NOTICE = 250  # words; a longer page that mentions "not found" is about something


def beside_its_neighbour(visit: Visit) -> UrlVerdict:
    neighbour = visit.neighbour
    if not neighbour_answered(visit):
        # Passed now, a not-found page would become the baseline for good.
        why = neighbour.detail or f"HTTP {neighbour.status}"
        reason = Reason.RATE_LIMITED if neighbour.status == 429 else Reason.NOT_ASKED
        return because(reason, f"we could not test whether it is a not-found page ({why})")
    says_missing = visit.shows(Sign.HEADED_MISSING, Sign.SAYS_MISSING)
    if not says_missing and _stands_for_its_neighbours(visit, neighbour):
        return because(Reason.READ)
    if neighbour.status in (404, 410) and visit.shows(Sign.DESCRIBES_A_WORK) and not visit.shows(Sign.SAYS_MISSING):
        return because(Reason.READ)  # a book called "404", on a site whose errors are honest
    likeness = _likeness(visit, neighbour)
    if likeness < ALIKE:
        is_notice = visit.shows(Sign.HEADED_MISSING) or (says_missing and visit.page.prose_words < LONG_NOTICE)
        return because(Reason.LOOKS_MISSING, visit.name) if is_notice else because(Reason.READ)
    if says_missing:
        return because(Reason.SOFT_NOT_FOUND, visit.name)
    if visit.shows(Sign.FOR_SALE):
        return because(Reason.PARKED, visit.name)
    if visit.has_little_text and visit.shows(Sign.GATELIKE):
        return because(Reason.BOT_WALL, visit.name)
    return because(Reason.SOFT_NOT_FOUND if visit.has_little_text and likeness == 1 else Reason.CATCH_ALL, visit.name)


def neighbour_answered(visit: Visit) -> bool:
    """Some sites answer 403 or 500 for whatever they lack. That will do for a long page, which is seldom a notice."""
    neighbour = visit.neighbour
    if neighbour.failure:
        return neighbour.failure in (Reason.REDIRECT_LOOP, Reason.BAD_REDIRECT)
    if neighbour.wall or neighbour.status in (408, 429, 502, 503, 504):
        return False
    if neighbour.status < 300:
        return neighbour.capped or (neighbour.page is not None and Sign.WALL not in neighbour.page.signs)
    return neighbour.status in (400, 404, 410) or not visit.has_little_text


def _stands_for_its_neighbours(visit: Visit, neighbour: Fetched) -> bool:
    """The site sends lost visitors to the cited page, or ignores the part of the address that we made up."""
    if not visit.fetched.hops and neighbour.url == visit.fetched.url:
        return True
    return neighbour.page is not None and same_page(neighbour.page.canonical, visit.start)


def _likeness(visit: Visit, neighbour: Fetched) -> float:
    """1 for the same page. Error pages often repeat the address, so its words are left out."""
    page, other = visit.page, neighbour.page
    if other is None:
        return 0.0
    if Sign.HEADED_MISSING in page.signs and neighbour.status < 300 and fold(page.headline) == fold(other.headline):
        return 1.0  # whatever else the two offer to read
    if page.vocabulary and other.vocabulary:
        addresses = f"{visit.start} {unquote(visit.start)} {neighbour_of(visit.start)} {neighbour.url}".casefold()
        echoed = {checksum(word) for word in WORD.findall(addresses)}
        mine, theirs = unpack(page.vocabulary) - echoed, unpack(other.vocabulary) - echoed
    else:
        mine, theirs = unpack(page.prose), unpack(other.prose)
    return len(mine & theirs) / len(mine | theirs) if mine or theirs else ALIKE
