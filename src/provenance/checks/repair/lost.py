"""Which citations are lost, and when to look for them again."""

from typing import Any

from provenance.checks.interface import Case
from provenance.judge.captures import may_tell_the_archive
from provenance.model.codes import Code, Verdict
from provenance.model.memos import Topic

SEARCH_AGAIN_DAYS = 30


def is_lost(case: Case) -> bool:
    """A permanent identifier is left alone, since its registry can mend it and we cannot.

    So is an address with a secret, which would be told to others, and one that is a copy already.
    """
    is_permanent = any(ref.is_work and ref.authoritative for ref, _ in case.seen.answers)
    is_gone = case.verdict is Verdict.DEAD or case.has(Code.CONTENT_REPLACED)
    return is_gone and not is_permanent and may_tell_the_archive(case.url)


def is_due(case: Case, topic: Topic[Any]) -> bool:
    """Whether the search that this memo remembers is to be made now."""
    return case.run.may_search and not case.seen.history.is_recent(topic, case.run.now, SEARCH_AGAIN_DAYS)
