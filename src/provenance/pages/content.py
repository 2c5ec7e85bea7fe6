"""A document's text and traits, whatever its format. This stays in memory; only a `Page` is stored."""

from dataclasses import dataclass, field
from typing import Literal

from provenance.pages.blocks import Block


@dataclass(frozen=True, slots=True)
class Content:
    """A parsed document."""

    kind: Literal["html", "text", "pdf", "opaque"]
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    headings: tuple[str, ...] = ()
    meta: dict[str, str] = field(default_factory=dict)
    markup: str = ""
    noscript: str = ""
    frames: tuple[str, ...] = ()
    has_script: bool = False
    has_media: bool = False
    has_password_field: bool = False
    has_empty_mount: bool = False
    acts_by_itself: bool = False

    @property
    def prose_words(self) -> int:
        return sum(block.words for block in self.blocks if block.prose)
