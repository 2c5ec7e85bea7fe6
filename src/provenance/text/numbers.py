"""The one reader of numbers: the figures in a claim, and whether a text bears them out in any spelling."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from provenance.text.words import THOUSANDS, has_digit

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"half": 50, "dozen": 12}
_SCALES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "万": 1e4, "m": 1e6, "million": 1e6, "亿": 1e8}
_SCALES |= {"b": 1e9, "billion": 1e9, "trillion": 1e12}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(?:(?P<digits>[0-9]{{1,30}}(?:{THOUSANDS.pattern}[0-9]{{3}}){{0,9}}(?:\.[0-9]{{1,30}})?)"
    rf"|\b(?P<words>(?:{_WORD})(?:-(?:{_WORD}))?)\b)"
    r"(?:\$?[ -]?(?P<scale>(?:hundred|thousand|[mb]illion|trillion|[kmb])\b|[万亿]))?"
    r"(?P<percent> ?\\?%| per ?cent)?",
    re.I | re.A,
)
# Where a number can begin. Finding these first is several times as fast as trying `_NUMBER` at every character.
_DIGITS_TO_ZEROS = bytes.maketrans(b"0123456789", b"0" * 10)
_ZERO = re.compile(b"0")
_ONLY_LETTERS = bytes(code if chr(code).isalpha() and code < 128 else 32 for code in range(256)).lower()
_WORD_BYTES = frozenset(word.encode() for word in _WORDS)
_SPACED = re.compile(r" (?=\d{3}\b)(?<=\d )")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\b"
_IN_A_NAME = re.compile(r"(?:[A-Za-z@#^_]|[A-Za-z][\w.]*-|\d[.:]|\d{4}[-/](?:\d\d[-/])?|[A-Za-z]\()\Z")
# "Lean 4" is a name. "All 30" and "Solved 25" only begin a sentence.
_OPENERS = r"(?:A[lt]l?|About|After|Around|By|For|In|Nearly|Of|On|Only|Over|Some|The|These|With|[A-Z][a-z]+ed) "
_AFTER_A_NAME = re.compile(rf"\b(?!{_OPENERS})[A-Z][\w-]* \Z")
_GLUED_TO_A_NAME = re.compile(r"[A-Za-z]-?\Z")
_REST_OF_A_DATE = re.compile(rf"[.:]\d| {_MONTH}| ?[年月日]")
_BEFORE_A_NAME = re.compile(rf"[A-Za-z]|{_REST_OF_A_DATE.pattern}")
# "2000 problems" counts something, and "in 2024 students" or "the 2024 problems" says when.
_COUNTED_THINGS = re.compile(r" [a-z]+s\b")
_WHEN = re.compile(r"(?:\b(?:in|since|the|by|from|until)|\b[A-Z]\w*) \Z")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_ROUGHLY = re.compile(r"(?:about|around|roughly|approximately|nearly|almost|some|over|than|least|[~≈]) ?\Z", re.I)


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number as written, and how far another may lie from it and still be the same."""

    text: str
    start: int
    value: float
    slack: float
    is_percentage: bool

    def is_borne_out_by(self, other: "Quantity") -> bool:
        if _YEAR.fullmatch(other.text):  # 2048 bears out 2,048, but 2023 is not "about 2,000"
            return other.value == self.value
        values = (other.value, other.value * 100) if self.is_percentage and other.value < 1 else (other.value,)
        # 8.8K bears out 8,792, but 66 does not bear out 65.7.
        slack = max(self.slack, other.slack if other.slack > 1 else 0)
        return any(abs(value - self.value) < slack for value in values)


@lru_cache(maxsize=4096)
def claimed(claim: str) -> tuple[Quantity, ...]:
    """Names and dates are left out, and so is "one", which is usually a pronoun."""
    return tuple(_quantity(match, is_claim=True) for match in _numbers(claim) if _is_a_quantity(match))


def stated(text: str) -> Iterator[tuple[str, Quantity]]:
    """Every number of a source, with the text that it was read in. "6 336" is both one number and two."""
    for spelling in dict.fromkeys((text, _SPACED.sub("\u202f", text))):
        yield from ((spelling, _quantity(match, is_claim=False)) for match in _numbers(spelling))


