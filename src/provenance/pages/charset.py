"""Bytes to text, as a browser would decode them."""

import codecs
import re

import webencodings

_IN_HEADER = re.compile(r"charset\s*=\s*[\"']?([\w:.-]+)", re.I)
_IN_MARKUP = re.compile(rb"<(?:meta|\?xml)\s[^>]{0,300}?(?:charset|encoding)\s*=\s*[\"']?([\w:.-]+)", re.I)
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(body: bytes, content_type: str) -> str:
    if body.startswith(_BOMS):
        return str(webencodings.decode(body, "utf-8")[0])
    in_header = _IN_HEADER.search(content_type)
    labels = [in_header[1]] if in_header else []
    if body.isascii() and (b"\0" in body[:100] or b"\x1b" in body):
        labels += ["utf-16"] if b"\0" in body[:100] else ["iso-2022-jp"]
    else:
        # Text in another encoding is almost never valid UTF-8, so this outranks a wrong label.
        labels.insert(0, "utf-8")
        if body.isascii():
            return body.decode()
    for label in [*labels, *(match.decode() for match in _IN_MARKUP.findall(body, 0, 65536)[:1])]:
        if encoding := webencodings.lookup("gb18030" if label.lower() in ("gb2312", "gbk") else label):
            text: str = encoding.codec_info.decode(body, "replace")[0]
            # A few stray bytes do not disprove a label.
            if text.count("\ufffd") * 20 <= len(body) - len(body.decode("ascii", "ignore")):
                return text
    return _guess(body)


def _guess(body: bytes) -> str:
    import charset_normalizer

    # Markup and scripts are ASCII, and drown the evidence.
    sample = b" ".join(run for run in re.findall(rb"[^<>]+", body[: 2**20]) if not run.isascii())
    runs = re.findall(rb"[\x80-\xff]+", sample)
    # Scattered accents fit every Latin code page, and the web's default is then the likeliest.
    scattered = sum(map(len, runs)) < min(1.3 * len(runs), len(sample) / 4)
    best = None if scattered else charset_normalizer.from_bytes(sample).best()
    return body.decode(best.encoding if best else "cp1252", "replace")
