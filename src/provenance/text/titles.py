"""Whether two titles are the same title. Equality after folding: a similarity ratio passes too many sequels."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from provenance.text.words import THOUSANDS

_TAG = re.compile(
    r"</?(?:[a-z]+:[a-z-]+|i|b|u|em|strong|su[bp]|scp?|span|tt|br|p|font|small|italic|title)\b[^<>]*>", re.I
)
_VENUE = re.compile(r"(?<!\s)\s++(?:—|–|--?|\|)\s+|—")
_NOTICE = re.compile(r"^\W*(?:retracted|withdrawn|removed)(?: article| chapter| paper)?\s*[:\]]\s*", re.I)
# "Qwen2.5" is not "Qwen25", and "PointNet++" is not "PointNet".
_KEPT = re.compile(r"[^\W_]|(?<=\d)\.(?=\d)|\+\+|(?<=\w)\+(?=:|$)")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": "and", "×": "x"}
)
_GREEK = {
    code: unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda") for code in range(0x3B1, 0x3CA)
}
_SEQUEL = re.compile(r"(?:part|vol(?:ume)?|version|v)?\W*(?:[ivx]+|\d{1,2})\W*", re.I)
# Kinds of paper. An erratum, a reply or a replication is another paper, and so is not among them.
_KIND = (
    r"(?:(?:position|short|invited|tool|demo|poster|vision)(?: paper)?|(?:full|long|regular) paper"
    r"|(?:extended |student |poster )?abstract|(?:invited|keynote) (?:talk|lecture)|keynote|(?:tool )?demonstration"
    r"|brief announcement|work[ -]in[ -]progress|system description|experience report|(?:functional|proof) pearl)"
)
_LABEL = re.compile(
    rf"^(?:{_KIND} ?(?::|—| [–-]+ )|[(\[]{_KIND}[)\]])|(?:[(\[]{_KIND}[)\]]|(?::|—| [–-]+ ) ?{_KIND})\.?$", re.I
)


def same_title(cited: str, actual: Iterable[str], subtitles: Sequence[str] = ()) -> bool:
    titles = [form for title in actual for form in {title, _NOTICE.sub("", title)}]
    titles += [f"{title} {subtitle}" for title in titles for subtitle in subtitles]
    known = {folded for title in titles for folded in _folds(title)}
    return any(known & _folds(form) for form in _without_venue(_NOTICE.sub("", cited)))


def same_but_for_label(cited: str, actual: Sequence[str], subtitles: Sequence[str] = ()) -> bool:
    """Whether they are the same once one side loses a venue's label, such as "(Short Paper)".

    That is enough to accept a citation, and too little to pick a work from a search.
    """
    if same_title(_without_label(cited), actual, subtitles):
        return True
    return same_title(cited, map(_without_label, actual), list(map(_without_label, subtitles)))


def carries_title(cited: str, headings: Iterable[str]) -> bool:
    """Whether a page's title or headline holds the cited title."""
    wanted = [folded for form in _without_venue(cited) if len(folded := fold(form)) >= 4]
    return any(folded in fold(heading) for heading in headings for folded in wanted)


def within_text(title: str, text: str) -> bool:
    """Whether a text holds a title. A short one must be a word of its own, as "ART" is not in "partial"."""
    wanted = _folds(_without_label(_NOTICE.sub("", title))) | _folds(title)
    whole = _folds(text)
    return any(
        any(form in folded for folded in whole) if len(form) > 8 else form in _short_phrases(text) for form in wanted
    )


def _short_phrases(text: str) -> set[str]:
    words = [fold(word) for word in re.split(r"[\s/()\[\]-]+", text[:2000])]
    return {"".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3)}


def is_sequel_mark(text: str) -> bool:
    """Such as "Part II"."""
    return _SEQUEL.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def fold(title: str) -> str:
    text = _TAG.sub("", html.unescape(html.unescape(title[:2000])))
    text = THOUSANDS.sub("", _TAG.sub("", _from_tex(text)) if "\\" in text else text)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = "".join(letter for letter in text if unicodedata.category(letter) != "Lm").translate(_GREEK)
    text = re.sub(r"(?:(?<!\s)\s++)?\+\s*", "+", re.sub(r"[{}$^_*]", "", text))
    return "".join(_KEPT.findall(text.strip(". ").lower().translate(_UNACCENTED)))


def plain(title: str) -> str:
    """A registry's title as an editor would type it."""
    return " ".join(_TAG.sub("", html.unescape(_from_tex(title) if "\\" in title else title)).split())


def _folds(title: str) -> set[str]:
    """A macro may also have been typed as its name, and "&" left out."""
    return {fold(title), fold(title.replace("\\", "")), fold(re.sub(r"&(?!#?\w+;)|&amp;", "", title))} - {""}


def _without_label(title: str) -> str:
    return _LABEL.sub("", plain(title[:2000]).replace("{", "").replace("}", ""))


def _without_venue(cited: str) -> list[str]:
    """Editors append " — venue". What follows the dash in "Notes — Part II" is no venue."""
    cuts = [cut for cut in _VENUE.finditer(cited[:2000]) if not is_sequel_mark(cited[cut.end() :])]
    # A lesser dash is often part of the title, so it counts only before something that names a year or an acronym.
    return [cited] + [
        cited[: cut.start()] for cut in cuts[-2:] if "—" in cut[0] or re.search(r"\d{4}|[A-Z]{3}", cited[cut.end() :])
    ]


def _from_tex(text: str) -> str:
    # In a title these are themselves, not a comment or a table's column.
    escaped = re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", text[:2000]).replace("\\\\", " ")
    try:
        return str(_tex_reader().latex_to_text(escaped))
    except Exception:  # pylatexenc raises assorted errors on unbalanced input
        return text


@cache
def _tex_reader() -> Any:
    from pylatexenc import latex2text  # slow to import, and few titles hold TeX

    macros = latex2text.get_default_latex_context_db()
    # By default a macro with no text form, such as \texttt, is dropped together with its argument.
    macros.set_unknown_macro_spec(latex2text.MacroTextSpec("", discard=False))
    signs = {"textless": "<", "less": "<", "textgreater": ">", "greater": ">"}  # in which exporters write HTML's tags
    macros.add_context_category("signs", [latex2text.MacroTextSpec(*sign) for sign in signs.items()], prepend=True)
    return latex2text.LatexNodes2Text(macros)
