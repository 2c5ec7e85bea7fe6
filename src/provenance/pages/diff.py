"""What differs between two texts of a page: sentence by sentence, and within a sentence word by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from provenance.model.report import Words
from provenance.text.sentences import Sentence, Text
from provenance.text.words import UNSPACED

MAX_WORDS = 600  # of one sentence; matching words is quadratic
LOOK_AHEAD = 20  # sentences among which a removed one's replacement is sought
ALIKE = 0.35  # the share of their words that two sentences have in common, for one to be an edit of the other
_TOKEN = re.compile(rf"[{UNSPACED}]\s*|[^\s{UNSPACED}]+\s*")


@dataclass(frozen=True, slots=True)
class Change:
    """A sentence or row that was removed, added, or replaced by another."""

    old: str
    new: str
    is_row: bool


def changes(before: Text, after: Text) -> list[Change]:
    """In the page's order, in linear time. A sentence that only moved is no change."""
    removed = _missing_from(before, after)
    added = _missing_from(after, before)
    places = dict.fromkeys([None, *(sentence.checksum for sentence in (*after.watched, *before.watched))])
    return [change for place in places for change in _paired(removed.get(place, []), added.get(place, []))]


def word_diff(change: Change, *, context: int, longest: int) -> tuple[Words, ...]:
    """With `context` words around each edit, and no run over `longest` words. A row is shown whole."""
    old, new = _tokens(change.old), _tokens(change.new)
    context = longest if change.is_row else context
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    runs = []
    for place, (kind, old_start, old_end, new_start, new_end) in enumerate(steps):
        if kind == "equal":
            head = context if place > 0 else 0
            tail = context if place < len(steps) - 1 else 0
            runs.append(Words("same", _shortened(old[old_start:old_end], head, tail)))
            continue
        if old_end > old_start:
            runs.append(Words("removed", _shortened(old[old_start:old_end], longest, 0)))
        if new_end > new_start:
            runs.append(Words("added", _shortened(new[new_start:new_end], longest, 0)))
    return tuple(runs)


def _missing_from(text: Text, other: Text) -> dict[int | None, list[Sentence]]:
    """The sentences that the other text lacks, grouped by the last sentence before them that it has."""
    groups: dict[int | None, list[Sentence]] = {}
    place = None
    for sentence in text.watched:
        if sentence.checksum in other.everywhere:
            place = sentence.checksum
        else:
            groups.setdefault(place, []).append(sentence)
    return groups


def _paired(removed: Sequence[Sentence], added: Sequence[Sentence]) -> Iterator[Change]:
    words = [set(_tokens(sentence.text)) for sentence in added]
    start = 0
    for sentence in removed:
        own = set(_tokens(sentence.text))
        nearby = range(start, min(start + LOOK_AHEAD, len(added)))
        likeness = {place: len(own & words[place]) / len(own | words[place]) for place in nearby}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or likeness[best] < ALIKE:
            yield Change(sentence.text, "", sentence.is_row)
            continue
        yield from (Change("", each.text, each.is_row) for each in added[start:best])
        yield Change(sentence.text, added[best].text, sentence.is_row)
        start = best + 1
    yield from (Change("", each.text, each.is_row) for each in added[start:])


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text + " ")[:MAX_WORDS]


def _shortened(words: list[str], head: int, tail: int) -> str:
    if len(words) > head + tail + 2:
        words = [*words[:head], "… ", *words[len(words) - tail :]]
    return "".join(words).strip()
