"""A reply to the `Page` that is judged and stored, or to the sentences that a diff shows."""

import re
from collections.abc import Iterator

from provenance.model.web import Page, Response
from provenance.pages.charset import decode
from provenance.pages.content import Content
from provenance.pages.documents import read_pdf, read_text
from provenance.pages.html import read_html, refresh_target
from provenance.pages.sentences import fold, split_sentences, strip_volatile
from provenance.pages.signs import LONG_NOTICE, NOTICE, read_signs
from provenance.text import WORD, checksum, figures, has_digit, pack
from provenance.urls import as_doi, without_fragment

PROMPT_REFRESH = 10  # seconds; after a longer wait, a page with prose was meant to be read
_MARKUP = re.compile(rb"\s*<(?:!doctype html|html|head|body|title|script|meta|!--)", re.I)


def read_content(body: bytes, content_type: str) -> Content:
    """The bytes outrank the label, since error pages are often served with the type that was asked for."""
    start, label = body[:1024], content_type.partition(";")[0].strip().lower()
    if b"%PDF-" in start and not _MARKUP.match(start):
        return read_pdf(body)
    if b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff")) and "utf-16" not in content_type.lower():
        return Content("opaque")
    if "html" in label or (_MARKUP.match(start) and label != "text/plain"):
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
        if block.words >= 3:
            (prose if block.prose else other).extend(_checksums(block.text))
    own = [block for block in content.blocks if not block.boilerplate]
    words = content.prose_words
    said = " ".join([content.title, *(block.text for block in own)])[:50_000] if words < LONG_NOTICE else ""
    return Page(
        kind=content.kind,
        title=content.title,
        headings=content.headings if content.kind == "html" else (),  # a first line is text, and is not stored
        citation_title=content.meta.get("citation_title", "")[:500],
        citation_doi=as_doi(content.meta.get("citation_doi", ""))[:300],
        prose_words=words,
        figures=tuple(sorted(figures(" ; ".join(block.text for block in own if has_digit(block.text))))),
        signs=read_signs(content, response),
        prose=pack(prose),
        other_text=pack(other),
        vocabulary=pack(checksum(word) for word in WORD.findall(said.casefold()) if not word.isdigit()),
        refresh=_refresh(content, response, words),
    )


def prose_sentences(body: bytes, content_type: str) -> list[tuple[int, str]]:
    """Each sentence of the prose as it is shown, after the checksum that it is compared by."""
    sentences = []
    for block in read_content(body, content_type).blocks:
        if block.prose:
            compared, shown = split_sentences(block.text), split_sentences(block.shown)
            if [fold(strip_volatile(sentence)) for sentence in shown] != [fold(sentence) for sentence in compared]:
                shown = compared  # a date held a full stop
            sentences += [(checksum(fold(a)), b.strip()) for a, b in zip(compared, shown, strict=True) if fold(a)]
    return sentences


def _checksums(text: str) -> Iterator[int]:
    return (checksum(folded) for sentence in split_sentences(text) if (folded := fold(sentence)))


def _refresh(content: Content, response: Response, words: int) -> str:
    instruction = content.meta.get("refresh") or response.headers.get("refresh")
    if not instruction or not (found := refresh_target(instruction, response.url)):
        return ""
    delay, target = found
    if without_fragment(target) == response.url or (delay > PROMPT_REFRESH and words >= NOTICE):
        return ""
    return target
