"""The calls that are made in the parser's process. Each imports what it needs there, so the parent need not."""

from dataclasses import replace
from datetime import datetime

from provenance.model.web import Page, Response, Snapshot


def parse(response: Response) -> Page:
    from provenance.pages.extract import read_page

    return read_page(response)


def pack(response: Response, sha256: str, taken: datetime) -> Snapshot:
    from provenance.store.warc import pack_response

    return pack_response(response, sha256, taken)


def parse_and_pack(response: Response, real_url: str, sha256: str, taken: datetime) -> tuple[Page, Snapshot | None]:
    """Links are resolved against `real_url`, which may hold a secret. With no hash, no snapshot is wanted."""
    return parse(replace(response, url=real_url)), pack(response, sha256, taken) if sha256 else None


def quote(response: Response, claim: str) -> dict[int, str] | None:
    """A figure may stand anywhere on a page, watched or not. None if it has no text."""
    from provenance.pages.extract import read_content
    from provenance.pages.sentences import split_sentences
    from provenance.quantities import passages

    blocks = read_content(response.body, response.headers.get("content-type", "")).blocks
    return passages(claim, (each for block in blocks for each in split_sentences(block.shown))) if blocks else None
