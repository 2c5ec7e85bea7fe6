"""Whether the names that an entry gives are those of a work's authors. Surnames decide, after folding."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from provenance.model.records import Author
from provenance.text.titles import fold, plain
from provenance.text.words import listed

MOST_CITED = 50  # names that are looked for; some papers have thousands
MOST_SHOWN = 12
_ET_AL = re.compile(r"\b(?:et\.? ?al|and others|others|u\. ?a|anonymous|anon|unknown)\b\.?", re.I)
_GROUP = re.compile(
    r"\b(?:the|of|for|collaborat\w+|consorti\w+|team|group|committee|project|network|initiative|investigators"
    r"|contributors|developers|authors|community|organi[sz]ation|association|society|institute?|university|council"
    r"|agency|foundation|cent(?:er|re)|lab(?:s|oratory)?|research|workshop|commission|inc|ltd|llc|gmbh|(?-i:AI))\b",
    re.I,
)
_PARTICLE = re.compile(r"v[ao]n|d[aeiou]s?|de[lnr]|della|l[ae]|los|te[nr]|[ae]l|bin|ibn|zu|st")
_SUFFIX = re.compile(r"(?:Jr|Sr|JR|SR|II|III|IV|\d+)\.?")  # the number tells namesakes apart in DBLP
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+[^\W\d_]?|[A-Z](?:-?[A-Z])?")
_SPELLED_OUT = re.compile(r"(?<=[aou])e|(?<=a)a|(?<=d)j")  # as ü, å and đ are in plain letters


class Agreement(Enum):
    """How two lists of authors stand to each other."""

    AGREE = auto()
    DIFFER = auto()
    UNKNOWN = auto()  # one of them names no person, or they are in different scripts


def compare_authors(cited: Sequence[Author], actual: Sequence[Author]) -> Agreement:
    """They differ when most of the cited people are not the work's. Order and omissions do not count."""
    ours, theirs = _read(cited[:MOST_CITED]), _read(actual)
    # A lone word, such as "OpenAI", is more often a group's name than a person's.
    people = [name for name in theirs if name.given and not name.is_group]
    scripts = {name.script for name in people}
    right = wrong = 0
    for name in ours:
        if any(name.matches(other) for other in theirs):
            right += 1
        elif not name.is_group and name.script in scripts and (len(ours) > 1 or not name.may_be_group):
            wrong += 1
    if right >= max(wrong, 1):
        return Agreement.AGREE
    # Beside a group's name, a record may list only some of its members.
    is_partial = len(people) < len(theirs) and (right > 0 or len(people) < len(ours))
    return Agreement.DIFFER if wrong and not is_partial else Agreement.UNKNOWN


def in_words(authors: Sequence[Author]) -> str:
    return listed([f"{author.given} {author.family}".strip() for author in authors], most=MOST_SHOWN)


@dataclass(frozen=True, slots=True)
class _Folded:
    """One name, ready to be compared."""

    whole: str
    surnames: frozenset[str]  # each part of a double name, and the parts together
    perhaps: frozenset[str]  # surnames, if the other name has them as its own
    given: tuple[str, ...]
    script: str
    is_group: bool
    may_be_group: bool

    def matches(self, other: "_Folded") -> bool:
        if self.is_group or other.is_group:
            return self.whole == other.whole or self.whole in other.surnames or other.whole in self.surnames
        shared = self.surnames & (other.surnames | other.perhaps) or self.perhaps & other.surnames
        return bool(shared) or self._swaps(other) or other._swaps(self)

    def _swaps(self, other: "_Folded") -> bool:
        """As "Wei, W." does "Wang, Wei"."""
        return not self.surnames.isdisjoint((*other.given, "".join(other.given))) and any(
            word in other.surnames or (len(word) == 1 and any(surname.startswith(word) for surname in other.surnames))
            for word in self.given
        )


def _read(authors: Iterable[Author]) -> list[_Folded]:
    return [name for name in map(_folded, authors) if name]


def _folded(author: Author) -> _Folded | None:
    """With no `given` name, `family` is a group's name, or a person's with no surname marked."""
    given, family = _words(author.given), _words(author.family)
    whole = _words(f"{author.given} {author.family}")
    if not family or whole != given + family:  # "et al." or "Jr." was taken for the surname
        given, family = whole[:-1], whole[-1:]
    written = " ".join(whole)
    is_unmarked = not given
    if all(map(_INITIALS.fullmatch, family)) and not all(map(_INITIALS.fullmatch, given)):  # "Smith JA", misread
        given, family = family, given
    elif is_unmarked and len(family) > 1:
        given, family = (family[-1:], family[:-1]) if _INITIALS.fullmatch(family[-1]) else (family[:1], family[1:])
    parts = _parts(word for word in family if not _INITIALS.fullmatch(word)) or _parts(family)
    if not parts:
        return None
    surnames = {"".join(parts), parts[-1], *(part for part in parts if not _PARTICLE.fullmatch(part))}
    surnames |= {"".join(parts[-2:]), *(_SPELLED_OUT.sub("", surname) for surname in surnames if len(surname) > 4)}
    # The word before may begin a double surname, or be the surname, as in "Smith JAB".
    is_in_doubt = len(given) > 1 or re.fullmatch(r"[A-Z]{3}", " ".join(family))
    before = _parts(word for word in given[-1:] if is_in_doubt and not _INITIALS.fullmatch(word))
    perhaps = frozenset({"".join(before + parts), *(part for part in before if not _PARTICLE.fullmatch(part))})
    is_group = bool(_GROUP.search(written)) or (is_unmarked and len(written.split()) > 5)
    script = next((unicodedata.name(letter, "").partition(" ")[0] for letter in written if letter.isalpha()), "")
    return _Folded(fold(written), frozenset(surnames), perhaps, tuple(_parts(given)), script, is_group, is_unmarked)


def _words(text: str) -> list[str]:
    words = _ET_AL.sub(" ", plain(text[:200])).replace(",", " ").split()
    return [word for word in words if not _SUFFIX.fullmatch(word)]


def _parts(words: Iterable[str]) -> list[str]:
    return [folded for word in words for part in re.split(r"[-‐‑–.]", word) if (folded := fold(part))]
