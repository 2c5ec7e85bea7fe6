"""Reading a sitemap, and ranking its addresses by their likeness to a lost one."""

import html
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from urllib.parse import unquote

import ada_url
from rapidfuzz import fuzz

from provenance.text.urls import INDEX_FILE, split

MAX_BYTES = 50 * 2**20  # after decompression; this and the next are the sitemap protocol's own limits
MAX_ADDRESSES = 50_000
FOLDER_WEIGHT = 0.5  # of a word in an address's folders, beside one in its last part
# Sitemaps are often cut off or not quite XML, which a parser would refuse whole.
_LOCATION = re.compile(
    r"<loc>\s*+(?:<!\[CDATA\[\s*+)?(https?://[^\s<\]]{1,2000})|^(https?://\S{1,2000}+)[ \t\r]*+$", re.M
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_A-Za-z]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ers?|e?s|ed|e)$")
_EXTENSION = re.compile(rf"(?:/{INDEX_FILE}|\.(?:s?html?|php|aspx?|jsp|md))$")


def read_sitemap(body: bytes) -> tuple[bool, list[str]]:
    """Whether it is an index of other sitemaps, and the well-formed addresses that it lists."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_BYTES)
        except zlib.error:
            return False, []
    text = body.decode(errors="replace")
    found = islice(_LOCATION.finditer(text), MAX_ADDRESSES)
    urls = (html.unescape(match[1] or match[2]) for match in found)
    return "<sitemapindex" in text[:5000], list(filter(_is_well_formed, urls))


def _is_well_formed(url: str) -> bool:
    """Browsers and Python must both find a host in it, and it must be one word with no control character."""
    return ada_url.check_url(url) and bool(split(url).hostname) and url.isprintable() and " " not in url


def most_alike(urls: Iterable[str], lost: str, titles: Sequence[str]) -> list[str]:
    """Those that share a word with the lost address or its titles, the likeliest first.

    A page that moves mostly keeps its name or is named after its title, so an address scores by the rare words that
    it shares with them, and by how nearly its last part is spelled like either.
    """
    addresses = {url: _words_of(url) for url in urls if url != lost}
    frequency = Counter(word for folders, name in addresses.values() for word in {*folders, *name})
    old_folders, old_name = _words_of(lost)
    names = [words for words in (old_name, *map(_words, titles)) if words]
    wanted = _weights(old_folders, [word for name in names for word in name])

    def rarity(word: str) -> float:
        return math.log((len(addresses) + 1) / (frequency[word] + 0.5))

    def length(weights: Mapping[str, float]) -> float:
        return math.hypot(*(weight * rarity(word) for word, weight in weights.items())) or 1

    wanted_length = length({word: weight for word, weight in wanted.items() if word in frequency})
    scores = {}
    for url, (folders, name) in addresses.items():
        has = _weights(folders, name)
        shared = sum(weight * wanted[word] * rarity(word) ** 2 for word, weight in has.items() if word in wanted)
        spelling = max((fuzz.ratio("".join(name), "".join(each)) / 100 for each in names), default=0)
        if shared > 0 or spelling > 0.75:
            scores[url] = shared / (wanted_length * length(has)) + spelling**2 / 2
    return sorted(scores, key=lambda url: -scores[url])


def _words_of(url: str) -> tuple[list[str], list[str]]:
    """Those of its folders, and those of its last part and query."""
    parts = split(url)
    folders, _, name = _EXTENSION.sub("", unquote(parts.path).rstrip("/"), 1).rpartition("/")
    return _words(folders), _words(f"{name} {unquote(parts.query)}")


def _words(text: str) -> list[str]:
    return [_ENDING.sub("", word.lower()) for word in _WORD.findall(text[:500])]


def _weights(folders: Sequence[str], name: Sequence[str]) -> dict[str, float]:
    return dict.fromkeys(folders, FOLDER_WEIGHT) | dict.fromkeys(name, 1.0)