def spellings(text: str) -> frozenset[str]:
    """A text's numbers as they are written, to be kept without the text. The 4 of GPT-4 is not one of them."""
    parts = filter(has_digit, text.split(" ; "))  # a page's blocks, of which few need to be read in two ways
    respelt = [joined for part in parts if (joined := _SPACED.sub("\u202f", part)) != part]
    matches = _numbers(" ; ".join([text, *respelt]))
    return frozenset(match[0].lower() for match in matches if not _is_glued_to_a_name(match))


def lost(claims: Iterable[str], before: Collection[str], after: Collection[str]) -> list[str]:
    """The claims' figures that the earlier `spellings` bear out, and the later ones do not.

    A figure may be rounded anew, but a round number that was always on the page does not stand in for it.
    """
    figures = {figure.value: figure for claim in reversed(list(claims)) for figure in _watched(claim)}
    if not figures or set(before) == set(after):
        return []
    old, new, added = map(_read, (before, after, set(after).difference(before)))
    gone = []
    for value, figure in sorted(figures.items()):
        bearers = list(filter(figure.is_borne_out_by, old))
        if not bearers:
            continue
        nearest = min(bearers, key=lambda number: abs(number.value - value)).value
        if all(number.value != nearest for number in new) and not any(map(figure.is_borne_out_by, added)):
            gone.append(figure.text)
    return gone


@lru_cache(maxsize=4096)
def _watched(claim: str) -> tuple[Quantity, ...]:
    """More than `claimed`, such as the 10 of "10x": it counts only if a source had it, so a doubt costs nothing."""

    def may_be_a_figure(match: re.Match[str]) -> bool:
        after = claim[match.end() : match.end() + 40]
        if match["words"] or _IN_A_NAME.search(_before(match)) or _REST_OF_A_DATE.match(after):
            return False
        return not _YEAR.fullmatch(match[0]) or bool(_COUNTED_THINGS.match(after) and not _WHEN.search(_before(match)))

    matches = (match for match in _numbers(claim) if _is_a_quantity(match) or may_be_a_figure(match))
    return tuple(_quantity(match, is_claim=True) for match in matches)


def _read(numbers: Iterable[str]) -> list[Quantity]:
    return [quantity for _, quantity in stated(" ; ".join(numbers))]


def _numbers(text: str) -> Iterator[re.Match[str]]:
    raw = text.encode("ascii", "replace")
    letters = b" %s " % raw.translate(_ONLY_LETTERS)
    words = _WORD_BYTES.intersection(letters.split())
    starts = [place.start() for word in words for place in re.finditer(b" %s(?= )" % word, letters)]
    end = 0
    for start in sorted([*starts, *map(re.Match.start, _ZERO.finditer(raw.translate(_DIGITS_TO_ZEROS)))]):
        if start >= end and (match := _NUMBER.match(text, start)):
            end = match.end()
            yield match


def _is_glued_to_a_name(match: re.Match[str]) -> bool:
    """The size in "Llama-7B" is a figure all the same."""
    is_bare = match["digits"] and not (match["scale"] or match["percent"])
    return bool(is_bare and _GLUED_TO_A_NAME.search(match.string, max(0, match.start() - 2), match.start()))


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 40) : match.start()]


def _is_a_quantity(match: re.Match[str]) -> bool:
    before, is_bare = _before(match), not (match["scale"] or match["percent"])
    if match["words"]:
        is_name = match["words"][0].isupper() and bool(before)
        return not is_bare or not (is_name or match["words"].lower() in ("zero", "one", "dozen"))
    if _IN_A_NAME.search(before):
        return False
    if not is_bare or "," in match[0]:
        return True
    return not (
        _YEAR.fullmatch(match[0]) or _AFTER_A_NAME.search(before) or _BEFORE_A_NAME.match(match.string, match.end())
    )


def _quantity(match: re.Match[str], *, is_claim: bool) -> Quantity:
    words = (match["words"] or "").lower()
    digits = str(sum(_WORDS[word] for word in words.split("-"))) if words else THOUSANDS.sub("", match["digits"])
    scale = _SCALES.get((match["scale"] or "").lower(), 1)
    whole, _, decimals = digits.partition(".")
    hedge = _ROUGHLY.search(_before(match)) if is_claim else None
    unit = scale / 10 ** len(decimals)
    if is_claim and not decimals and (hedge or len(whole) > 3):
        unit *= 10 ** (len(whole) - len(whole.rstrip("0") or "0"))
    # "More than 40" is fair for 47, and "nearly 50" too.
    slack = unit if hedge else unit * 0.5001
    return Quantity(match[0], match.start(), float(digits) * scale, slack, bool(match["percent"]) or words == "half")
