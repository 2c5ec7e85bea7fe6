"""The links of a LaTeX text, and the parts in which an address is no citation."""

import bisect
import re
from dataclasses import dataclass, replace

from provenance.records.documents.bare import bare_addresses
from provenance.records.documents.links import Link, Links
from provenance.records.entries import constant
from provenance.records.formats.latex.spelling import ESCAPED, OPTIONS, address_in, identifiers
from provenance.records.references import is_among
from provenance.records.tree import Span

_ARGUMENT = r"(?:(?!\n[ \t]*\n)[^{}]|\{[^{}]*+\})*+"
# Running text gives a tie, a table's `&`, a dash and quotes meanings of their own.
_BARE = rf"(?:{ESCAPED}|%[0-9A-Fa-f]{{2}}|(?<=/)~|(?<=\\string)~|&(?=[\w.-]{{1,40}}=)|(?!---|'')[^\s{{}}\\%~&$`\"])++"
_NO_ADDRESS_IN_OPTIONS = r"(?!(?:\[[^\[\]]{0,300}+\])?\[[^\[\]]{0,300}://)"  # as in \cite[see \url{…}]{key}
_TOKEN = re.compile(
    r"(?=[\\%{}\n~&$hw])(?:"
    r"(?P<open>\{)|(?P<close>\})|(?P<paragraph>\n[ \t]*\n)"
    rf"|(?P<bare>(?:https?://|(?<![\w.@/-])www\.){_BARE})"
    r"|\\verb\{url\}\s*\\verb (?P<biber>(?:\S++(?:\s++\\verb )?){1,50}+)"
    r"|(?P<unprinted>%.*|\\verb\{(?:urlraw|file)\}\s*\\verb .*|\\field\{abstract\}.*"
    rf"|\\(?:[vV]erb\*?|lstinline{OPTIONS}|mint(?:inline)?{OPTIONS}\{{[^{{}}]*+\}})"
    rf"(?:(?P<mark>[^\w\s{{}}\\]).{{0,500}}?(?P=mark)|(?<!\\verb)\{{{_ARGUMENT}\}})"
    rf"|\\(?:[a-zA-Z]{{0,9}}cite[a-z]{{0,9}}|label|hypertarget|(?:eq|auto|page|[cC])?ref|include[a-z]*|input|usepackage|documentclass"
    rf"|bib(?:info|field)(?=\{{(?!doi|eprint))|(?:text)?color|[hv]space)\*?{_NO_ADDRESS_IN_OPTIONS}{OPTIONS}\{{[^{{}}]*+\}})"
    rf"|\\(?P<command>[a-zA-Z]{{0,20}}(?:url|URL|href)|path|Eprint){OPTIONS}"
    rf"(?:\{{(?:\s|% ?\n)*+(?P<braced>{_ARGUMENT})\}}|(?P<edge>[|+!])(?P<marked>\S{{1,500}}?)(?P=edge))"
    r"|\\(?P<side>begin|end)\s*\{(?P<environment>[^{}\s]{1,60})\}"
    r"|\\(?P<macro>[a-zA-Z@]+|.)|(?P<space>[~&])|\$)"
)
_LISTING = re.compile(
    r"\w*verbatim\w*|\w+listing|(?!pseudo)\w*code|minted|alltt|comment|filecontents|Highlighting|S(?:in|out)put|CCSXML",
    re.I,
)
_NEW_LISTING = re.compile(
    r"\\(?:lstnewenvironment|\w{0,9}VerbatimEnvironment|newtcblisting|excludecomment|newminted)\s*[{\[](\w+)"
)
_LIST = re.compile(r"\w*(?:itemize|enumerate|description|bibliography)|(?P<table>\w*tabular\w*|longtable)")
_DEFINES = re.compile(r"(?:(?:re)?new|provide|declare)\w*(?:command|cmd|environment|format)x?|[gex]?def", re.I)
_HEADING = re.compile(r"(?:sub)*(?:section|paragraph)|chapter|title|author|caption")
_MORE_ARGUMENTS = re.compile(r"(?:\s|%.*)*+[{\[]")
_LINK_AT_ONCE = re.compile(r"\s*\{[^{}\\]{0,40}?(?:\\url|\\href|https?://)")
_END_OF_FALSE = re.compile(r"\\(?:else|fi)\b")
_LET = re.compile(r"\\let\s*\\[a-zA-Z@]+[\s=]*\Z")  # before the meaning that a name is given
# After a bare address: an accent, or more of a path beyond a macro or a line break.
_REST_OF_ADDRESS = re.compile(r"""\\["'`]|(?:\\\\|% ?\n|\\[a-zA-Z]++(?:\{\})?)\s*+(?!www\.)[\w.-]*+/""")
# An address with no scheme. A file's name, which `\url` also sets, does not end in these ways.
_HOST = re.compile(r"www\.|(?:[a-z\d-]++\.)+(?:(?:com|org|net|edu|gov)(?:/|$)|[a-z]{2}/)")
_KEY = re.compile(rf"\s*(?:\[(?:[^\[\]{{}}]|\{{{_ARGUMENT}\}}){{0,300}}+\])?[\s%]*+\{{[^{{}}]*+\}}")  # of a \bibitem
# What a style puts before an identifier or a host.
_ONLY_A_START = re.compile(r"(?:https?|\w+://(?:\w+\.)?(?:doi\.org|arxiv\.org/abs))[\s:/.]*(?:[#\\].*)?", re.I)


