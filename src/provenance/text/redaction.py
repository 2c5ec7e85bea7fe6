"""Passwords, signatures and tokens in addresses."""

import re

REDACTED = "REDACTED"
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]+(?=@)")
_SECRET_VALUE = re.compile(
    r"([?&;](?=[\w.-]{1,200}=)(?:[\w.-]*(?:signature|token|secret|password|passwd|credential|api[_-]?key|access[_-]?key|sessi?o?n?_?id)"
    r"[\w.-]*|(?:[\w.-]*[_.-])?(?:sig|jwt|hmac|auth|pwd|policy|key-pair-id))="
    # These names are also used for harmless things, whose values are short.
    r"|[?&;](?:key|code|sid|ticket|hash|session|rlkey|resourcekey)=(?=[^&#\s]{10}))[^&#\s]+",
    re.I,
)


def redacted(text: str) -> str:
    """An address, or a message that quotes one, without its secrets."""
    return _SECRET_VALUE.sub(rf"\g<1>{REDACTED}", _CREDENTIALS.sub(REDACTED, text))


def has_secret(url: str) -> bool:
    """Also true of an address from which one was removed."""
    return bool(_CREDENTIALS.search(url) or _SECRET_VALUE.search(url))
