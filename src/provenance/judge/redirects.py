"""Redirects that lead away from the cited page, to one that only stands in for it."""

import re
from urllib.parse import unquote

from provenance.judge.statuses import because
from provenance.judge.visit import Visit
from provenance.model.codes import Reason
from provenance.model.outcomes import UrlVerdict
from provenance.text.titles import fold
from provenance.text.urls import INDEX_FILE, is_root, registered_domain, same_site, split

SHORTEST_NAME = 4  # letters; a shorter one turns up in other names by chance
_FRONT_PAGE = re.compile(rf"{INDEX_FILE}|main_page|readme(?:\.\w+)?", re.I)


def sent_elsewhere(visit: Visit) -> UrlVerdict | None:
    """An unrecognised page, reached by a redirect to a home page or up the address's own path."""
    start, final = visit.start, visit.fetched.url
    if not visit.fetched.hops:
        return None
    to_own_site = same_site(start, final)
    to_a_root = is_root(final) and not (to_own_site and is_root(start))
    if not (to_a_root or (to_own_site and _is_above(final, start))) or _is_recognised_there(visit):
        return None
    where = f"redirects to {final}"
    if to_own_site:
        is_lost = to_a_root or visit.neighbour.url == final
    elif _keeps_its_name(visit):
        return because(Reason.READ)
    elif is_root(start):
        is_lost = False  # a new owner and a new name look alike
    else:
        is_paper = any(citation.is_paper for citation in visit.cited.citations)
        is_lost = is_paper or same_site(visit.neighbour.url, final)
    return because(Reason.SENT_HOME if is_lost else Reason.LOOKS_MISSING, where)


def _is_recognised_there(visit: Visit) -> bool:
    """A reading that was made at the end of this same redirect would only confirm itself."""
    elsewhere = any(reading.final_url != visit.fetched.url for reading in visit.same_as_readings)
    confirmed = visit.cited.url in visit.run.decisions.confirmed
    return confirmed or elsewhere or visit.has_cited_title or visit.has_registered_title


def _is_above(upper: str, lower: str) -> bool:
    """Dropping the name of an index file or of a wiki's front page goes nowhere."""
    above, below = _folders(upper), _folders(lower)
    return len(above) < len(below) and below[: len(above)] == above and not split(upper).query


def _folders(url: str) -> list[str]:
    parts = [part for part in unquote(split(url).path).lower().split("/") if part]
    return parts[:-1] if parts and _FRONT_PAGE.fullmatch(parts[-1]) else parts


def _keeps_its_name(visit: Visit) -> bool:
    """A project that gets a domain of its own usually takes its name along, in that domain or in its title."""
    start = visit.start

    def is_in(old: str, new: str) -> bool:
        return len(old) >= SHORTEST_NAME and old in new

    if is_root(start) and is_in(fold(registered_domain(start).partition(".")[0]), fold(visit.page.title)):
        return True
    old_names = _labels(start) if is_root(start) else map(fold, _folders(start)[-2:])
    return any(is_in(old, new) for old in old_names for new in _labels(visit.fetched.url))


def _labels(url: str) -> list[str]:
    """The parts of a host's name that its owner chose."""
    host = (split(url).hostname or "").removeprefix("www.")
    suffix = registered_domain(url).partition(".")[2]
    return [fold(label) for label in host.removesuffix(suffix).split(".") if label]
