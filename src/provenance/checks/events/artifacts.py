"""Finding the authors' own release, and telling it from a placeholder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from provenance.checks.events.interface import EventCase
from provenance.model.questions import CodeOfPaper, Lookup, Want
from provenance.model.records import Citation
from provenance.model.registries import Record, Ref
from provenance.text.sentences import split_sentences

_PAPERWORK = re.compile(
    r"(?:^|/)(?:\.|(?:readme|licen[cs]e|copying|notice|citation|code_of_conduct|contributing|security)\b[^/]*$)"
    r"|\.(?:png|jpe?g|gif|svg|webp|ico)$",
    re.I,
)
_LINK = re.compile(r"(?:https?://)?(?:www\.)?((?:github\.com|huggingface\.co)/[\w./-]*\w)")
_RELEASE = re.compile(r"\b(?:available|releas\w+|open[- ]sourc\w+|found at|(?:code|data\w*|models?)(?::| at\b))", re.I)
_BORROWED = re.compile(r"\b(?:(?:buil[dt]s?|based|rel(?:y|ies)) (?:up)?on|existing|we use[ds]?|adapted from)\b", re.I)
_CALLED_THEIRS = re.compile(r"\b(?:authors?|official|accompanying|companion)\b", re.I)


@dataclass(frozen=True, slots=True)
class Release:
    """A repository, and the address of what shows that it is the authors'."""

    url: str
    ref: Ref
    named_by: str


def holds_work(case: EventCase, url: str, want: Want) -> bool | None:
    """None if a repository's files could not be listed. Anything else is taken as the editor listed it."""
    ref = case.run.repository_at(url)
    if ref is None:
        return True
    answer = case.evidence[Lookup(ref, want)]
    if not isinstance(answer, Record) or answer.files is None:
        return None
    return not all(map(_PAPERWORK.search, answer.files))


def unlisted_release(case: EventCase) -> Release | None:
    listed = {ref.id.lower() for artifact in case.artifacts if (ref := case.run.repository_at(artifact.url))}
    for url, named_by in _candidates(case):
        ref = case.run.repository_at(url)
        if ref and ref.id.lower() not in listed and holds_work(case, url, Want.FILES):
            return Release(url, ref, named_by)
    return None


def _candidates(case: EventCase) -> Iterator[tuple[str, str]]:
    papers = [
        (source.url, *source.outcome.work)
        for source in case.sources
        if source.citation.primary and source.outcome.registered is not None and source.outcome.work
    ]
    for url, _, record in papers:
        for text in (record.latest.abstract, record.latest.comment):
            yield from ((link, url) for link in own_links(text))
    for source in case.sources:
        is_repository = source.citation.type == "repository"
        if is_repository and source.result.is_sound and _is_theirs(case, source.citation, papers):
            yield source.url, source.url
    for url, ref, record in papers:
        listed = case.evidence[CodeOfPaper(ref)] if case.run.thorough else None
        if listed and (not listed.is_guess or _names_the_paper(case, listed.url, ref, record)):
            yield listed.url, url


def _is_theirs(case: EventCase, source: Citation, papers: list[tuple[str, Ref, Record]]) -> bool:
    """Being primary is not enough: the library that a result was merged into is a primary source too."""
    if _CALLED_THEIRS.search(source.title):
        return True
    ref = case.run.repository_at(source.url)
    if not source.primary or ref is None:
        return False
    if not any(other.citation.primary for other in case.sources if other.citation is not source):
        return ref.vouches  # the claim is made by the repository as a whole, and not on a page in it
    return any(_names_the_paper(case, source.url, paper, record) for _, paper, record in papers)


def own_links(text: str) -> Iterator[str]:
    """The repositories that an abstract or a comment announces, and not those that it builds on."""
    for sentence in split_sentences(text.replace("\\_", "_")):
        if _RELEASE.search(sentence) and not _BORROWED.search(sentence):
            yield from (f"https://{link}" for link in _LINK.findall(sentence))


def _names_the_paper(case: EventCase, url: str, paper: Ref, record: Record) -> bool:
    ref = case.run.repository_at(url)
    answer = case.evidence[Lookup(ref, Want.README)] if ref else None
    readme = " ".join(answer.readme.lower().split()) if isinstance(answer, Record) else ""
    return any(name.lower() in readme for name in (paper.id, *record.titles))
