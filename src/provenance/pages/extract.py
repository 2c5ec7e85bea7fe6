"""A reply to the `Page` that is judged and stored, or to the sentences that a diff shows."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urljoin

from provenance.model.web import Page, Response, Sign
from provenance.pages.blocks import HEADINGS, Block
from provenance.pages.charset import decode
from provenance.pages.content import LONG_NOTICE, Content
from provenance.pages.documents import read_pdf, read_text
from provenance.pages.forwarding import refresh_target, stub_target
from provenance.pages.html import read_html
from provenance.pages.phrases import ABSTRACT, EDITORIAL_NOTICE, NOTICE_HINTS
from provenance.pages.signs import read_signs
from provenance.text.numbers import spellings
from provenance.text.places import place_of
from provenance.text.sentences import Sentence, Text, fold, split_sentences
from provenance.text.urls import as_doi
from provenance.text.words import WORD, checksum, pack, plain_line

MOST_LINKS = 300
_ABSTRACT_TAGS = ("citation_abstract", "dc.description", "dcterms.abstract")
_TAG = re.compile(rb"<(?:html|head|body|title|meta|div|p)\b", re.I)
_MARKUP = re.compile(rb"\s*<(?:!doctype html|html|head|body|title|script|meta|!--)", re.I)


def read_content(body: bytes, content_type: str) -> Content:
    """The bytes outrank the label, since error pages are often served with the type that was asked for."""
    start, label = body[:1024], content_type.partition(";")[0].strip().lower()
    if b"%PDF-" in start and not _MARKUP.match(start):
        return read_pdf(body)
    is_markup = _MARKUP.match(start) and label != "text/plain"
    is_binary = b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if is_binary and not is_markup and not ("html" in label and _TAG.search(start)):
        return Content("opaque")
    if is_markup or "html" in label:
        return read_html(decode(body, content_type))
    if label.startswith("text/") or label.endswith(("json", "xml")) or not label or not body.strip():
        return read_text(decode(body, content_type))
    return Content("opaque")


def read_page(response: Response) -> Page:
    content = read_content(response.body, response.headers.get("content-type", ""))
    if content.kind == "opaque":
        return Page("opaque")
    prose: list[int] = []
    other: list[int] = []
    for block in content.blocks:
        (prose if block.watched else other).extend(_checksums(block))
    own = [block for block in content.blocks if block.watched or not block.boilerplate]
    signs = read_signs(content, response)
    said = (
        " ".join([content.title, *(block.text for block in own)])[:50_000] if content.prose_words < LONG_NOTICE else ""
    )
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
        figures=tuple(sorted(spellings(" ; ".join(block.text for block in own)))),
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
        forwards_to=None
        if {Sign.WALL, Sign.PARKED, Sign.SAYS_MISSING, Sign.HEADED_MISSING}.intersection(signs)
        else stub_target(content, response),
    )


def read_text_of(response: Response) -> Text:
    """The sentences themselves, which only snapshots hold."""
    content = read_content(response.body, response.headers.get("content-type", ""))
    watched = []
    elsewhere: set[int] = set()
    for block in content.blocks:
        if not block.watched:
            elsewhere.update(_checksums(block))
            continue
        compared, shown = _units(block, block.text), _units(block, block.shown)
        if len(shown) != len(compared):
            shown = compared  # a date held a full stop
        pairs = zip(map(fold, compared), shown, strict=True)
        watched += [Sentence(checksum(folded), text.strip(), block.is_row) for folded, text in pairs if folded]
    return Text(tuple(watched), frozenset(elsewhere.union(sentence.checksum for sentence in watched)))


def _abstract(content: Content) -> tuple[int, ...]:
    """A paper's abstract: the prose after that word, or else what its metadata gives, or else its first paragraph."""
    blocks = content.blocks
    label = next((n for n, block in enumerate(blocks) if block.words < 3 and ABSTRACT.fullmatch(block.text)), None)
    if label is None and not (content.meta.get("citation_doi") or content.meta.get("citation_title")):
        return ()
    declared = next(filter(None, map(content.meta.get, _ABSTRACT_TAGS)), "") if label is None else ""
    paragraphs = (block.text for block in blocks[label or 0 :] if block.prose and block.tag not in HEADINGS)
    return tuple(
        checksum(folded) for each in split_sentences(declared or next(paragraphs, "")) if (folded := fold(each))
    )[:20]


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


def _checksums(block: Block) -> Iterator[int]:
    return (checksum(folded) for unit in _units(block, block.text) if (folded := fold(unit)))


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
