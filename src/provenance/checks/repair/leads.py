"""Where a lost page may have gone. Each kind of lead gives a few addresses, the likeliest first."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import quote, unquote

from provenance.checks.interface import Case
from provenance.checks.repair.lost import LostPage
from provenance.model.memos import SEARCHED, Topic
from provenance.model.questions import Captures, Job, Lookup, Moves, Replay, SimilarPages, Want
from provenance.model.registries import Record, Replayed, Unavailable
from provenance.text.urls import other_www, same_page, site

MOST_REWRITES = 2
MOST_REDIRECTS = 2  # captured ones that are replayed
_FILE_VIEW = re.compile(r"(.+?/(?:blob|raw|resolve))/([^/]+)/([^?]+)")
# Such a name says what a file is for in its folder, and not which file it is.
_ANY_FOLDERS_FILE = re.compile(r"(?:readme|_?index|__init__|main|mod|license|makefile)(?:\.\w+)?", re.I)
_PARTS = re.compile(r"([/.?=&#]+)")


@dataclass(frozen=True, slots=True)
class Leads:
    """Addresses to try, and how we came by them, as the end of a sentence."""

    how: str
    urls: Sequence[str]
    is_proof: bool = False  # whatever page is there is the lost one


Finder = Callable[[Case, LostPage], Leads | Unavailable]


def in_its_repository(case: Case, lost: LostPage) -> Leads | Unavailable:
    view = _FILE_VIEW.match(lost.url)
    ref = next((ref for ref, _ in case.seen.records if ref.is_repository), None)
    answer = case.evidence[Lookup(ref, Want.FILES)] if view and ref else None
    if isinstance(answer, Unavailable):
        return answer
    if not view or not isinstance(answer, Record):
        return Leads("", ())
    viewer, branch, path = view.groups()
    name = unquote(path).rpartition("/")[2]
    files = [file for file in answer.files or () if file.rpartition("/")[2] == name]
    # The list is the default branch's, and the cited branch may be gone.
    urls = [f"{viewer}/{each}/{quote(file)}" for file in files[:2] for each in dict.fromkeys((branch, "HEAD"))]
    if len(files) == 1 and not answer.gaps and not _ANY_FOLDERS_FILE.fullmatch(name):
        return Leads("it is the only file of that name in the same repository", urls, is_proof=True)
    return Leads("it is a file of that name in the same repository", urls)


def under_the_other_name(case: Case, lost: LostPage) -> Leads:
    return Leads("the address differs only by “www.”", [] if case.seen.is_in_a_repository else [other_www(lost.url)])


def like_its_neighbours(case: Case, lost: LostPage) -> Leads:
    rewrites = Counter(rewritten(lost.url, old, new) for old, new in case.evidence[Moves(site(lost.url))])
    urls = [url for url, _ in rewrites.most_common() if url and not same_page(url, lost.url)]
    return Leads("another page of that site moved in the same way", urls[:MOST_REWRITES])


def in_the_sitemap(case: Case, lost: LostPage) -> Leads | Unavailable:
    urls = () if case.seen.is_in_a_repository else case.evidence[SimilarPages(lost.url, lost.names)]
    return urls if isinstance(urls, Unavailable) else Leads("the site's sitemap lists it", urls)


def by_an_archived_redirect(case: Case, lost: LostPage) -> Leads | Unavailable:
    """Replay is far quicker than the index, and shows whether the address was ever captured."""
    now = case.run.now
    latest = case.evidence[Replay(lost.url, now, Job.REPAIR)]
    listed = case.evidence[Captures(lost.url, now, Job.REPAIR, redirects=True)] if isinstance(latest, Replayed) else ()
    if isinstance(listed, Unavailable):
        return listed
    replays = [latest, *(case.evidence[Replay(lost.url, each.at, Job.REPAIR)] for each in listed[:MOST_REDIRECTS])]
    targets = [each.fetched.url for each in replays if isinstance(each, Replayed) and each.fetched.hops]
    failure = next((each for each in replays if isinstance(each, Unavailable)), None)
    if failure and not targets:
        return failure
    return Leads("the Wayback Machine saw the old address redirect there", list(dict.fromkeys(targets)))


def rewritten(url: str, old: str, new: str) -> str | None:
    """`url` changed as `old` was when it became `new`: its own part takes the place of the other's."""
    mine, theirs = (_PARTS.split(each.partition("://")[2].removeprefix("www.").rstrip("/")) for each in (url, old))
    start = _shared_start(mine, theirs)
    if start == len(theirs):  # its folder has moved
        return new.rstrip("/") + "".join(mine[start:])
    end = _shared_start(mine[start:][::-1], theirs[start:][::-1])
    differing = ["".join(parts[start : len(parts) - end]) for parts in (theirs, mine)]
    # A move may keep all that tells the two apart, or only their names.
    for kept, instead in (differing, [part.rpartition("/")[2] for part in differing]):
        places = list(re.finditer(rf"(?<![^\W_]){re.escape(kept)}(?![^\W_])", new)) if kept else []
        if places:
            return new[: places[-1].start()] + instead + new[places[-1].end() :]
    return None


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


# By the topic of the memo that remembers the search. They are remembered apart, since either may be cut short.
FINDERS: dict[Topic[None], tuple[Finder, ...]] = {
    SEARCHED.of("site"): (in_its_repository, under_the_other_name, like_its_neighbours, in_the_sitemap),
    SEARCHED.of("archive"): (by_an_archived_redirect,),
}
