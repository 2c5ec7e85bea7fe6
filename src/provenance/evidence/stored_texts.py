"""What the stored copies of a source say, for the commands that use no network."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import TypeVar

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.evidence.papers import Papers, paper_at
from provenance.judge.pointers import quotes_of
from provenance.judge.readings import baseline_of, with_text
from provenance.model.excerpts import AboutText, FindPassages, FindQuote, Located, SourceText
from provenance.model.records import Citation, Event
from provenance.model.registries import Ref, Version
from provenance.model.report import Result
from provenance.pages.excerpts import excerpt
from provenance.records.files import read_configured
from provenance.registries.arxiv import with_addresses
from provenance.registries.arxiv.pages import SITE
from provenance.report.diffs import load_copy
from provenance.store.database import State
from provenance.store.excerpts import Excerpts
from provenance.store.history import load_history
from provenance.text.quotes import Quote
from provenance.text.urls import without_fragment

A = TypeVar("A")


class StoredTexts:
    """Answers the questions that a run asks about a text, from the state alone."""

    def __init__(self, config: Config, state: State) -> None:
        self.decisions = load_decisions(config.decisions)
        self.papers = Papers(state)
        self._arxiv = SITE.address_in(config.registries)
        self._state = state
        self._excerpts = Excerpts(state.warcs.folder)

    def answer(self, question: AboutText[A]) -> A | None:
        text = question.text
        if (known := self._excerpts.get(text.snapshot, question)) is not None:
            return known
        response = None if text.abstract else load_copy(self._state, text.url, text.snapshot)
        return excerpt(question, response) if response or text.abstract else None

    def versions(self, paper: Ref) -> list[Version]:
        """Those whose records are stored, oldest first."""
        records = map(self.papers.record, self.papers.stored(paper))
        return [with_addresses(version, paper.id, self._arxiv) for version in records if version]

    def as_cited(self, event: Event, citation: Citation) -> SourceText | None:
        url = without_fragment(citation.url)
        if paper := paper_at(url):
            versions = self.versions(paper)
            if not versions:
                return None
            earlier = [each for each in versions if (each.released or date.min) <= (citation.accessed_at or date.max)]
            version = earlier[-1] if earlier else versions[0]
            return SourceText(url, abstract=version.abstract)
        baseline = baseline_of(load_history(self._state, url), event, citation, self.decisions.confirmed.get(url))
        return SourceText(url, baseline.snapshot) if baseline else None


def as_they_stand(results: Iterable[Result], config: Config, state: State) -> list[Result]:
    """With today's quotes, and with the passages that a plain check does not look for."""
    texts = StoredTexts(config, state)
    cited = {(event.id, citation.url): (event, citation) for event, citation in read_configured(config).cited}

    def completed(result: Result) -> Result:
        if (result.event, result.url) not in cited:
            return result
        event, citation = cited[result.event, result.url]
        result = replace(result, quotes=tuple(map(str, quotes_of(citation, texts.decisions))))
        claims = event.citing_texts(citation)
        text = texts.as_cited(event, citation) if claims else None
        passages = texts.answer(FindPassages(text, claims)) if text else None
        return replace(result, passages=passages.best, passages_sought=True) if passages else result

    return list(map(completed, results))


def lacks_quote(url: str, words: str, config: Config, state: State) -> Located | None:
    """What the latest copy has instead, if we have a copy of the whole source and no copy has these words."""
    texts = StoredTexts(config, state)
    paper = paper_at(url)
    versions = texts.versions(paper) if paper else []
    readings = with_text(load_history(state, versions[-1].full_text if versions else url).readings)
    copies = [SourceText(url, each.snapshot) for each in reversed(readings)]
    latest = texts.answer(FindQuote(copies[0], Quote(words))) if copies else None
    if latest is None or latest.places:
        return None
    others = (*copies[1:], *(SourceText(url, abstract=each.abstract) for each in versions))
    answers = (texts.answer(FindQuote(text, Quote(words))) for text in others)
    return None if any(each and each.places for each in answers) else latest
