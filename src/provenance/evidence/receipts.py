"""Making receipts from the records and the state. What an earlier receipt knew outlives its snapshot."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence.papers import paper_at
from provenance.evidence.stored_texts import StoredTexts
from provenance.judge.pointers import quotes_of
from provenance.judge.readings import accepted_on, baseline, earliest_baseline, first_cited_on, with_the_same_text
from provenance.model.excerpts import FindPassages, SourceText
from provenance.model.history import Origin, Reading, UrlHistory
from provenance.model.memos import COPY, SAME_CAPTURE
from provenance.model.receipts import Receipt
from provenance.model.records import Citation, Event
from provenance.model.registries import Ref
from provenance.records.files import read_configured
from provenance.registries.arxiv.ids import ArxivId
from provenance.registries.arxiv.pages import SITE
from provenance.registries.wayback import ARCHIVE, capture_at
from provenance.report.stored import latest_results
from provenance.store.database import State
from provenance.store.history import chunks, load_histories
from provenance.store.receipts import load_receipts, save_receipts
from provenance.text.urls import is_archive, without_fragment
from provenance.text.words import short_hash

log = logging.getLogger(__name__)


def update_receipts(config: Config, state: State) -> None:
    """Merges today's receipts into the state's file. One whose record is gone or unreadable stays as it was."""
    try:
        maker = ReceiptMaker(config, state)
        cited = read_configured(config).cited
    except InputError as error:
        log.warning("the receipts were left as they are: %s", error)
        return
    # Until a check has taken a citation, its baseline is not settled.
    checked = [receipt for receipt in maker.receipts(cited) if receipt.verdict]
    renewed = {(receipt.event, receipt.url) for receipt in checked}
    others = [receipt for receipt in maker.stored if (receipt.event, receipt.url) not in renewed]
    merged = sorted([*checked, *others], key=lambda receipt: (receipt.event, receipt.url))
    if merged != maker.stored:
        save_receipts(config.state_dir, merged)


class ReceiptMaker:
    """Reads the state, and writes nothing."""

    def __init__(self, config: Config, state: State) -> None:
        self._results = {(each.event, each.url): (each.verdict, each.content) for each in latest_results(state)}
        self.stored = load_receipts(config.state_dir)
        self._by_citation: dict[tuple[str, str], list[Receipt]] = {}
        for receipt in self.stored:
            self._by_citation.setdefault((receipt.event, receipt.url), []).append(receipt)
        # By snapshot and not by address, so that they follow a page that has moved.
        self._passages = {(each.sha256, each.claim_id): each.passages for each in self.stored if each.claim_id}
        self._state = state
        self._files = state.warcs.whole_files()
        self._texts = StoredTexts(config, state)
        self._wayback = ARCHIVE.address_in(config.registries)

    def receipts(self, cited: Sequence[tuple[Event, Citation]]) -> Iterator[Receipt]:
        """One for each citation, in order."""
        for chunk in chunks(cited):
            urls = [without_fragment(citation.url) for _, citation in chunk]
            histories = load_histories(self._state, urls, self._files)
            for url, (event, citation) in zip(urls, chunk, strict=True):
                yield self._receipt(event, citation, histories.get(url, UrlHistory()))

    def _receipt(self, event: Event, citation: Citation, history: UrlHistory) -> Receipt:
        claims = event.citing_texts(citation)
        known = self._known(event, citation, claims)
        verdict, content = self._results.get((event.id, citation.url), (None, None))
        receipt = replace(
            known,
            cited_on=known.cited_on or first_cited_on(history, event, citation),
            quotes=tuple(map(str, quotes_of(citation, self._texts.decisions))),
            verdict=verdict,
            content=content,
        )
        if paper := paper_at(without_fragment(citation.url)):
            return self._with_paper(receipt, paper, claims)
        receipt = self._with_page(receipt, history, claims)
        return replace(receipt, copy=receipt.copy or self._capture(receipt, history, event, citation))

    def _known(self, event: Event, citation: Citation, claims: tuple[str, ...]) -> Receipt:
        """A document may cite one address in several sentences, and has a receipt for each."""
        stored = self._by_citation.get((event.id, citation.url)) or [Receipt(event.id, citation.url)]
        return next((receipt for receipt in stored if receipt.claim_id == short_hash(*claims)), stored[0])

    def _with_page(self, receipt: Receipt, history: UrlHistory, claims: tuple[str, ...]) -> Receipt:
        first = earliest_baseline(history, receipt.cited_on)
        # Only an earlier copy that we hold, such as a capture found later, takes the place of the one that is named.
        if first and (receipt.read_at is None or (first.at < receipt.read_at and first.snapshot_kept)):
            receipt = replace(receipt, read_at=first.at, origin=first.origin, sha256=first.snapshot)
            receipt = replace(receipt, passages=(), claim_id=None)
        claim_id = short_hash(*claims)
        if (passages := self._passages.get((receipt.sha256, claim_id))) is not None:
            return replace(receipt, passages=passages, claim_id=claim_id)
        kept = [each for each in _with_its_text(receipt, history) if each.snapshot_kept and each.page.kind != "opaque"]
        text = SourceText(without_fragment(receipt.url), kept[0].snapshot) if kept else None
        return self._with_passages(receipt, claims, text)

    def _with_paper(self, receipt: Receipt, paper: Ref, claims: tuple[str, ...]) -> Receipt:
        if receipt.copy and (not claims or receipt.claim_id == short_hash(*claims)):
            return receipt
        version = self._texts.papers.current_on(paper, receipt.cited_on)
        if version is None:
            return receipt
        if receipt.copy is None:
            address = f"{SITE.address}/abs/{ArxivId(paper.id, version.number)}"
            receipt = replace(receipt, read_at=version.taken, origin=Origin.LIVE, sha256=version.snapshot, copy=address)
        record = self._texts.papers.record(version) if claims else None
        text = SourceText(receipt.url, abstract=record.abstract) if record else None
        return self._with_passages(receipt, claims, text)

    def _with_passages(self, receipt: Receipt, claims: tuple[str, ...], text: SourceText | None) -> Receipt:
        """With no text to look in, the receipt keeps those that it has."""
        passages = self._texts.answer(FindPassages(text, claims)) if text and claims else None
        return replace(receipt, passages=passages.best, claim_id=short_hash(*claims)) if passages else receipt

    def _capture(self, receipt: Receipt, history: UrlHistory, event: Event, citation: Citation) -> str | None:
        """An archive's copy of the receipt's text. A capture that says something else is no evidence."""
        same_text = _with_its_text(receipt, history)
        for reading in same_text:
            if reading.origin is Origin.ARCHIVE:
                return capture_at(self._wayback, reading.at, reading.final_url).url
            if capture := history.recall(SAME_CAPTURE.of(reading.text_id)):
                return capture.url
            if is_archive(receipt.url):
                return receipt.url
        # A lost source's copy was chosen for its present baseline, which may be a change that was accepted.
        accepted = accepted_on(event, citation)
        present = baseline(history, accepted)
        capture = history.recall(COPY.of(accepted)) if present is None or present in same_text else None
        return capture.url if capture else None


def _with_its_text(receipt: Receipt, history: UrlHistory) -> list[Reading]:
    """The reading that the receipt names, and then the others that say the same."""
    named = [reading for reading in history.readings if reading.snapshot == receipt.sha256]
    return [*named, *with_the_same_text(history, named[0].snapshot)] if named else []
