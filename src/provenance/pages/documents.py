"""A response's body to content, whether it is HTML, plain text, JSON or PDF."""

import codecs
import json
import re
import threading
from dataclasses import replace

import webencodings

from provenance.pages.blocks import Block
from provenance.pages.content import Content
from provenance.pages.html import read_html
from provenance.pages.layout import SHORT_SENTENCE
from provenance.text.volatile import strip_volatile
from provenance.text.words import count_words

MAX_PDF_PAGES = 300
_PDFIUM = threading.Lock()  # it crashes if two threads use it, and diffs are made in the caller's thread
_JSON = json.JSONEncoder(ensure_ascii=False).encode
# Publishers stamp each copy with who fetched it and when.
_DOWNLOAD_STAMP = re.compile(r"(?im)^.{0,80}\bdownloaded (?:from|on|by)\b.{0,200}$")
_TAG = re.compile(rb"<(?:html|head|body|title|meta|div|p)\b", re.I)
_MARKUP = re.compile(rb"\s*<(?:!doctype html|html|head|body|title|script|meta|!--)", re.I)
# In the header, which is put first, in a <meta> or in an XML declaration. A script's `charset` is not the page's.
_LABEL = re.compile(
    rb"(?:(?:\A.{0,200}?|<meta[^>]{0,200}?)charset|<\?xml[^>]{0,100}encoding)\s*=\s*[\"']?([\w:.-]+)", re.I
)
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_content(body: bytes, content_type: str) -> Content:
    """The bytes outrank the label, since error pages are often served with the type that was asked for."""
    start, label = body[:1024], content_type.partition(";")[0].strip().lower()
    if b"%PDF-" in start and not _MARKUP.match(start):
        return _read_pdf(body)
    is_markup = _MARKUP.match(start) and label != "text/plain"
    is_binary = b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if is_binary and not is_markup and not ("html" in label and _TAG.search(start)):
        return Content("opaque")
    if is_markup or "html" in label:
        return read_html(_decoded(body, content_type))
    if label.startswith("text/") or label.endswith(("json", "xml")) or not label or not body.strip():
        return read_text(_decoded(body, content_type))
    return Content("opaque")


def _decoded(body: bytes, content_type: str) -> str:
    """By its BOM, as UTF-8 if it is valid, by its label, or else by detection."""
    if body.startswith(_BOMS):
        return str(webencodings.decode(body, "utf-8")[0])
    try:
        return body.decode()  # text in another encoding is almost never valid UTF-8, so this outranks a label
    except UnicodeDecodeError:
        label = _LABEL.search(content_type.encode(errors="replace") + b"\n" + body[:65536])
    encoding = webencodings.lookup(label[1].decode()) if label else None
    if encoding:
        return str(webencodings.decode(body, encoding)[0])

    import charset_normalizer  # slow to import, and seldom needed

    return str(charset_normalizer.from_bytes(body).best() or body.decode("cp1252", "replace"))


def read_text(text: str) -> Content:
    blocks = _paragraphs(text)
    if in_order := _json_in_order(text):
        # It is also kept as it was written, for quotes to be found in.
        as_written = (replace(block, boilerplate=True, prose=False, watched=False) for block in blocks)
        blocks = [*_paragraphs(in_order), *as_written]
    first_line = text.strip()[:300].partition("\n")[0].strip()
    return Content("text", blocks, headings=(first_line,) if first_line else ())


def _read_pdf(body: bytes) -> Content:
    """A damaged, encrypted or scanned PDF is a download like any other."""
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(body) as document:
            title = document.get_metadata_value("Title")
            pages = []
            for number in range(min(len(document), MAX_PDF_PAGES)):
                page = document[number]
                pages.append(page.get_textpage().get_text_bounded())
                page.close()
    except (pypdfium2.PdfiumError, UnicodeError):
        return Content("opaque")
    text = _DOWNLOAD_STAMP.sub("", "\n".join(pages).replace("\r\n", "\n"))
    # Lines and pages break wherever the layout likes, so the text is one run of sentences.
    blocks = _paragraphs(" ".join(text.split()))
    return Content("pdf", blocks, " ".join(title.split())[:300]) if blocks else Content("opaque")


class _Number(str):
    """A number of JSON, as it was spelt."""


def _json_in_order(text: str) -> str:
    """With every object's keys sorted, since their order says nothing. Empty for other text."""
    if not text.lstrip().startswith(("{", "[")):
        return ""
    try:
        return _written(json.loads(text, parse_float=_Number, parse_int=_Number)).encode(errors="replace").decode()
    except (ValueError, RecursionError):
        return ""


def _written(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_JSON(key)}: {_written(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return value if isinstance(value, _Number) else _JSON(value)


def _paragraphs(text: str) -> list[Block]:
    blocks = []
    for paragraph in re.split(r"\n[ \t\r]*\n", text):
        if shown := " ".join(paragraph.split()):
            words = count_words(constant := strip_volatile(shown))
            blocks.append(Block(shown, constant, words, 0.0, "p", prose=words >= SHORT_SENTENCE, watched=words > 0))
    return blocks
