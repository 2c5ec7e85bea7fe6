"""Addresses and titles as TeX spells them."""

import re
from collections.abc import Iterator

from provenance.records.interface import Refused

_NAMES = {
    "~": ("textasciitilde", "texttildelow", "sim"),
    "_": ("textunderscore",),
    "<": ("textless", "less"),
    ">": ("textgreater", "greater"),
    "^": ("textasciicircum",),
    "|": ("textbar",),
    "&": ("textampersand",),
    "%": ("textpercent",),
    "#": ("textnumbersign", "texthash"),
    "$": ("textdollar",),
    "'": ("textquotesingle",),
    "*": ("textasteriskcentered",),
    "/": ("textslash", "slash"),
    "[": ("lbrack",),
    "]": ("rbrack",),
    "{": ("textbraceleft",),
    "}": ("textbraceright",),
    "\\": ("textbackslash",),
    "": ("allowbreak", "linebreak", "string", "relax"),
}
_CHARACTERS = {name: character for character, names in _NAMES.items() for name in names}
_NAME = "|".join(name if name.startswith("text") else f"{name}(?![a-zA-Z])" for name in _CHARACTERS)
# Space after a macro's name only ends the name.
ESCAPE = rf"\$\\(?:{_NAME})\s*\$|\$[<>]\$|\\(?:{_NAME})\s*|\\[_%&#$~^]"
_IN_ADDRESS = re.compile(rf"({ESCAPE})|[{{}}]|(?<!\s)\s*[\r\n]\s*|\\[-\\]|\\\Z")
_LINK = re.compile(
    r"\\(?:url|href)\s*\{((?:[^{}]|\{[^{}]*\})*+)\}"
    rf"|(https?://(?:\{{(?:{ESCAPE})\}}|(?:{ESCAPE})(?!https?://)(?:\{{\}})?|[^\s{{}}])++)"
)
# As in Pandoc, so that "$5 or $10" is money.
_MATHEMATICS = re.compile(r"(\$(?!\s)[^$]+(?<![\s_^])\$(?!\d))")
_SCRIPT = r"[_^]\{[^{}$\\]+\}"  # as in $n^{10}$, whose braces are part of what it means
_SCRIPT_OR_BRACE = re.compile(rf"({_SCRIPT})|[{{}}]")
IN_TEXT = {character: f"\\{character}" for character in "%&#_$"} | {
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}


def read_address(tex: str) -> str:
    """Without TeX's escapes or the line breaks of a formatter."""

    def character(match: re.Match[str]) -> str:
        name = (match[1] or "").removeprefix("$").lstrip("\\")
        return _CHARACTERS.get(name.rstrip("$").rstrip(), name[:1])

    return _IN_ADDRESS.sub(character, tex)


def find_links(tex: str) -> Iterator[tuple[int, int, bool]]:
    """The span of each address, and whether it stands outside `\\url`."""
    for match in _LINK.finditer(tex):
        if is_bare := match[2] is not None:
            start, written = match.start(2), match[2].rstrip().rstrip(".,;)")
        else:
            start, written = match.end(1) - len(match[1].lstrip()), match[1].strip()
        if written and not (is_bare and written.endswith("://")):
            yield start, start + len(written), is_bare


def read_text(tex: str) -> str:
    """Macros are left in, with the braces that they need, since titles are compared through TeX anyway."""
    bare = text = " ".join(re.sub(r"\\([_%&#])", r"\1", tex).split())
    for character in "$^~":
        bare = bare.replace(IN_TEXT[character], character)
    if "\\" in bare:
        return text
    return _SCRIPT_OR_BRACE.sub(r"\1", bare) if "$" in bare else bare.replace("{", "").replace("}", "")


def write_title(title: str) -> str:
    """Mathematics stays mathematics, and every other special character is printed."""
    in_text = str.maketrans(IN_TEXT)
    return "".join(
        re.sub(r"[%&#]", r"\\\g<0>", part) if place % 2 else part.translate(in_text)
        for place, part in enumerate(_MATHEMATICS.split(title))
    )


def refuse_markup(value: str, *, is_title: bool) -> None:
    """Nothing tells whether these are meant to be printed, and BibTeX counts even an escaped brace."""
    if is_title:
        value = _MATHEMATICS.sub(lambda mathematics: re.sub(_SCRIPT, "", mathematics[0]), value)
    if re.search(r"[{}\\]", value):
        raise Refused("the new value holds a brace or a backslash, and would not read back as it is; edit it by hand")
