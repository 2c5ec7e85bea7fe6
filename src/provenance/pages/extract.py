"""A reply to the `Page` that is judged and stored, or to the sentences that a diff shows."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import urljoin

from provenance.model.web import Page, Response, Sign
from provenance.pages.blocks import Block
from provenance.pages.content import LONG_NOTICE, Content
from provenance.pages.documents import read_content
from provenance.pages.forwarding import refresh_target, stub_target
from provenance.pages.layout import abstract_label
from provenance.pages.phrases import EDITORIAL_NOTICE, NOTICE_HINTS
from provenance.pages.signs import read_signs
from provenance.text.numbers import spellings
from provenance.text.places import place_of
from provenance.text.sentences import Sentence, Text, fold, split_sentences
from provenance.text.urls import as_doi
from provenance.text.words import WORD, checksum, pack, plain_line

MOST_LINKS = 300
_NOT_A_STUB = frozenset({Sign.WALL, Sign.PARKED, Sign.SAYS_MISSING, Sign.HEADED_MISSING})
_ABSTRACT_TAGS = ("citation_abstract", "dc.description", "dcterms.abstract")


def read_page(response: Response) -> Page:
    content = read_content(response.body, response.headers.get("content-type", ""))
    if content.kind == "opaque":
        return Page("opaque")
    prose: list[int] = []
    other: list[int] = []
    for block in content.blocks:
        (prose if block.watched else other).extend(_checksums(_units(block, block.text)))
    own = [block.text for block in content.blocks if block.is_own]
    signs = read_signs(content, response)
    is_short = content.prose_words < LONG_NOTICE
    said = " ".join([content.title, *own])[:50_000] if is_short else ""
    return Page(
        kind=content.kind,
        title=plain_line(content.title),
        headings=tuple(map(plain_line, content.headings)) if content.kind == "html" else (),  # a first line is text
        citation_title=plain_line(content.meta.get("citation_title", ""))[:500],
        citation_doi=as_doi(plain_line(content.meta.get("citation_doi", "")))[:300],
        prose_words=content.prose_words,
        own_words=content.own_words,
        language=content.language or response.headers.get("content-language", "").lower()[:2],
        translations=_translations(content, response),
        alternates=tuple(f"{code} {_absolute(href, response)}" for code, href in content.translations if code != "x"),
        figures=tuple(sorted(spellings(" ; ".join(own)))),
        signs=signs,
        prose=pack(prose),
        other_text=pack(other),
        abstract=_abstract(content),
        notices=_notices(content),
        anchors=tuple(sorted(set(map(checksum, content.anchors)))),
        links=tuple(dict.fromkeys(islice(_links(content), MOST_LINKS))),
        vocabulary=pack(checksum(word) for word in WORD.findall(said.casefold()) if not word.isdigit()),
        canonical=_absolute(content.canonical, response),
        refresh=refresh_target(content, response),
        forwards_to=stub_target(content, response) if _NOT_A_STUB.isdisjoint(signs) else None,
    )


def read_text_of(response: Response) -> Text:
    """The sentences themselves, which only snapshots hold."""
    content = read_content(response.body, response.headers.get("content-type", ""))
    watched = []
    elsewhere: set[int] = set()
    for block in content.blocks:
        if not block.watched:
            elsewhere.update(_checksums(_units(block, block.text)))
            continue
        compared, shown = _units(block, block.text), _units(block, block.shown)
        if len(shown) != len(compared):
            shown = compared  # a date held a full stop
        pairs = zip(map(fold, compared), shown, strict=True)
        watched += [Sentence(checksum(folded), text.strip(), block.is_row) for folded, text in pairs if folded]
    return Text(tuple(watched), frozenset(elsewhere.union(sentence.checksum for sentence in watched)))


def _abstract(content: Content) -> tuple[int, ...]:
    """A paper's abstract: the prose after that word, or else what its metadata gives, or else its first paragraph."""
    label = abstract_label(content.blocks)
    if label is None and not content.is_of_a_paper:
        return ()
    declared = next(filter(None, map(content.meta.get, _ABSTRACT_TAGS)), "") if label is None else ""
    paragraphs = (block.text for block in content.blocks[label or 0 :] if block.is_paragraph)
    return tuple(_checksums(split_sentences(declared or next(paragraphs, "")))[:20])


def _notices(content: Content) -> tuple[int, ...]:
    blocks = (block for block in content.blocks if block.watched and _hints_at_a_notice(block.text))
    sentences = filter(_hints_at_a_notice, (unit for block in blocks for unit in _units(block, block.text)))
    return tuple(checksum(fold(sentence)) for sentence in sentences if EDITORIAL_NOTICE.search(sentence))[:100]


def _links(content: Content) -> Iterator[str]:
    """A link is known by its words and its block's, so that one "here" is not taken for another."""
    for block in content.blocks:
        if block.watched and block.links:
            around = checksum(fold(block.text))
            for link in block.links[:MOST_LINKS]:
                if (place := place_of(link.attrs.get("href") or "")) is not None and (words := fold(link.text()[:200])):
                    yield f"{around ^ checksum(words):x} {place}"


def _hints_at_a_notice(text: str) -> bool:
    return any(map(text.lower().__contains__, NOTICE_HINTS))


def _units(block: Block, text: str) -> list[str]:
    """What is compared: a row whole, and anything else by the sentence, so that split paragraphs are no change."""
    return [text] if block.is_row else split_sentences(text)


def _checksums(units: list[str]) -> list[int]:
    return [checksum(folded) for folded in map(fold, units) if folded]


def _translations(content: Content, response: Response) -> tuple[int, ...]:
    """Its entries for its own language and for `x-default` say nothing of any other."""
    addresses = {
        _absolute(href, response) for code, href in content.translations if code not in ("x", content.language)
    }
    if "accept-language" in response.headers.get("vary", "").lower():
        addresses.add(response.url)
    return tuple(sorted(map(checksum, addresses)))


def _absolute(href: str, response: Response) -> str:
    try:
        return urljoin(response.url, plain_line(href))[:2000] if href else ""
    except ValueError:
        return ""
