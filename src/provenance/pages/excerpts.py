"""Answering a question about a source's text."""

from functools import lru_cache
from typing import Any, TypeVar, cast

from provenance.model.excerpts import AboutText, FindFigures, FindPassages, FindQuote, Located, Passages
from provenance.model.web import Response
from provenance.pages.blocks import HEADINGS
from provenance.pages.content import Content
from provenance.pages.documents import read_text
from provenance.pages.extract import read_content
from provenance.pages.volatile import strip_volatile
from provenance.text.passages import best_passages, figure_passages
from provenance.text.quotes import Quote, nearest_wording, places_of, shortened
from provenance.text.sentences import fold, whole_sentences
from provenance.text.words import checksum

A = TypeVar("A")
_parsed = lru_cache(maxsize=2)(read_content)  # one text is often asked several things in a row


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
            return _located(question.quote, _all_sentences(content))
        case _:
            return {name: checksum(fold(heading)) for name, heading in content.sections.items()}


def _all_sentences(content: Content) -> list[str]:
    """A figure or a quote may stand anywhere on a page, watched or not."""
    return [sentence for block in content.blocks for sentence in whole_sentences(block.shown)]


def _passages(content: Content, claims: tuple[str, ...]) -> Passages:
    own = [block for block in content.blocks if block.watched or not block.boilerplate]
    sentences = (each for block in own if block.tag not in HEADINGS for each in whole_sentences(block.shown))
    return Passages(*best_passages(claims, sentences, [block.shown for block in own if block.tag in HEADINGS]))


def _located(quote: Quote, sentences: list[str]) -> Located:
    holding = [" ".join(sentences[place.start : place.stop]) for place in places_of(quote, sentences)]
    if not holding:
        return Located((), nearest_wording(str(quote), sentences))
    return Located(tuple(checksum(fold(strip_volatile(each))) for each in holding), shortened(holding[0]))
