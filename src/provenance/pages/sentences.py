"""Text as sentences that compare equal unless a reader would call them different."""

import re
import unicodedata

from provenance.text import THOUSANDS, has_digit

_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iy]|ju[inl]|giu|lug|a[ou][uûg]|ago|se[pt]|o[ckt]t|nov|d[eéi][cz]|ene|gen)"
    r"(?:uary?|ruary?|ch|z|s|il|o|e|i|y|ust|t|tember|ober|ember|vier|rier|n|let|i?embre|obre|ubre|ro|rero|zo|io|sto)?\.?"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_DAY_FIRST = rf"\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?{_MONTH},? (?:de )?\d{{4}}\b"
_YEARS = r" ?(?:\d{4} ?[-–] ?)?\d{4}"
_UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|month|year)s?"
_NUMBER = r"\d[\d,.]{0,15}(?: \d{3}){0,3} ?[km万]?\+?"
_COUNTED = (
    r"(?:(?:page ?|full[- ]text |total |unique |pdf |article )?(?:views?|reads?|visits?|visitors?|hits|downloads?)"
    r"|comments?|replies|likes?|shares?|stars?|forks?|followers?|subscribers?|citations?|accesses|readers?|altmetric"
    r"|(?:users?|people|members?|guests?) (?:are )?(?:online|reading|viewing)|aufrufe|kommentare|vues|visitas)"
)
_COUNTING = r"(?:viewed|read|cited|downloaded|visited|shared|accessed|liked|played|watched)"
_AGO = rf" ?(?:{_UNIT}|[smhdw]) ago\b"
_HEX_TOKEN = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|(?=[a-f]{0,40}\d)[0-9a-f]{16,128}\b"
# Grouped by how they begin, so that at most places in a text none of them is tried.
_FROM_A_DIGIT = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.+z-]{5,25})?",
    r"\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b|\d\d?/\d\d?/\d\d\b",
    r"(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日",
    _DAY_FIRST,
    r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?(?: (?:utc|gmt|[a-z]{1,2}[sde]t)\b)?",
    rf"\d{{1,4}}(?:{_AGO}| ?(?:秒|分钟|小时|天|周|个月)前)",
    rf"{_NUMBER}(?: ?{_COUNTED}\b|[次人条](?:阅读|浏览|评论))",
    rf"{_NUMBER} ?(?:other )?(?:people|users|readers|visitors) (?:have |has |are |already )*(?:{_COUNTING}|reading)",
    r"\d{1,3}(?:\.\d{1,3}){3}\b",
    _HEX_TOKEN,
)
_FROM_A_WORD = (
    rf"{_WEEKDAY}(?:{_DAY_FIRST}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}\b)",
    rf"(?:about |over |almost )?(?:\d{{1,4}}|an?|one|a few){_AGO}",
    r"(?:(?<=updated )|(?<=posted )|(?<=edited ))(?:yesterday|today|just now|last \w+)",
    r"(?:vor|il y a|hace) \d{1,4} (?:sek|se[cg]|min|stund|heure|hora|tag|jour|día|woche|sem|monat|mois|mes)\w*",
    rf"{_COUNTED}(?: count| number| no\.| so far| to date| today| online| this \w+)? ?[:(] ?{_NUMBER}",
    rf"(?:updated|modified|edited|reviewed|generated|retrieved|accessed|as of):?(?: on| in)? {_WEEKDAY}"
    rf"(?:\d\d? {_MONTH}|{_MONTH}(?= \d))(?: \d{{1,4}}(?:st|nd|rd|th)?,?){{0,2}}(?!\w)",
    rf"{_COUNTING}(?: by| a total of| more than| over)?:? {_NUMBER}(?: ?times?\b)?",
    rf"(?:visitor (?:number|no\.|#) ?|generated in |rendered in ){_NUMBER}",
    rf"copyright(?: ©| \(c\))?{_YEARS}",
    r"(?:request|session|trace|ray|build)(?: id| token)?:? #?(?=[a-z-]{0,40}\d)[\w-]{6,128}",
    _HEX_TOKEN,
)
_FROM_A_SIGN = (rf"©{_YEARS}", rf"(?:阅读|浏览|点击|访问|评论|下载|被引)(?:量|数|次数)?[:： (]{{0,2}}{_NUMBER}")
_VOLATILE = re.compile(
    rf"(?<![a-z0-9])(?:(?=\d)(?:{'|'.join(_FROM_A_DIGIT)})|(?=[a-z])(?:{'|'.join(_FROM_A_WORD)}))"
    rf"|(?=[©阅浏点访评下被])(?:{'|'.join(_FROM_A_SIGN)})",
    re.I,
)
_RELATIVE = (" ago", "ed yesterday", "ed today", "ed just now", "ed last ")
_SENTENCE_ENDS = (". ", "! ", "? ", '." ', ".) ")
_WIDE_SENTENCE_ENDS = (".” ", ".’ ", "。", "！", "？")
# Signs that change a statement stay: decimal points, minus signs, comparisons and percentages.
_NOT_MEANING = re.compile(r"[^\w%<>=≤≥+−.-]|[.-](?!\d)|(?<!\d)\.|(?<=\w)-|_")
_ASCII_NOT_MEANING = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "%<>=+")


def strip_volatile(text: str) -> str:
    """The text without the dates, counters and tokens that change by themselves."""
    if has_digit(text) or any(phrase in text for phrase in _RELATIVE):
        return _VOLATILE.sub("", text)
    return text


def split_sentences(text: str) -> list[str]:
    """The text must be on one line. Plain replacing is many times quicker here than a pattern."""
    for end in _SENTENCE_ENDS if text.isascii() else _SENTENCE_ENDS + _WIDE_SENTENCE_ENDS:
        text = text.replace(end, end + "\n")
    return text.split("\n")


def fold(sentence: str) -> str:
    """Case, spacing, punctuation and thousands separators make no difference."""
    if sentence.isascii() and (quick := sentence.encode().lower().translate(None, _ASCII_NOT_MEANING)).isalpha():
        return quick.decode()
    plain = unicodedata.normalize("NFKC", THOUSANDS.sub("", sentence)).casefold()
    return _NOT_MEANING.sub("", plain).replace("−", "-")
