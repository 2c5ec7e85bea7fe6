"""What one response shows, as two ordered lists of rules. The first rule that has something to say decides."""

import re
from collections.abc import Callable

from provenance.judge.drift import surviving
from provenance.judge.neighbours import beside_its_neighbour, neighbour_answered
from provenance.judge.readings import comparable
from provenance.judge.redirects import sent_elsewhere
from provenance.judge.statuses import because, status_verdict
from provenance.judge.visit import LITTLE_TEXT, SAME_TEXT, Visit, carries_cited_title
from provenance.model.codes import Reason, Verdict
from provenance.model.history import Reading
from provenance.model.outcomes import UrlVerdict
from provenance.model.questions import Probe
from provenance.model.web import Sign
from provenance.text.titles import fold
from provenance.text.urls import is_root, is_web, same_page, same_site, site, split
from provenance.text.words import checksum

Rule = Callable[[Visit], UrlVerdict | None]
A_FEW_WORDS = 25
SOME_PROSE = 30  # words
SHORT_PAGE = 200  # words; about the most that a download gate says
_FILE_VIEWER = re.compile(r"/(?:blob|src)/")  # of GitHub, GitLab, Gitea, Bitbucket and Hugging Face
_OBSTACLES = {
    Sign.WALL_WORDING: Reason.BOT_WALL,
    Sign.SIGN_IN: Reason.SIGN_IN,
    Sign.SHELL: Reason.SCRIPT_SHELL,
    Sign.PLACEHOLDER: Reason.PLACEHOLDER,
}


def assess(visit: Visit) -> UrlVerdict:
    by_status = status_verdict(visit.fetched)
    rules = ERROR_RULES if by_status else PAGE_RULES
    verdict = next(filter(None, (rule(visit) for rule in rules)), by_status) or beside_its_neighbour(visit)
    if verdict.verdict is Verdict.DEAD and visit.fetched.followed_script and verdict.reason is not Reason.PARKED:
        # We do not run scripts, so we may have followed one that a browser would not.
        return because(Reason.LOOKS_MISSING, f"it forwards to {visit.fetched.url}, which gave: {verdict.detail}")
    return verdict


# Rules for an error status.


def wall_behind_an_error(visit: Visit) -> UrlVerdict | None:
    """Any error page may ask for JavaScript, so wording counts only with a status that walls use."""
    status = visit.fetched.status
    worded = status in (403, 429, 503) and visit.shows(Sign.WALL_WORDING, Sign.FOR_ROBOTS)
    is_wall = worded or (visit.shows(Sign.WALL) and status != 410)
    return because(Reason.BOT_WALL, f"HTTP {status}") if is_wall and not visit.fetched.wall else None


def content_behind_a_404(visit: Visit) -> UrlVerdict | None:
    """Static hosts serve applications with this status, and some sites serve their articles with it."""
    if visit.fetched.status != 404 or visit.shows(Sign.HEADED_MISSING, Sign.SAYS_MISSING, Sign.SAYS_REMOVED):
        return None
    if visit.shows(Sign.SHELL, Sign.FORWARDS):
        return because(Reason.CONFLICTING, "HTTP 404, with a script that may show the page all the same")
    if visit.page.prose_words >= LITTLE_TEXT and visit.is_recognised:
        return because(Reason.CONFLICTING, "HTTP 404, with the whole of the cited page")
    return None


# Rules for a success.


def not_a_web_page(visit: Visit) -> UrlVerdict | None:
    fetched = visit.fetched
    if fetched.page is None and not fetched.capped:
        return because(Reason.UNREADABLE, fetched.detail)
    if visit.page.kind == "opaque":
        return because(Reason.DOWNLOAD)
    return because(Reason.READ) if visit.page.kind == "pdf" else None


def deleted_doi(visit: Visit) -> UrlVerdict | None:
    return because(Reason.GONE, "its agency has deleted the DOI") if visit.shows(Sign.DELETED_DOI) else None


def wall_or_parked_domain(visit: Visit) -> UrlVerdict | None:
    if not visit.shows(Sign.WALL, Sign.PARKED):
        return None
    # A parked page is named after its domain, and so is many a citation.
    named_after_domain = visit.shows(Sign.PARKED) and site(visit.start) in visit.page.title.lower()
    if _has_the_content(visit) and (visit.same_as_readings or not named_after_domain):
        return None
    return because(Reason.BOT_WALL if visit.shows(Sign.WALL) else Reason.PARKED, visit.name)


def not_found_page(visit: Visit) -> UrlVerdict | None:
    """A heading alone is not enough above text of the page's own, since a book may be called "404"."""
    if not visit.shows(Sign.HEADED_MISSING) or visit.has_cited_title:
        return None
    says_it_twice = visit.shows(Sign.SAYS_MISSING) and visit.has_little_text
    return because(Reason.SOFT_NOT_FOUND, visit.name) if says_it_twice or visit.page.own_words < A_FEW_WORDS else None


def titled_shell(visit: Visit) -> UrlVerdict | None:
    """A page that is empty without scripts exists if it has the cited title and a made-up one has not."""
    if not visit.shows(Sign.SHELL) or not visit.has_cited_title or _says_missing(visit):
        return None
    other = visit.neighbour.page
    if not neighbour_answered(visit) or (other and carries_cited_title(visit.cited, other)):
        return None
    return because(Reason.VOUCHED, "it is empty without JavaScript, and its metadata has the cited title")


def obstacle(visit: Visit) -> UrlVerdict | None:
    reason = next((reason for sign, reason in _OBSTACLES.items() if visit.shows(sign)), None)
    if reason is None or visit.shows(Sign.HEADED_MISSING, Sign.SAYS_REMOVED) or _has_the_content(visit):
        return None
    return because(reason, visit.name)


