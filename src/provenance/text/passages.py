"""Which sentences of a source best bear out the text that cites it: BM25 over stemmed words."""

import math
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import Stemmer

from provenance.text import numbers
from provenance.text.words import THOUSANDS, UNSPACED

MOST_PASSAGES = 3
LONGEST_PASSAGE = 600  # characters; a longer "sentence" is a table or a list, and is taken in parts
FEWEST_SHARED = 0.35  # of the citing text's words; a source with fewer has no passage
RESEMBLES = 0.25  # of the claim's words, in the sentence that holds a figure
K1, B = 0.6, 0.3  # lower than for documents, since a sentence seldom repeats a word and its length says little

_TERM = re.compile(rf"([{UNSPACED}]+)|\d+\.\d+|[^\W_{UNSPACED}]+")
_STOP_WORDS = frozenset(
    "a about after all also an and any are as at be been before being between both but by can could did do does "  # noqa: SIM905
    "during each for from had has have he her him his how i if in into is it its may more most no not of on or other "
    "our out over s she so some such than that the their them then there these they this those through to under up "
    "was we were what when where which while who whom will with would you your".split()
)


def terms_of(texts: Iterable[str]) -> list[list[str]]:
    """Each text's stems, without stop words. Scripts that have no spaces give pairs of characters."""
    stemmer = Stemmer.Stemmer("english")  # one cannot be shared between threads

    def terms(text: str) -> list[str]:
        stems = []
        for match in _TERM.finditer(unicodedata.normalize("NFKC", THOUSANDS.sub("", text)).casefold()):
            if run := match[1]:
                stems += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
            elif match[0] not in _STOP_WORDS:
                stems.append(stemmer.stemWord(match[0]))
        return stems

    return list(map(terms, texts))


def best_passages(
    citing_texts: Sequence[str], sentences: Iterable[str], headings: Iterable[str] = ()
) -> tuple[str, tuple[str, ...]]:
    """Of a claim in several languages, the one that the source shares most with; and its passages, best first.

    Headings show what a source is about, but they state nothing, so none is a passage.
    """
    candidates = list(dict.fromkeys(part for sentence in sentences for part in _parts(sentence)))
    documents = terms_of(candidates)
    vocabulary = {term for terms in (*documents, *terms_of(headings)) for term in terms}
    queries = dict(zip(citing_texts, map(set, terms_of(citing_texts)), strict=True))
    shares = {text: len(query & vocabulary) / max(1, len(query)) for text, query in queries.items()}
    claim = max(shares, key=shares.__getitem__)
    if shares[claim] < FEWEST_SHARED:
        return citing_texts[0], ()
    return claim, tuple(candidates[place] for place in ranked(queries[claim], documents)[:MOST_PASSAGES])


def ranked(query: set[str], documents: Sequence[Sequence[str]]) -> list[int]:
    """The places of the documents that share a term with the query, best first."""
    counts = [Counter(term for term in document if term in query) for document in documents]
    holding = Counter(term for count in counts for term in count)
    rarity = {term: math.log(1 + (len(documents) - n + 0.5) / (n + 0.5)) for term, n in holding.items()}
    usual_length = sum(map(len, documents)) / max(1, len(documents))

    def score(place: int) -> float:
        damping = K1 * (1 - B + B * len(documents[place]) / usual_length)
        return sum(rarity[term] * n * (K1 + 1) / (n + damping) for term, n in counts[place].items())

    return sorted((place for place, count in enumerate(counts) if count), key=score, reverse=True)


def figure_passages(claim: str, sentences: Iterable[str]) -> dict[int, tuple[str, bool]]:
    """By each figure's offset in the claim: the passage that bears it out, and whether that resembles the claim."""
    figures = numbers.claimed(claim)
    places = [
        (figure.start, _around(text, number.start))
        for sentence in sentences
        for text, number in numbers.stated(sentence)
        for figure in figures
        if figure.is_borne_out_by(number)
    ]
    of_claim, of_figures = terms_of([claim, " ".join(figure.text for figure in figures)])
    words = set(of_claim).difference(of_figures)
    passages = list(dict.fromkeys(passage for _, passage in places))
    terms = dict(zip(passages, map(set, terms_of(passages)), strict=True))
    figures_in = Counter(passage for _, passage in set(places))

    def resembles(passage: str) -> bool:
        """Another of the claim's figures counts as much as one of its words."""
        shared = len(words & terms[passage]) + figures_in[passage] - 1
        return shared >= max(min(2, len(words)), RESEMBLES * len(words))

    def fit(place: tuple[int, str]) -> tuple[bool, int]:
        return resembles(place[1]), len(words & terms[place[1]]) + figures_in[place[1]]

    best: dict[int, tuple[str, bool]] = {}
    for start, passage in sorted(places, key=fit, reverse=True):
        best.setdefault(start, (passage, resembles(passage)))
    return best


def _parts(sentence: str) -> list[str]:
    return [sentence] if len(sentence) <= LONGEST_PASSAGE else textwrap.wrap(sentence, LONGEST_PASSAGE // 2)


def _around(sentence: str, offset: int) -> str:
    length = LONGEST_PASSAGE // 2
    start = max(0, min(offset - length // 2, len(sentence) - length))
    end = start + length
    return "…" * (start > 0) + sentence[start:end].strip() + "…" * (end < len(sentence))
