"""What one visit to an address shows, including when a 200 is not the page."""

import hashlib
import re
from urllib.parse import unquote, urlunsplit

from provenance.judge.drift import surviving
from provenance.judge.evidence import Evidence
from provenance.judge.readings import comparable
from provenance.judge.titles import carries_title, fold
from provenance.model.codes import Reason, Verdict
from provenance.model.history import UrlHistory
from provenance.model.outcomes import RunContext, UrlVerdict
from provenance.model.questions import Probe
from provenance.model.records import CitedUrl
from provenance.model.web import Fetched, Page, Sign
from provenance.text import WORD, checksum, unpack
from provenance.urls import INDEX_FILE, is_doi_resolver, is_root, same_site, site, split

SAME_TEXT = 0.5  # the share of an earlier reading's sentences by which a page is known again
LITTLE_PROSE = 60  # words
READ = UrlVerdict(Verdict.ALIVE, Reason.READ)
_BY_STATUS = {401: Reason.SIGN_IN, 403: Reason.FORBIDDEN, 429: Reason.RATE_LIMITED, 451: Reason.BLOCKED}
_MISSING = {Sign.HEADED_MISSING, Sign.SAYS_MISSING}


def unknown(reason: Reason, detail: str = "") -> UrlVerdict:
    return UrlVerdict(Verdict.UNKNOWN, reason, detail)


def dead(reason: Reason, detail: str = "") -> UrlVerdict:
    return UrlVerdict(Verdict.DEAD, reason, detail)


def status_verdict(fetched: Fetched) -> UrlVerdict | None:
    """The ruling that the connection and the status give, or None for a 2xx that has to be read."""
    if fetched.failure is Reason.NO_SUCH_HOST:
        return dead(fetched.failure, fetched.detail)
    if fetched.failure is Reason.PRIVATE_ADDRESS and not fetched.hops:
        return UrlVerdict(Verdict.SKIPPED, fetched.failure, fetched.detail)
    if fetched.failure:
        return unknown(
            Reason.BAD_REDIRECT if fetched.failure is Reason.PRIVATE_ADDRESS else fetched.failure, fetched.detail
        )
    status, signs = f"HTTP {fetched.status}", fetched.page.signs if fetched.page else ()
    if fetched.wall:
        return unknown(Reason.BOT_WALL, f"{fetched.wall}, {status}")
    if 200 <= fetched.status < 300 or (fetched.status == 304 and fetched.page):
        return None
    # An error page's furniture may well ask for JavaScript, so wording alone does not excuse a 404.
    if Sign.WALL in signs or (Sign.WALL_WORDING in signs and fetched.status in (403, 429, 503)):
        return unknown(Reason.BOT_WALL, status)
    if fetched.status in (404, 410):
        return dead(Reason.NOT_FOUND if fetched.status == 404 else Reason.GONE, status)
    if 500 <= fetched.status < 600:
        return unknown(Reason.SERVER_ERROR, status)
    return unknown(_BY_STATUS.get(fetched.status, Reason.UNEXPECTED_STATUS), status)


def assess(cited: CitedUrl, fetched: Fetched, history: UrlHistory, run: RunContext, evidence: Evidence) -> UrlVerdict:
    if verdict := status_verdict(fetched):
        return verdict
    page = fetched.page
    if fetched.capped or (page and page.kind == "opaque"):
        return UrlVerdict(Verdict.ALIVE, Reason.DOWNLOAD)
    if page is None:
        return unknown(Reason.UNREADABLE, fetched.detail)
    if page.kind == "pdf":
        return READ
    titled = carries_cited_title(cited, page)
    familiar = any(surviving(reading.page, page) >= SAME_TEXT for reading in comparable(history.readings))
    # An essay may be called "Page not found". Otherwise such words outweigh a title that may be only the site's name.
    says_missing = bool(_MISSING.intersection(page.signs)) and not _is_cited_as(cited, page)
    # A parked page is named after its domain, and so is many a citation.
    only_the_domain = Sign.PARKED in page.signs and site(cited.url) in page.title.lower()
    recognised = (familiar or (titled and not only_the_domain)) and page.prose_words >= LITTLE_PROSE / 2
    if not recognised and (verdict := _obstacle(page)):
        return verdict
    headed_missing = says_missing and Sign.HEADED_MISSING in page.signs
    brief_notice = says_missing and page.prose_words < LITTLE_PROSE / 2
    if headed_missing and page.prose_words < LITTLE_PROSE and not titled:
        return dead(Reason.SOFT_NOT_FOUND, _name(page))
    if (titled or familiar or fetched.unchanged) and not (headed_missing or brief_notice):
        return READ
    in_repository = any(ref.is_repository for ref in run.identify(fetched.url, None))
    if (is_root(cited.url) or in_repository) and not headed_missing:
        return READ
    sibling = evidence[Probe(sibling_of(_probed(cited, fetched)))]
    if is_root(fetched.url) and not is_root(cited.url):
        return _sent_home(cited, fetched, sibling)
    return _beside_sibling(cited, fetched, page, sibling, says_missing=says_missing)


def carries_cited_title(cited: CitedUrl, page: Page) -> bool:
    names = (page.title, page.citation_title, *page.headings)
    return any(carries_title(citation.title, names) for _, citation in cited.cited_by)