def removal_notice(visit: Visit) -> UrlVerdict | None:
    """A tombstone keeps the title of what it replaces. A notice that is itself the cited page is no loss."""
    if not visit.shows(Sign.SAYS_REMOVED) or _is_the_cited_notice(visit):
        return None
    if any(Sign.SAYS_REMOVED not in reading.page.signs for reading in visit.same_as_readings):
        return None  # the text is still there, and the new sentence is reported as a change
    verdict = beside_its_neighbour(visit)
    return verdict if verdict.verdict is Verdict.DEAD else because(Reason.LOOKS_MISSING, "it says that it was removed")


def translation(visit: Visit) -> UrlVerdict | None:
    readings = comparable(visit.history.readings)
    page = visit.page
    if not readings or not page.language or visit.same_as_readings or _says_missing(visit):
        return None
    last = readings[-1]
    detail = f"{page.language}, and not {last.page.language}"
    return because(Reason.TRANSLATED, detail) if _is_translation_of(last, visit) else None


def page_instead_of_a_document(visit: Visit) -> UrlVerdict | None:
    """A short page where a file was, such as a quota notice; or an unrecognised page at a PDF's address."""
    if visit.page.kind != "html":
        return None
    history = visit.history
    last_alive = next((each.reason for each in reversed(history.streaks) if each.verdict is Verdict.ALIVE), None)
    was_a_file = last_alive is Reason.DOWNLOAD or (bool(history.readings) and history.readings[-1].page.kind != "html")
    path = split(visit.start).path.lower()
    named_pdf = path.endswith(".pdf") and not _FILE_VIEWER.search(path)
    if not (was_a_file and visit.page.own_words < SHORT_PAGE) and not (named_pdf and not visit.is_recognised):
        return None
    verdict = beside_its_neighbour(visit)
    if verdict.verdict is Verdict.DEAD and (named_pdf or _says_missing(visit)):
        return verdict
    return because(Reason.NOT_THE_DOCUMENT, visit.name)


def recognised(visit: Visit) -> UrlVerdict | None:
    """Words about a missing page outweigh a title, which may be only the site's name."""
    if _says_missing(visit) and (visit.shows(Sign.HEADED_MISSING) or visit.page.prose_words < SOME_PROSE):
        return None
    return because(Reason.READ) if visit.fetched.unchanged or visit.is_recognised else None


def nothing_to_compare_with(visit: Visit) -> UrlVerdict | None:
    """A site's root has no neighbours, and a repository's host can be trusted to answer 404."""
    in_repository = visit.run.repository_at(visit.fetched.url) is not None
    is_exempt = (is_root(visit.start) or in_repository) and not visit.shows(Sign.HEADED_MISSING)
    return because(Reason.READ) if is_exempt else None


ERROR_RULES: tuple[Rule, ...] = (wall_behind_an_error, content_behind_a_404)
# Where none of these applies, the page is compared with a made-up neighbour.
PAGE_RULES: tuple[Rule, ...] = (
    not_a_web_page,
    deleted_doi,
    wall_or_parked_domain,
    not_found_page,
    titled_shell,
    obstacle,
    removal_notice,
    translation,
    sent_elsewhere,
    page_instead_of_a_document,
    recognised,
    nothing_to_compare_with,
)


def _has_the_content(visit: Visit) -> bool:
    """A wall may show the title of the page behind it, and does not show its text."""
    return visit.page.prose_words >= SOME_PROSE and visit.is_recognised


def _says_missing(visit: Visit) -> bool:
    is_its_title = visit.shows(Sign.HEADED_MISSING) and _is_headed_as_cited(visit)  # an essay called "Page not found"
    return visit.shows(Sign.HEADED_MISSING, Sign.SAYS_MISSING) and not is_its_title and not _is_the_cited_notice(visit)


def _is_the_cited_notice(visit: Visit) -> bool:
    return visit.shows(Sign.HEADED_AS_NOTICE) and _is_headed_as_cited(visit)


def _is_headed_as_cited(visit: Visit) -> bool:
    headline = fold(visit.page.headline)
    return any(fold(citation.title) == headline for citation in visit.cited.citations)


def _is_translation_of(last: Reading, visit: Visit) -> bool:
    """Whether a page in another language is the page that we read before. A new owner's page may claim to be.

    Where the page names another address for the old language, what is there decides. Else a declaration does.
    """
    page, url = visit.page, visit.fetched.url
    if last.page.language in ("", page.language) or not same_site(last.final_url, url):
        return False
    alternates = (each.partition(" ") for each in page.alternates)
    original = next((address for language, _, address in alternates if language == last.page.language), url)
    if original != url and is_web(original) and same_site(original, url):
        there = visit.evidence[Probe(original)]
        if there.status in (404, 410):
            return False
        # It may be closed to us, or be served in the new language too.
        if there.status == 200 and there.page and there.page.prose_words and there.page.language != page.language:
            return surviving(last.page, there.page) >= SAME_TEXT
    in_common = set(page.alternates).intersection(last.page.alternates)
    if same_page(url, last.final_url):
        # Any page can say that its own address has other languages, so the earlier page must have said so too.
        both_vary = checksum(url) in page.translations and checksum(last.final_url) in last.page.translations
        return both_vary or any(not same_page(each.partition(" ")[2], url) for each in in_common)
    names_it_as_canonical = not same_page(url, page.canonical) and any(
        same_page(page.canonical, address) for address in (last.final_url, visit.start)
    )
    return (
        names_it_as_canonical
        or checksum(last.final_url) in page.translations
        or checksum(url) in last.page.translations
        or bool(in_common)
    )
