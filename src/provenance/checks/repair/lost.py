"""Which citations are lost, when to look for them, and how a lost page is known again."""

import re
from dataclasses import dataclass
from typing import Any

from provenance.checks.interface import Case
from provenance.judge.captures import may_tell_the_archive
from provenance.judge.drift import REPLACED_BELOW, surviving
from provenance.judge.visit import SAME_TEXT
from provenance.model.codes import Code, Verdict
from provenance.model.memos import Topic
from provenance.model.web import Page
from provenance.text.titles import fold, is_sequel_mark, same_title
from provenance.text.words import unpack

MOST_OF_THE_TEXT = 0.7  # pages made from one template can share half of theirs
FEWEST_SENTENCES = 3  # by which a page can be known
HAS_ITS_TEXT = "it has the text that was cited"
HAS_ITS_TITLE = "its own title is the cited one"
_SITE_NAME = re.compile(r" [|·•»—–-] (?=[^|·•»—–]+$)| :: ")


def is_lost(case: Case) -> bool:
    """A permanent identifier is left alone, since its registry can mend it and we cannot.

    So is an address with a secret, which would be told to others, and one that is a copy already.
    """
    is_permanent = any(ref.is_work and ref.authoritative for ref, _ in case.seen.answers)
    is_gone = case.verdict is Verdict.DEAD or case.has(Code.CONTENT_REPLACED)
    return is_gone and not is_permanent and may_tell_the_archive(case.url)


def is_due(case: Case, topic: Topic[Any]) -> bool:
    """Whether the search that this memo remembers is to be made now."""
    return case.run.may_search and not case.history.is_recent(topic, case.run.now)


@dataclass(frozen=True, slots=True)
class LostPage:
    """What we know of the page that is looked for. A wrong address is worse than none, so every doubt is a no."""

    url: str
    titles: tuple[str, ...]  # as it is cited
    page: Page | None  # as it was read, by us or by the archive

    @property
    def names(self) -> tuple[str, ...]:
        """Whatever it may be called in its new address."""
        own = self.page.headline if self.page else None
        return tuple(filter(None, dict.fromkeys((*self.titles, own))))

    def evidence_in(self, page: Page) -> str | None:
        """What shows that a page is this one, if anything does."""
        known = self.page
        if known and known.kind == page.kind and len(unpack(known.prose)) >= FEWEST_SENTENCES:
            kept = surviving(known, page)
            # A listing may hold the whole of the text too, among much else.
            if kept >= MOST_OF_THE_TEXT and surviving(page, known) >= SAME_TEXT:
                return HAS_ITS_TEXT
            if kept < REPLACED_BELOW:
                return None  # at most a namesake
        return HAS_ITS_TITLE if any(_is_titled(page, title) for title in self.titles) else None


def _is_titled(page: Page, title: str) -> bool:
    headline = page.headings[0] if page.headings else ""
    if same_title(title, [page.citation_title, headline]):
        return True
    if fold(title) in fold(headline):
        return False  # a sequel, or a page about it
    cuts = (cut for cut in _SITE_NAME.finditer(page.title) if not is_sequel_mark(page.title[cut.end() :]))
    return same_title(title, [page.title, *(page.title[: cut.start()] for cut in cuts)])
