"""The authors of a BibTeX entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from provenance.model.records import Author
from provenance.text.titles import plain


@dataclass(frozen=True)
class Authors(Sequence[Author]):
    """They are split when they are first used, which is slow, and most checks never use them."""

    written: str

    def __getitem__(self, place: Any) -> Any:
        return self._authors[place]

    def __len__(self) -> int:
        return len(self._authors)

    @cached_property
    def _authors(self) -> tuple[Author, ...]:
        from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

        names = (name for name in split_multiple_persons_names(self.written) if name != "others")
        split = (parse_single_name_into_parts(name, strict=False) for name in names)
        return tuple(Author(from_tex(" ".join(name.von + name.last)), from_tex(" ".join(name.first))) for name in split)


def from_tex(tex: str) -> str:
    """Text as a reader of the bibliography sees it."""
    return " ".join(plain(tex).replace("{", "").replace("}", "").replace("~", " ").split())
