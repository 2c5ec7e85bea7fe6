"""Text as sentences that compare equal unless a reader would call them different."""

import re
import unicodedata
from dataclasses import dataclass

from provenance.text.words import THOUSANDS

_SENTENCE_ENDS = (". ", "! ", "? ", '." ', ".) ")
_WIDE_SENTENCE_ENDS = (".” ", ".’ ", "。", "！", "？")
# What ends in a full stop and does not end a sentence: an initial, "U.S.", a list's number, or a common abbreviation.
_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\.[a-zA-Z]|^\d{1,2}|\b(?:al|cf|[DM]rs?|Eqs?|Figs?|Ms|No|Prof|Sec|St|vs))\. $")
# What begins a sentence even after one of those, as in "Appendix B. The".
_OPENER = re.compile(r"(?:After|As|At|But|For|Here|However|If|In|It|Last|On|Our|The[ny]?|There|These|This|We|When),? ")
_LOWER_CASE_NAME = re.compile(r"[a-z]+[A-Z\d]")  # arXiv, miniF2F, o1
_FOOTNOTE = r"(?:(?<=[.!?])(?:\[\d{1,3}\])+|(?<=[a-z]{4}\.)\d{1,3})"
_FOOTNOTE_BETWEEN = re.compile(rf"({_FOOTNOTE} )(?=[A-Z])")
_FOOTNOTE_AT_THE_END = re.compile(rf"{_FOOTNOTE}$")
# Signs that change a statement stay: decimal points, ratios, minus signs, comparisons, percentages and ticks.
_PUNCTUATION = re.compile(r"[.:;-](?:(?!\d)|(?<=[.:;])(?<!\d.)|(?<=\w-))")
_NOT_MEANING = re.compile(r"[^\w%<>=≤≥+−.:;✓✔✗✘-]+|_")
_NOT_MEANING_IN_WORDS = bytes(code for code in range(128) if _NOT_MEANING.match(chr(code))) + b".:;-"


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence or a table's row as it is shown, with the checksum that it is compared by."""

    checksum: int
    text: str
    is_row: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    """A page's watched sentences in their order, and the checksums of all that it says anywhere."""

    watched: tuple[Sentence, ...]
    everywhere: frozenset[int]


def split_sentences(text: str) -> list[str]:
    """The text must be on one line."""
    for end in _SENTENCE_ENDS if text.isascii() else _SENTENCE_ENDS + _WIDE_SENTENCE_ENDS:
        if end[0] in text and end[1:2] in text:  # one character is found several times as fast as two
            text = text.replace(end, end + "\n")
    return text.split("\n")


def whole_sentences(text: str) -> list[str]:
    """Sentences as a reader would quote them. Checksums rest on `split_sentences`, which also cuts at "et al."."""
    sentences: list[list[str]] = []
    for piece in split_sentences(_FOOTNOTE_BETWEEN.sub("\\1\n", text)):
        if sentences and _goes_on(sentences[-1][-1], piece):
            sentences[-1].append(piece)
        else:
            sentences.append([piece])
    return [sentence for pieces in sentences if (sentence := "".join(pieces).strip())]


def without_footnote(sentence: str) -> str:
    """Its number changes whenever another is added above."""
    return _FOOTNOTE_AT_THE_END.sub("", sentence)


def _goes_on(before: str, piece: str) -> bool:
    if _ABBREVIATION.search(before[-8:]):
        return before.rstrip(". ").isdigit() or not _OPENER.match(piece)
    return piece[:1].islower() and not _LOWER_CASE_NAME.match(piece)


def fold(sentence: str) -> str:
    """Case, spacing, punctuation and thousands separators make no difference."""
    if sentence.isascii() and (letters := sentence.encode().translate(None, _NOT_MEANING_IN_WORDS)).isalpha():
        return letters.decode().lower()  # most are only words, and this is several times as fast
    plain = _PUNCTUATION.sub("", unicodedata.normalize("NFKC", THOUSANDS.sub("", sentence)).casefold())
    return _NOT_MEANING.sub("", plain.replace(" ", "")).replace("−", "-")
