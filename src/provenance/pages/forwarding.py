"""Pages that only lead to another: by a refresh, by a script, or in a frame."""

import re
from urllib.parse import urljoin

from provenance.model.web import Response
from provenance.pages.content import Content
from provenance.text.urls import is_web, without_fragment

PROMPT_REFRESH = 10  # seconds; after a longer wait, a page with prose was meant to be read
STUB_WORDS = 40
FRAME_WORDS = 10
_REFRESH = re.compile(r"\s*(\d{1,9})(?:\.\d*)?\s*[;, ]\s*(?:url\s*=\s*)?[\"']?([^\"']+)", re.I)
_GOES_TO = r"(?:(?:window|document|top|self)\.)?location(?:(?:\.href)?\s*=(?!=)|\.(?:replace|assign)\()\s*"
_SCRIPT_TARGET = re.compile(rf"{_GOES_TO}[\"']([^\"'\s]+)[\"']\s*(?![\s+])")
_SETS_LOCATION = re.compile(rf"\b{_GOES_TO}")
# A script that decides, waits for a click or sets a cookie may not forward everybody, or may be a wall's.
_CONDITIONAL = re.compile(
    r"\bif\b|\?\s|&&|document\.cookie|\b(?:on)?(?:click|submit|change)\b"
    r"|addEventListener(?!\(\s*[\"'](?:load|DOMContentLoaded|pageshow)[\"'])"
)
_DECLARES = re.compile(r"(?:^|[;}\n])[ \t]*function\s+(\w+)")


def refresh_target(content: Content, response: Response) -> str | None:
    """Where a meta refresh or a Refresh header leads."""
    match = _REFRESH.match(content.meta.get("refresh") or response.headers.get("refresh", ""))
    if not match or (int(match[1]) > PROMPT_REFRESH and content.own_words >= STUB_WORDS):
        return None
    return _other_address(match[2], response)


def is_forwarding_stub(content: Content) -> bool:
    return content.own_words < STUB_WORDS and any(map(_SETS_LOCATION.search, content.scripts))


def stub_target(content: Content, response: Response) -> str | None:
    """Where a page leads that has nothing of its own but one script or one frame."""
    if content.own_words >= STUB_WORDS:
        return None
    plain_scripts = (script for script in content.scripts if _runs_on_load(script, content))
    targets = {match[1].replace("\\/", "/") for script in plain_scripts for match in _SCRIPT_TARGET.finditer(script)}
    if not targets and content.own_words < FRAME_WORDS:
        targets = set(content.frames)
    target = _other_address(targets.pop(), response) if len(targets) == 1 else None
    return target if target and is_web(target) else None


def _runs_on_load(script: str, content: Content) -> bool:
    """A function that no script or `onload` names is there for a button."""
    before = _SETS_LOCATION.split(script, maxsplit=1)[0]
    *outside, body = _DECLARES.split(before)
    is_inside = outside and body.count("{") > body.count("}")
    is_unused = is_inside and len(re.findall(rf"\b{outside[-1]}\b", " ".join(content.scripts))) < 2
    return not is_unused and not _CONDITIONAL.search(_SCRIPT_TARGET.sub("", script))


def _other_address(target: str, response: Response) -> str | None:
    try:
        address = urljoin(response.url, target.strip())
    except ValueError:
        return None
    return None if without_fragment(address) == response.url else address
