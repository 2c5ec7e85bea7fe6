"""Text from records or the web stays text, wherever it is shown."""

import re
from urllib.parse import quote

from provenance.text.urls import is_web

# Control characters, and the marks that reverse the order in which text is displayed.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]|(?<=^\d)[.)]")
_MENTION = re.compile(r"@|#(?=\d)|(?<=GH)-(?=\d)|:(?=[a-z0-9_+-]+:)", re.I)
_ADDRESS = re.compile(r"((?:https?://|www\.)[^\s`]*[^\s`.,;:])")


def printable(text: str) -> str:
    """For text that keeps its lines."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    # GitHub's runner obeys "##[" anywhere in a line of the log.
    return printable(" ".join(text.split())).replace("##[", "## [")


def unbroken(text: str) -> str:
    """On one line too, but with its spaces as they are, since it may be copied."""
    return printable(re.sub(r"[^\S ]", " ", text)).replace("##[", "## [")


def href(url: str) -> str:
    """Empty for anything but http and https."""
    return quote(printable(url), safe="%/:?#@!$&'*+,;=~[]") if is_web(url) else ""


def markdown(text: str) -> str:
    """Nothing in it formats, links or notifies. Addresses become code, which GitHub leaves alone."""
    pieces = _ADDRESS.split(one_line(text))
    return "".join(f"`{piece}`" if place % 2 else _markdown_words(piece) for place, piece in enumerate(pieces))


def _markdown_words(text: str) -> str:
    text = _MARKDOWN.sub(r"\\\g<0>", _MENTION.sub("\\g<0>\u200b", text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_code(text: str) -> str:
    """A longer fence lets the text keep backquotes of its own."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if len(fence) > 1 else ""
    return f"{fence}{space}{unbroken(text)}{space}{fence}"


def markdown_summary(text: str) -> str:
    """For the `<summary>` of a fold, where Markdown's own escapes do not work."""
    return "<code>" + re.sub(r"[&<>\"'`\[\]*]", lambda match: f"&#{ord(match[0])};", one_line(text)) + "</code>"


def markdown_link(url: str, text: str = "") -> str:
    # A link to an issue would add a line to that issue's own timeline, unless it goes by this host.
    target = re.sub(
        r"^https?://github\.com(?=/[^/]+/[^/]+/(?:issues|pull|discussions)/)", "https://redirect.github.com", href(url)
    )
    return f"[{markdown_code(text or url)}]({target})" if target else markdown_code(text or url)


def workflow_data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def workflow_property(text: str) -> str:
    return workflow_data(text).replace(":", "%3A").replace(",", "%2C")
