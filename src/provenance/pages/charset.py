"""A page's bytes as text: by its BOM, as UTF-8 if it is valid, by its label, or else by detection."""

import codecs
import re

import webencodings

# In the header, which is put first, in a <meta> or in an XML declaration. A script's `charset` is not the page's.
_LABEL = re.compile(
    rb"(?:(?:\A.{0,200}?|<meta[^>]{0,200}?)charset|<\?xml[^>]{0,100}encoding)\s*=\s*[\"']?([\w:.-]+)", re.I
)
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(body: bytes, content_type: str) -> str:
    if body.startswith(_BOMS):
        return str(webencodings.decode(body, "utf-8")[0])
    try:
        return body.decode()  # text in another encoding is almost never valid UTF-8, so this outranks a label
    except UnicodeDecodeError:
        label = _LABEL.search(content_type.encode(errors="replace") + b"\n" + body[:65536])
    encoding = webencodings.lookup(label[1].decode()) if label else None
    if encoding:
        return str(webencodings.decode(body, encoding)[0])

    import charset_normalizer  # slow to import, and seldom needed

    return str(charset_normalizer.from_bytes(body).best() or body.decode("cp1252", "replace"))
