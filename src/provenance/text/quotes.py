"""Quotes: finding one in a text, and reading and writing the text fragments of addresses."""

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote

from provenance.text.passages import LONGEST_PASSAGE, ranked, terms_of
from provenance.text.sentences import fold
from provenance.text.urls import split, without_fragment

DIRECTIVE = ":~:"  # in a fragment, what follows is for the browser and names no element
MOST_PLACES = 20  # at which one quote is watched
NEAR = 65  # of rapidfuzz's 100
_WORDS_AT_EACH_END = 5


@dataclass(frozen=True, slots=True)
class Quote:
    """Words that a person has pinned. With an `end`, it is all from `start` to that."""

    start: str
    end: str = ""
    prefix: str = ""  # what must stand right before it
    suffix: str = ""

    def __str__(self) -> str:
        return f"{self.start} … {self.end}" if self.end else self.start


def places_of(quote: Quote, sentences: Sequence[str]) -> list[range]:
    """For each place where the quote stands, the sentences that hold it. It is matched as text is compared."""
    places = list(dict.fromkeys(islice(_places(quote, sentences), MOST_PLACES)))
    if len(places) < 2:
        return places
    # Spacing makes no difference, but "improved" is no place of "proved" where the word itself stands too.
    letters = r"[\W_]*".join(filter(str.isalnum, fold(quote.start)))
    whole_words = re.compile(rf"(?<![a-z0-9]){letters}(?![a-z0-9])", re.I)
    return [at for at in places if whole_words.search(" ".join(sentences[at.start : at.stop]))] or places


def nearest_wording(words: str, sentences: Sequence[str]) -> str:
    """The sentence that is most like some words which are no longer there, if any is near."""
    from rapidfuzz import fuzz  # only a lost quote needs it

    query, *documents = terms_of([words, *sentences])
    best, wording = float(NEAR), ""
    for place in reversed(ranked(set(query), documents)[:5]):
        sentence = sentences[place]
        aligned = fuzz.partial_ratio_alignment(words.lower(), sentence.lower())
        # A few words align perfectly with any long quote that holds them.
        if aligned and aligned.score >= best and 3 * len(sentence) >= len(words):
            best, start = aligned.score, aligned.dest_start if len(sentence) > LONGEST_PASSAGE else 0
            wording = shortened(sentence[start:])
    return wording


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_PASSAGE else f"{text[:LONGEST_PASSAGE]}…"


def quotes_in_address(url: str) -> Iterator[Quote]:
    """`text=[prefix-,]start[,end][,-suffix]`. Like a browser, we pass over a directive of any other form."""
    for directive in split(url).fragment.partition(DIRECTIVE)[2].split("&"):
        name, _, value = directive.partition("=")
        parts = value.split(",")
        prefix = parts.pop(0)[:-1] if parts[0].endswith("-") else ""
        suffix = parts.pop()[1:] if parts and parts[-1].startswith("-") else ""
        if name == "text" and len(parts) in (1, 2) and all(fold(unquote(part)) for part in parts):
            start, end = (*map(unquote, parts), "")[:2]
            yield Quote(start, end, unquote(prefix), unquote(suffix))


def address_of(passage: str, url: str) -> str:
    """The address at which a browser scrolls to a passage. Only its ends are named, as browsers do."""
    words = passage.split()
    words = words[passage.startswith("…") : len(words) - passage.endswith("…")]  # a cut may be within a word
    parts = [" ".join(words)]
    if len(words) > 2 * _WORDS_AT_EACH_END:
        parts = [" ".join(words[:_WORDS_AT_EACH_END]), " ".join(words[-_WORDS_AT_EACH_END:])]
    if len(cells := passage.split(" | ")) > 1:  # no part may reach across the cells of a row
        parts = [cells[0], cells[-1]]
    encoded = ",".join(percent_encoded(part, safe="").replace("-", "%2D") for part in parts)
    return f"{without_fragment(url)}#{DIRECTIVE}text={encoded}" if encoded else url


def _places(quote: Quote, sentences: Sequence[str]) -> Iterator[range]:
    folded = list(map(fold, sentences))
    text, ends = "".join(folded), list(accumulate(map(len, folded)))
    prefix, start, end, suffix = map(fold, (quote.prefix, quote.start, quote.end, quote.suffix))
    opening = prefix + start + ("" if end else suffix)
    position = 0
    while start and (offset := text.find(opening, position)) >= 0:
        first = offset + len(prefix)
        position = first + len(start)
        if end:
            closing = text.find(end + suffix, position)
            if closing < 0:
                return
            position = closing + len(end)
        yield range(bisect.bisect_right(ends, first), bisect.bisect_left(ends, position) + 1)
        if end:  # as in a browser, a range is the first that fits
            return