def sibling_of(url: str) -> str:
    """A made-up address beside this one. Neighbours share it, so that a folder is asked only once."""
    parts = split(url)
    *folders, _ = re.sub(rf"/(?:{INDEX_FILE})?$", "", parts.path, flags=re.I).split("/")
    # Sites that go by the number in /posts/812/some-title would serve the same post under any title.
    folders = ["987654321" if re.fullmatch(r"(?!(?:19|20)\d\d$)\d{3,}", folder) else folder for folder in folders]
    folder = "/".join(folders)
    name = "z" + hashlib.sha256(folder.encode()).hexdigest()[:14].translate(str.maketrans("0123456789", "ghjkmnpqrs"))
    extension = re.search(r"\.(?:s?html?|php|aspx?|jsp|pdf)$", parts.path)
    return urlunsplit((parts.scheme, parts.netloc, f"{folder}/{name}{extension[0] if extension else ''}", "", ""))


def _probed(cited: CitedUrl, fetched: Fetched) -> str:
    """A resolver's neighbours say nothing about the publisher's."""
    if is_doi_resolver(cited.url):
        return next((hop.url for hop in fetched.hops if not is_doi_resolver(hop.url)), fetched.url)
    return cited.url


def _obstacle(page: Page) -> UrlVerdict | None:
    signs, name = page.signs, _name(page)
    if Sign.WALL in signs:
        return unknown(Reason.BOT_WALL, name)
    if Sign.PARKED in signs:
        return dead(Reason.PARKED, name)
    if Sign.HEADED_MISSING in signs:
        return None
    if Sign.WALL_WORDING in signs:
        return unknown(Reason.BOT_WALL, name)
    for sign, reason in (
        (Sign.SIGN_IN, Reason.SIGN_IN),
        (Sign.SHELL, Reason.SCRIPT_SHELL),
        (Sign.PLACEHOLDER, Reason.PLACEHOLDER),
    ):
        if sign in signs:
            return unknown(reason, name)
    return None


def _sent_home(cited: CitedUrl, fetched: Fetched, sibling: Fetched) -> UrlVerdict:
    where = f"redirects to {fetched.url}"
    asked = _probed(cited, fetched)
    if same_site(fetched.url, asked):
        return dead(Reason.SENT_HOME, where)
    # A project that gets a domain of its own usually takes its name along.
    named = [fold(part) for part in unquote(split(asked).path).split("/")[-2:] if len(fold(part)) >= 4]
    if any(name in fold(site(fetched.url).rpartition(".")[0]) for name in named) or not asked.partition(site(asked))[2]:
        return READ
    if site(sibling.url) == site(fetched.url) or any(citation.is_paper for _, citation in cited.cited_by):
        return dead(Reason.SENT_HOME, where)
    return unknown(Reason.LOOKS_MISSING, where)


def _beside_sibling(
    cited: CitedUrl, fetched: Fetched, page: Page, sibling: Fetched, *, says_missing: bool
) -> UrlVerdict:
    name, little = _name(page), page.prose_words < LITTLE_PROSE
    if little and (sibling.failure in (Reason.TIMEOUT, Reason.NOT_ASKED) or sibling.status == 429):
        # Passed now, a not-found page would become the baseline for good.
        return unknown(
            sibling.failure or Reason.RATE_LIMITED, "when testing whether this short page is a not-found page"
        )
    if not fetched.hops and sibling.url == fetched.url and not says_missing:
        return READ  # the site sends lost visitors here, and here is what was cited
    likeness = _likeness(cited, page, sibling) if sibling.page else 0.0
    if likeness < 0.8:
        brief = Sign.HEADED_MISSING in page.signs or page.prose_words < LITTLE_PROSE / 2
        return unknown(Reason.LOOKS_MISSING, name) if says_missing and brief else READ
    if says_missing:
        return dead(Reason.SOFT_NOT_FOUND, name)
    if Sign.FOR_SALE in page.signs:
        return dead(Reason.PARKED, name)
    if little and Sign.GATELIKE in page.signs:
        return unknown(Reason.BOT_WALL, name)
    return dead(Reason.SOFT_NOT_FOUND, name) if little and likeness == 1 else unknown(Reason.CATCH_ALL, name)


def _likeness(cited: CitedUrl, page: Page, sibling: Fetched) -> float:
    """1 for the same page. Error pages often repeat the address, so its words are left out."""
    other = sibling.page
    assert other
    if page.vocabulary and other.vocabulary:
        addresses = f"{cited.url} {unquote(cited.url)} {sibling_of(cited.url)} {sibling.url}".casefold()
        echoed = {checksum(word) for word in WORD.findall(addresses)}
        mine, theirs = unpack(page.vocabulary) - echoed, unpack(other.vocabulary) - echoed
    else:
        mine, theirs = unpack(page.prose), unpack(other.prose)
    if Sign.HEADED_MISSING in page.signs and Sign.HEADED_MISSING in other.signs:
        return 1.0  # whatever else the two offer to read
    return len(mine & theirs) / len(mine | theirs) if mine or theirs else 0.9


def _is_cited_as(cited: CitedUrl, page: Page) -> bool:
    headline = fold(page.headings[0] if page.headings else page.title)
    return Sign.HEADED_MISSING in page.signs and any(fold(each.title) == headline for _, each in cited.cited_by)


def _name(page: Page) -> str:
    name = page.title or next(iter(page.headings), "") if page.kind == "html" else ""
    return f"the page is titled “{name[:100]}”" if name else ""
