"""Answering a question about a source's text."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from provenance.model.excerpts import AboutText, FindFigures, FindPassages, FindQuote, Located, Passages
from provenance.model.web import Response
from provenance.pages.blocks import HEADINGS, Block
from provenance.pages.content import Content
from provenance.pages.documents import read_content, read_text
from provenance.text.passages import best_passages, figure_passages
from provenance.text.quotes import Quote, nearest_wording, places_of, shortened
from provenance.text.sentences import fold, whole_sentences, without_footnote
from provenance.text.volatile import BESIDE_A_COUNTER, BESIDE_A_DATE, strip_volatile
from provenance.text.words import checksum, count_words

A = TypeVar("A")
_parsed = lru_cache(maxsize=2)(read_content)  # one text is often asked several things in a row


class _Sentence(NamedTuple):
    shown: str
    compared: str  # without what changes by itself
    is_own: bool  # the page's, and not the site's


def excerpt(question: AboutText[A], response: Response | None) -> A | None:
    """With no response, the text is the question's abstract. None if there is no text."""
    if response:
        content = _parsed(response.body, response.headers.get("content-type", ""))
    else:
        content = read_text(question.text.abstract)
    return cast(A, _answer(question, content)) if content.blocks else None


def _answer(question: AboutText[Any], content: Content) -> object:
    match question:
        case FindFigures():
            return figure_passages(question.claim, _all_sentences(content))
        case FindPassages():
            return _passages(content, question.claims)
        case FindQuote():
            return _located(question.quote, content)
        case _:
            return {name: checksum(fold(heading)) for name, heading in content.sections.items()}


def _all_sentences(content: Content) -> list[str]:
    """A figure or a quote may stand anywhere on a page, watched or not."""
    return [sentence for block in content.blocks for sentence in whole_sentences(block.shown)]


def _passages(content: Content, claims: tuple[str, ...]) -> Passages:
    own = [block for block in content.blocks if block.is_own]
    sentences = (sentence for block in own if block.tag not in HEADINGS for sentence in whole_sentences(block.shown))
    return Passages(*best_passages(claims, sentences, [block.shown for block in own if block.tag in HEADINGS]))


def _located(quote: Quote, content: Content) -> Located:
    sentences = [sentence for block in content.blocks for sentence in _sentences(block)]
    shown, compared = [sentence.shown for sentence in sentences], [sentence.compared for sentence in sentences]
    places = places_of(quote, shown) or _without_clocks(quote, compared)
    if not places:
        return Located((), nearest_wording(str(quote), shown))
    own = [place for place in places if any(sentences[number].is_own for number in place)] or places

    def checksums(some: list[range]) -> tuple[int, ...]:
        return tuple(checksum(fold(" ".join(map(without_footnote, compared[at.start : at.stop])))) for at in some)

    wording = shortened(" ".join(shown[own[0].start : own[0].stop]))
    return Located(checksums(own), wording, checksums([place for place in places if place not in own]))


def _sentences(block: Block) -> list[_Sentence]:
    """Whether a number is a counter depends on its whole block, as it does when texts are compared."""
    shown = whole_sentences(block.shown)
    compared = shown if block.text == block.shown else whole_sentences(block.text)
    if len(compared) != len(shown):  # a clock was a sentence, or held a full stop
        compared = [strip_volatile(each, is_data=block.words >= BESIDE_A_COUNTER) for each in shown]
    return [_Sentence(*pair, block.is_own) for pair in zip(shown, compared, strict=True)]


def _without_clocks(quote: Quote, compared: list[str]) -> list[range]:
    """A quote is still there when its "2 days ago" has ticked, unless that is about all that it says."""
    rest = strip_volatile(quote.start, is_data=True)
    has_more = rest != quote.start and count_words(rest) >= BESIDE_A_DATE
    return places_of(replace(quote, start=rest), compared) if has_more else []
