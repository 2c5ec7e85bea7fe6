"""A document's text and traits, whatever its format. This stays in memory; only a `Page` is stored."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from provenance.pages.blocks import Block

# Words of prose: about the most that an error page or a wall says, and the most that a wordy one does.
NOTICE = 60
LONG_NOTICE = 250


@dataclass(frozen=True)
class Content:
    """A parsed document."""

    kind: Literal["html", "text", "pdf", "opaque"]
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    headings: tuple[str, ...] = ()
    meta: dict[str, str] = field(default_factory=dict)
    language: str = ""
    canonical: str = ""
    translations: tuple[tuple[str, str], ...] = ()  # languages and their addresses
    linked_data: tuple[str, ...] = ()  # JSON-LD
    sections: dict[str, str] = field(default_factory=dict)  # headings by their ids
    anchors: tuple[str, ...] = ()
    # The rest is read only from short pages.
    markup: str = ""
    scripts: tuple[str, ...] = ()
    noscript: str = ""
    frames: tuple[str, ...] = ()
    has_script: bool = False
    has_media: bool = False
    has_password_field: bool = False
    has_empty_mount: bool = False
    acts_by_itself: bool = False

    @property
    def is_of_a_paper(self) -> bool:
        return bool(self.meta.get("citation_title") or self.meta.get("citation_doi"))

    @cached_property
    def own_words(self) -> int:
        """All that is not boilerplate or links, so that a page is not taken for empty where its prose was missed."""
        return sum(block.words for block in self.blocks if block.watched or not (block.boilerplate or block.linked))

    @cached_property
    def prose_words(self) -> int:
        return sum(block.words for block in self.blocks if block.prose)
