"""Word-level differences between two readings of a page."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from provenance.model.report import Words
from provenance.text import UNSPACED

MAX_WORDS = 2000  # of one passage; matching is quadratic
_TOKEN = re.compile(rf"[{UNSPACED}]\s*|[^\s{UNSPACED}]+\s*")
Sentences = Sequence[tuple[int, str]]


def passages(before: Sentences, after: Sentences, *, context: int, longest: int) -> Iterator[tuple[Words, ...]]:
    """Each changed stretch, with `context` words around an edit and no run over `longest` words."""
    old, new = {key for key, _ in before}, {key for key, _ in after}
    matcher = SequenceMatcher(None, [key for key, _ in before], [key for key, _ in after])
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            # A sentence that only moved is no change.
            removed = " ".join(text for key, text in before[old_start:old_end] if key not in new)
            added = " ".join(text for key, text in after[new_start:new_end] if key not in old)
            if removed or added:
                yield tuple(_words(_tokens(removed), _tokens(added), context, longest))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text + " ")[:MAX_WORDS]


def _words(old: list[str], new: list[str], context: int, longest: int) -> Iterator[Words]:
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) > 400)
    # Between unrelated sentences, the words in common are only clutter.
    steps = matcher.get_opcodes() if matcher.ratio() > 0.5 else [("replace", 0, len(old), 0, len(new))]
    for place, (change, old_start, old_end, new_start, new_end) in enumerate(steps):
        if change == "equal":
            head, tail = context if place else 0, context if place < len(steps) - 1 else 0
            yield Words("same", _shortened(old[old_start:old_end], head, tail))
            continue
        if old_end > old_start:
            yield Words("removed", _shortened(old[old_start:old_end], longest, 0))
        if new_end > new_start:
            yield Words("added", _shortened(new[new_start:new_end], longest, 0))


def _shortened(words: list[str], head: int, tail: int) -> str:
    if len(words) > head + tail + 2:
        words = [*words[:head], "… ", *words[len(words) - tail :]]
    return "".join(words).strip()