@dataclass(frozen=True, slots=True)
class _Group:
    """What holds between a pair of braces."""

    is_label: bool = False  # of a link, so that an address in it is only shown
    is_aside: bool = False  # a footnote that gives a link for the sentence that it hangs on
    is_heading: bool = False


class LatexLinks(Links):
    """One pass over the tokens. No macro is expanded."""

    def __init__(self, text: str) -> None:
        super().__init__(text.replace("\r\n", " \n").replace("\r", "\n"))
        self._groups = [_Group()]
        self._next = _Group()  # for the group that opens next
        self._definition: int | None = None  # the depth at which a macro is being defined
        self._lists: list[bool] = []  # those that are open, and whether each is a table
        self._listings = set(_NEW_LISTING.findall(self.text))
        self._unclosed: set[re.Pattern[str]] = set()
        self._last_end = self.text.rfind("\n\\end{document}") + 1
        place = 0
        while token := _TOKEN.search(self.text, place):
            if token.start() > place:
                self._say(place, self.text[place : token.start()])
            place = self._take(token) or token.end()
        self._say(place, self.text[place:])
        self._add_identifiers()

    def _take(self, token: re.Match[str]) -> int | None:
        """Where to go on, if not at its end."""
        kind = token.lastgroup
        if kind == "macro":
            return self._take_macro(token)
        if kind == "open":
            self._groups.append(self._next)
        elif kind == "close":
            self._close_group(token.end())
        elif kind == "environment":
            return self._take_environment(token)
        elif kind == "unprinted":
            self.left_out.append(token.span())
        elif kind == "bare":
            return self._add_bare(*token.span())
        elif kind == "biber":
            self._add(token.span("biber"), "verbatim")
        elif token["command"]:
            return self._take_link(token)
        elif kind == "paragraph":
            self.prose.end_block(token.start())
        elif kind == "space":
            self._say(token.start(), " ")
        return None

    def _say(self, place: int, words: str) -> None:
        self.prose.add(place, "" if self._groups[-1].is_aside else words)

    def _close_group(self, end: int) -> None:
        closed = self._groups.pop() if len(self._groups) > 1 else self._groups[0]
        self._next = self._groups[-1]
        if closed.is_aside:
            self._say(end, "")
        if closed.is_heading and not self._next.is_heading:
            self.prose.end_block(end)
        if len(self._groups) <= (self._definition or 0) and not _MORE_ARGUMENTS.match(self.text, end, end + 200):
            self._definition = None
            self.prose.end_block(end)

    def _take_macro(self, token: re.Match[str]) -> int | None:
        name, (start, end) = token["macro"], token.span()
        if name in ("item", "bibitem", "entry") or (name == "\\" and self._lists[-1:] == [True]):
            self.prose.end_block(start)
            self.items.close(start)
            self.items.open(start)
            key = _KEY.match(self.text, end) if name == "bibitem" else None
            return key.end() if key else None
        if len(name) == 1:
            self._say(start, name if name in "%&#$_" else " " if name in "\\ ,;" else "")
        elif name == "iffalse" and not _LET.search(self.text, max(0, start - 80), start):
            return self._leave_out(start, _END_OF_FALSE)
        elif name == "footnote":
            is_aside = _LINK_AT_ONCE.match(self.text, end) is not None
            self._next = replace(self._next, is_aside=is_aside)
            self._say(start, "" if is_aside else " ")
        elif _HEADING.fullmatch(name):
            self._next = replace(self._next, is_heading=True)
            self.prose.end_block(start)
        elif self._definition is None and _DEFINES.fullmatch(name):
            self._definition = len(self._groups)
        return None

    def _take_environment(self, token: re.Match[str]) -> int | None:
        name, start, begins = token["environment"].rstrip("*"), token.start(), token["side"] == "begin"
        self.prose.end_block(start)
        if start == self._last_end > 0:
            self.left_out.append((start, len(self.text)))
            return len(self.text)
        if begins and self._definition is None and (name in self._listings or _LISTING.fullmatch(name)):
            return self._leave_out(start, re.compile(rf"\\end\s*\{{{re.escape(token['environment'])}\}}"))
        if (listed := _LIST.fullmatch(name)) and begins:
            self._lists.append(bool(listed["table"]))
            self.items.open(start)
        elif listed and self._lists:
            self._lists.pop()
            self.items.close(start)
        return None

    def _leave_out(self, start: int, closing: re.Pattern[str]) -> int | None:
        """What is never closed is read. Each such search goes to the end of the text, so only a few are made."""
        if closing in self._unclosed or len(self._unclosed) > 20:
            return None
        if end := closing.search(self.text, start):
            self.left_out.append((start, end.end()))
            return end.end()
        self._unclosed.add(closing)
        return None

    def _take_link(self, token: re.Match[str]) -> int | None:
        name, part = token["command"], token.lastgroup or ""
        span = token.start(part), token.start(part) + len(token[part].rstrip())
        if self._groups[-1].is_label and name != "url":
            self.left_out.append(span)
        elif self._add(span, "argument" if len(self._groups) > 1 else "link"):
            has_label = name.endswith(("href", "Eprint")) and _MORE_ARGUMENTS.match(self.text, token.end())
            self._next = replace(self._next, is_label=bool(has_label))
        elif "\\" in token[part]:  # such as \showURL{\url{…}}
            return token.end("command")
        return None

    def _add_bare(self, start: int, end: int) -> int:
        if self._groups[-1].is_label:
            self.left_out.append((start, end))
            return end
        written = self.text[start:end]
        if "\\textless" not in written:  # then the angle brackets are round the address, and not in it
            written = written.partition("\\textgreater")[0]
        masked = re.sub(ESCAPED, lambda escape: "x" * len(escape[0]), written)
        done = start
        for first, last in bare_addresses(masked, 0, len(masked)):
            done = start + last
            # A macro may go on with it, or use it as the start of another.
            goes_on = self._definition is not None or re.match(r"\\[a-zA-Z]|\$", self.text[done : done + 2])
            is_cut_short = (goes_on and self.text[done - 1] in "/=") or _REST_OF_ADDRESS.match(self.text, done)
            self._add((start + first, done), "text", is_bare=True, is_cut_short=bool(is_cut_short))
        self._say(done, self.text[done:end])
        return end

    def _add(self, span: Span, style: str, *, is_bare: bool = False, is_cut_short: bool = False) -> bool:
        self._say(span[0], "")
        written = self.text[slice(*span)]
        url = address_in(written)
        if _ONLY_A_START.fullmatch(url):
            self.left_out.append(span)
            return True
        has_parameter = self._definition is not None and re.search(r"(?<!\\)#\d", written)
        is_template = bool(is_cut_short or has_parameter or "\\" in url)
        url = f"http://{url}" if _HOST.match(url) else url
        is_identifier = url.lower().startswith(("doi:", "arxiv:"))  # which are found later
        return not is_identifier and self.add(
            Link(url, span, "template" if is_template else style, span[0], is_template, is_bare)
        )

    def _add_identifiers(self) -> None:
        """One that stands beside its own address is not cited twice."""
        links = list(self.found)
        taken = sorted([*self.left_out, *(link.span for link in links)])
        for identifier, span in identifiers(self.text):
            start = span[0]
            before = bisect.bisect(taken, start, key=lambda other: other[0])
            if before and start < taken[before - 1][1]:
                continue
            after = bisect.bisect(links, start, key=lambda link: link.used_at)
            near = (link for link in links[max(0, after - 1) : after + 1] if abs(link.used_at - start) < 200)
            if not is_among(constant(identifier), [constant(link.url) for link in near]):
                self.add_identifier(identifier, span)
