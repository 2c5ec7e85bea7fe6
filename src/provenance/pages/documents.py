"""Plain text, JSON and PDF to content."""

import json
import re
import threading
from dataclasses import replace

from provenance.pages.blocks import Block
from provenance.pages.content import Content
from provenance.pages.layout import SHORT_SENTENCE
from provenance.text.volatile import strip_volatile
from provenance.text.words import count_words

MAX_PDF_PAGES = 300
_PDFIUM = threading.Lock()  # it crashes if two threads use it, and diffs are made in the caller's thread
_JSON = json.JSONEncoder(ensure_ascii=False).encode
# Publishers stamp each copy with who fetched it and when.
_DOWNLOAD_STAMP = re.compile(r"(?im)^.{0,80}\bdownloaded (?:from|on|by)\b.{0,200}$")


def read_text(text: str) -> Content:
    blocks = _paragraphs(text)
    if in_order := _json_in_order(text):
        # It is also kept as it was written, for quotes to be found in.
        as_written = (replace(block, boilerplate=True, prose=False, watched=False) for block in blocks)
        blocks = [*_paragraphs(in_order), *as_written]
    first_line = text.strip()[:300].partition("\n")[0].strip()
    return Content("text", blocks, headings=(first_line,) if first_line else ())


def read_pdf(body: bytes) -> Content:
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
