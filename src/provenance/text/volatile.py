"""What changes on a page by itself: clocks, counters and tokens."""

import re
from functools import lru_cache

from provenance.text.words import UNSPACED, count_words, has_digit

# A number is a counter, and a date a clock, only in a block with fewer than this many other words.
BESIDE_A_COUNTER = 8
BESIDE_A_DATE = 4

_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iy]|ju[inl]|giu|lug|a[ou][uûg]|ago|se[pt]|o[ckt]t|nov|d[eéi][cz]|ene|gen)"
    r"(?:uary?|ruary?|ch|z|s|il|o|e|i|y|ust|t|tember|ober|ember|vier|rier|n|let|i?embre|obre|ubre|ro|rero|zo|io"
    r"|sto)?\.?"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?(?: (?:utc|gmt|[a-z]{1,2}[sde]t)\b)?"
_DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.+z-]{5,25})?"
    r"|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b|\d\d?/\d\d?/\d\d\b"
    r"|(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
    rf"|{_WEEKDAY}\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?{_MONTH},? (?:de )?\d{{4}}\b"
    rf"|{_WEEKDAY}{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}\b)"
)
_YEARLESS_DATE = rf"{_WEEKDAY}(?:\d\d? {_MONTH}|{_MONTH}(?= \d))(?: \d{{1,4}}(?:st|nd|rd|th)?,?){{0,2}}(?!\w)"
_STAMPED = (
    r"(?:updated?|modified|changed|edited|reviewed|generated|built|retrieved|accessed|today is"
    r"|aktualisiert|stand|mis à jour|actualizado)\b"
)
_SOME = r"(?:about |over |almost )?(?:\d{1,4}|an?|one|a few)"
_NUMBER = r"\d[\d,.]{0,15}(?: \d{3}){0,3} ?[km万]?\+?"
_COUNTED = (
    r"(?:(?:page ?|full[- ]text |total |unique |pdf |article )?(?:views?|reads?|visits?|visitors?|hits|downloads?)"
    r"|comments?|replies|likes?|shares?|stars?|forks?|followers?|subscribers?|citations?|accesses|readers?|altmetric"
    r"|(?:users?|people|members?|guests?) (?:are )?(?:online|reading|viewing)|aufrufe|kommentare|vues|visitas)"
)
_COUNTING = r"(?:viewed|read|cited|downloaded|visited|shared|accessed|liked|played|watched)"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(patterns)})", re.I)


_ALWAYS = _any(
    rf"{_SOME} ?(?:(?:second|sec|minute|min|hour|hr|day)s?|[smhdw]) ago\b",
    r"(?:(?<=updated )|(?<=posted )|(?<=edited ))(?:yesterday|today|just now|last \w+)",
    r"(?:vor|il y a|hace) \d{1,4} (?:sek|se[cg]|min|stund|heure|hora|tag|jour|día|woche|sem|monat|mois|mes)\w*",
    r"\d{1,4} ?(?:秒|分钟|小时|天|周|个月)前",
    rf"(?:{_STAMPED}|更新(?:时间|于)?)[:：]? ?(?:on |in |at |am |le )?"
    rf"(?:{_DATE}|{_YEARLESS_DATE}|{_TIME})(?:,? (?:at )?{_TIME})?",
    rf"(?:generated|rendered) in {_NUMBER}",
    r"(?:copyright(?: ©| \(c\))?|©) ?(?:\d{4} ?[-–] ?)?\d{4}",
    r"(?:request|session|trace|ray|build)(?: id| token)?:? #?(?=[a-z-]{0,40}\d)[\w-]{6,128}",
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|(?=[0-9]{0,40}[a-f])(?=[a-f]{0,40}\d)[0-9a-f]{16,128}\b",
)
_LONG_AGO = _any(rf"{_SOME} (?:week|month|year)s? ago\b")  # in a sentence, this is part of what it says
_COUNTER = _any(
    r"(?:estimated )?reading time:? \d+ min\w*|\d+[ -]min(?:ute)?s? read\b",
    rf"{_NUMBER}(?: ?{_COUNTED}\b|[次人条](?:阅读|浏览|评论))",
    rf"{_NUMBER} ?(?:other )?(?:people|users|readers|visitors) (?:have |has |are |already )*(?:{_COUNTING}|reading)",
    rf"{_COUNTED}(?: count| number| no\.| so far| to date| today| online| this \w+)? ?[:(] ?{_NUMBER}",
    rf"{_COUNTING}(?: by| a total of| more than| over)?:? {_NUMBER}(?: ?times?\b|(?! ?\w))",
    rf"visitor (?:number|no\.|#) ?{_NUMBER}",
    rf"(?:阅读|浏览|点击|访问|评论|下载|被引)(?:量|数|次数)?[:： (]{{0,2}}{_NUMBER}",
    r"\d{1,3}(?:\.\d{1,3}){3}\b",
)
_SPELT_OUT = re.compile(r"[\[({](at|dot)[\])}] ?", re.I)  # in an e-mail address that hides from robots
_CLOCK = _any(_DATE, _TIME)
# Cheap to look for. Every text that `_ALWAYS` matches has one of them, or eight hexadecimal digits in a row.
_HINTS = (
    *("ago", "updat", "modif", "change", "edit", "posted", "review", "generat", "render", "built", "retriev"),
    *("access", "today", "aktual", "stand", "jour", "actual", "vor ", "il y a", "hace ", "前", "更新", "copyright"),
    *("©", "request", "session", "trace", "ray", "build"),
)
_HINTS_WITHOUT_DIGITS = ("ago", "updated ", "posted ", "edited ")
_HEX_TO_ZEROS = bytes.maketrans(b"0123456789abcdef", b"0" * 16)
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W{UNSPACED}]+")
_LONG_BLOCK = 30  # words; no counter or clock leaves little else of a longer one
_LONGEST_REMEMBERED = 200  # characters


def strip_volatile(text: str, *, is_data: bool = False) -> str:
    """A block's text without what changes by itself. In a table or in code, every number is data."""
    if "[" in text or "(" in text or "{" in text:
        text = _SPELT_OUT.sub(lambda sign: "@" if sign[1].lower() == "at" else ".", text)
    if not has_digit(text) and " ago" not in text and "ed " not in text[:40]:
        return text
    return _stripped(text, is_data) if len(text) > _LONGEST_REMEMBERED else _remembered(text, is_data)


def _stripped(text: str, is_data: bool) -> str:
    if _has_hint(text):
        text = _ALWAYS.sub("", text)
    if is_data:
        return _LONG_AGO.sub("", text)
    if count_words(text) > _LONG_BLOCK:
        return text
    without_counters = _COUNTER.sub("", _LONG_AGO.sub("", text))
    rest = _CLOCK.sub("", without_counters)
    other_words = len(_WORD.findall(rest))
    if other_words < BESIDE_A_DATE:
        return rest
    return without_counters if other_words < BESIDE_A_COUNTER else text


def _has_hint(text: str) -> bool:
    lower = text.lower()
    hints = _HINTS_WITHOUT_DIGITS if text.isascii() and not has_digit(text) else _HINTS
    return any(map(lower.__contains__, hints)) or b"0" * 8 in lower.encode(errors="replace").translate(_HEX_TO_ZEROS)


_remembered = lru_cache(maxsize=4096)(_stripped)  # a site repeats its dates and its footer on every page
