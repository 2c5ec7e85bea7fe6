"""Rewriting the head of a response that browsers read and h11 refuses.

Where the body ends is never guessed. A head that leaves it in doubt is passed on for h11 to refuse.
"""

import re

_STATUS = re.compile(rb"HTTP/(\d(?:\.\d)?)[ \t]+(\d{3})(?!\d)", re.I)
_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_FRAMING = re.compile(rb"content.?length|transfer.?encoding", re.I)
_CONTROLS_TO_SPACES = bytes.maketrans(b"\0\r\v\f", b"    ")
_LENGTH, _CODING = b"content-length", b"transfer-encoding"


def tidied(head: bytes) -> bytes:
    """`head` runs from the status line to the blank line."""
    first, *lines = _unfolded(head.strip())
    status = _STATUS.match(first)
    if not status:
        return head
    fields: list[tuple[bytes, bytes]] = []
    may_hide_framing = False
    for line in lines:
        plain = line.translate(_CONTROLS_TO_SPACES)
        name, colon, value = (part.strip() for part in plain.partition(b":"))
        is_field = colon and _NAME.fullmatch(name)
        if is_field:
            fields.append((name.lower(), value))
        if (not is_field or plain != line) and _FRAMING.search(line):
            may_hide_framing = True
    codings = {each.strip().lower() for name, value in fields if name == _CODING for each in value.split(b",")}
    codings -= {b"", b"identity", b"none"}
    fields = [field for field in fields if field[0] != _CODING]
    if codings == {b"chunked"}:  # chunks overrule a length (RFC 9112, 6.3)
        fields = [*(field for field in fields if field[0] != _LENGTH), (_CODING, b"chunked")]
    elif codings or may_hide_framing:
        return head
    version = b"1.1" if status[1] == b"1.1" else b"1.0"
    return b"\r\n".join([b"HTTP/%s %s" % (version, status[2]), *map(b": ".join, fields), b"", b""])


def _unfolded(head: bytes) -> list[bytes]:
    """A line that starts with a space continues the header before it."""
    lines: list[list[bytes]] = []
    for line in head.split(b"\n"):
        if len(lines) < 2 or not line.startswith((b" ", b"\t")):
            lines.append([])
        lines[-1].append(line.strip())
    return list(map(b" ".join, lines))
