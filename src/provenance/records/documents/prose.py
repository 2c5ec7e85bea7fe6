"""A document's text without its markup, in which the sentence round a link is found."""

import bisect
import io
import re
from functools import cached_property

from provenance.text.sentences import split_sentences

REACH = 500  # characters of a sentence that are kept on each side of a link
# An address, or keys that stand for addresses, as in [@doi:…].
_ADDRESS = re.compile(
    r"""(?=[hw\[])(?:(?:https?://|\bwww\.)[^\s<>，。；！？（）]*[^\s<>，。；！？（）.,;:!?)"']|\[@\w+:[^\[\]\n]*\])"""
)
_LETTER = re.compile(r"[^\W\d_]")
_LEFT_BY_AN_ADDRESS = re.compile(r" ?(?:\( ?\)|< ?>)| (?=[.,;](?: |$))")


class Prose:
    """It is given in pieces, in the file's order."""

    def __init__(self) -> None:
        self._text = io.StringIO()
        self._in_file = [0]  # where each piece begins
        self._in_text = [0]

    def add(self, offset: int, text: str) -> None:
        self._in_file.append(offset)
        self._in_text.append(self._text.tell())
        self._text.write(text.replace("\n", " ").replace("\r", " "))

    def end_block(self, offset: int) -> None:
        self._in_file.append(offset)
        self._text.write("\n")
        self._in_text.append(self._text.tell())

    def sentence_at(self, offset: int) -> str:
        """For a place in the file, once all of the pieces are given."""
        text, starts = self._sentences
        piece = bisect.bisect(self._in_file, offset) - 1
        piece_end = self._in_text[piece + 1] if piece + 1 < len(self._in_text) else len(text)
        place = min(self._in_text[piece] + offset - self._in_file[piece], piece_end)
        number = bisect.bisect(starts, place, hi=len(starts) - 1)
        sentence = text[max(starts[number - 1], place - REACH) : min(starts[number], place + REACH)]
        return _LEFT_BY_AN_ADDRESS.sub("", " ".join(sentence.split()))

    def between(self, start: int, end: int) -> str:
        """The text of the pieces that begin in that part of the file, up to a limit."""
        text, _ = self._sentences
        pieces = (bisect.bisect_left(self._in_file, offset) for offset in (start, end))
        first, last = (self._in_text[piece] if piece < len(self._in_text) else len(text) for piece in pieces)
        return " ".join(text[first : min(last, first + 2 * REACH)].split())

    @cached_property
    def _sentences(self) -> tuple[str, list[int]]:
        """The text with spaces for its addresses, and where each sentence begins, followed by where the last ends."""
        text = _ADDRESS.sub(lambda match: " " * len(match[0]), self._text.getvalue())
        starts, place = [], 0
        for block in text.split("\n"):
            for number, sentence in enumerate(split_sentences(block)):
                # A link that follows the full stop, as "[1]" or a bare address does, belongs to the sentence before.
                if number == 0 or _LETTER.search(sentence):
                    starts.append(place)
                place += len(sentence)
            place += 1
        return text, [*starts, place]
