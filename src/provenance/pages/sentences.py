"""Text as sentences that compare equal unless a reader would call them different."""

import re
import unicodedata

from provenance.model.words import THOUSANDS

_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iy]|ju[inl]|giu|lug|a[ou][uûg]|ago|se[pt]|o[ckt]t|nov|d[eéi][cz]|ene|gen)"
    r"(?:uary?|ruary?|ch|z|s|il|o|e|i|y|ust|t|tember|ober|ember|vier|rier|n|let|i?embre|obre|ubre|ro|rero|zo|io|sto)?\.?"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|month|year)s?"
_NUMBER = r"\d[\d,.]{0,15}(?: \d{3}){0,3} ?[km万]?\+?"
_COUNTED = (
    r"(?:(?:page ?|full[- ]text |total |unique |pdf |article )?(?:views?|reads?|visits?|visitors?|hits|downloads?)"
    r"|comments?|replies|likes?|shares?|stars?|forks?|followers?|subscribers?|citations?|accesses|readers?|altmetric"
    r"|(?:users?|people|members?|guests?) (?:are )?(?:online|reading|viewing)|aufrufe|kommentare|vues|visitas)"
)
_COUNTING = r"(?:viewed|read|cited|downloaded|visited|shared|accessed|liked|played|watched)"
_VOLATILE = re.compile(
    "|".join(
        [
            r"\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.+z-]{5,25})?",
            r"\b\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b|\b\d\d?/\d\d?/\d\d\b",
            r"(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日",
            rf"\b{_WEEKDAY}\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?{_MONTH},? (?:de )?\d{{4}}\b",
            rf"\b{_WEEKDAY}{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}\b",
            r"\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?(?: (?:utc|gmt|[a-z]{1,2}[sde]t)\b)?",
            rf"\b(?:about |over |almost )?(?:\d{{1,4}}|an?|one|a few) ?(?:{_UNIT}|[smhdw]) ago\b",
            r"(?:(?<=updated )|(?<=posted )|(?<=edited ))(?:yesterday|today|just now|last \w+)",
            r"\bvor \d{1,4} \w+|\bil y a \d{1,4} \w+|\bhace \d{1,4} \w+|\d{1,4} ?(?:秒|分钟|小时|天|周|个月)前",
            rf"(?<![\w,.]){_NUMBER} ?{_COUNTED}\b",
            rf"\b{_COUNTED}(?: count| number| no\.)? ?[:(] ?{_NUMBER}",
            rf"\b{_COUNTING}(?: by| a total of| more than| over)?:? {_NUMBER}(?: ?times?\b)?",
            rf"\b(?:visitor (?:number|no\.|#) ?|generated in |rendered in ){_NUMBER}",
            rf"(?:阅读|浏览|点击|访问|评论|下载|被引)(?:量|数|次数)?[:： (]{{0,2}}{_NUMBER}",
            rf"{_NUMBER}[次人条](?:阅读|浏览|评论)",
            r"(?:©|\(c\)|copyright) ?(?:\d{4} ?[-–] ?)?\d{4}",
            r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[a-f]{0,40}\d)[0-9a-f]{16,128}\b",
            r"\b(?:request|session|trace|ray|build)(?: id| token)?:? #?(?=[a-z-]{0,40}\d)[\w-]{6,128}",
            r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
        ]
    ),
    re.I,
)
_MAY_BE_VOLATILE = re.compile(r"\d| ago|ed (?:yesterday|today|just now|last )")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[.!?][\"”’)]) |(?<=[。！？])")
# Signs that change a statement stay: decimal points, minus signs, comparisons and percentages.
_NOT_MEANING = re.compile(r"[^\w%<>=≤≥+−.-]|[.-](?!\d)|(?<!\d)\.|(?<=\w)-|_")
_ASCII_NOT_MEANING = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "%<>=+")
_DIGIT = re.compile(r"\d")


def steady(text: str) -> str:
    """The text without the dates, counters and tokens that change by themselves."""
    return _VOLATILE.sub("", text) if _MAY_BE_VOLATILE.search(text) else text


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def fold(sentence: str) -> str:
    """Case, spacing, punctuation and thousands separators make no difference."""
    if sentence.isascii() and not _DIGIT.search(sentence):
        return sentence.encode().lower().translate(None, _ASCII_NOT_MEANING).decode()
    plain = unicodedata.normalize("NFKC", THOUSANDS.sub("", sentence)).casefold()
    return _NOT_MEANING.sub("", plain).replace("−", "-")
