"""Receipts: what can be shown of a citation without publishing its source."""

from dataclasses import dataclass
from datetime import date, datetime

from provenance.model.codes import Verdict
from provenance.model.history import Origin
from provenance.model.report import Comparison


@dataclass(frozen=True, slots=True)
class Receipt:
    """One citation. What is unknown is None or empty."""

    event: str
    url: str
    cited_on: date | None = None  # the first `accessed_at` that we saw
    # These three, and the passages, are of the citation's earliest baseline.
    read_at: datetime | None = None
    origin: Origin | None = None
    sha256: str | None = None
    quotes: tuple[str, ...] = ()
    passages: tuple[str, ...] = ()
    copy: str | None = None  # a third party's lasting address
    verdict: Verdict | None = None
    content: Comparison | None = None
    claim_id: str | None = None  # names the citing text for which passages were sought, once they have been
