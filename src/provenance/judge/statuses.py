"""The verdict that a connection and a status give, before the page is looked at."""

from provenance.model.codes import Reason, Verdict
from provenance.model.outcomes import UrlVerdict
from provenance.model.web import Fetched
from provenance.text.redaction import has_secret

_BY_STATUS = {
    401: Reason.SIGN_IN,
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    410: Reason.GONE,
    429: Reason.RATE_LIMITED,
    451: Reason.BLOCKED,
}


def because(reason: Reason, detail: str = "") -> UrlVerdict:
    return UrlVerdict(reason.verdict, reason, detail)


def dead(reason: Reason, detail: str) -> UrlVerdict:
    """Also for a reason that is not deadly by itself."""
    return UrlVerdict(Verdict.DEAD, reason, detail)


def status_verdict(fetched: Fetched) -> UrlVerdict | None:
    """None for a success, whose page has to be judged."""
    if fetched.failure is Reason.PRIVATE_ADDRESS and fetched.hops:
        return because(Reason.BAD_REDIRECT, fetched.detail)
    if fetched.failure:
        return because(fetched.failure, fetched.detail)
    status = f"HTTP {fetched.status}"
    if fetched.wall:
        return because(Reason.BOT_WALL, f"{fetched.wall}, {status}")
    if 200 <= fetched.status < 300 or fetched.unchanged:
        return None
    if 500 <= fetched.status < 600:
        return because(Reason.SERVER_ERROR, status)
    return because(_BY_STATUS.get(fetched.status, Reason.UNEXPECTED_STATUS), status)


def moved_for_good(fetched: Fetched) -> bool:
    """Whether only permanent redirects led to an address that can be cited."""
    is_permanent = bool(fetched.hops) and all(hop.status in (301, 308) for hop in fetched.hops)
    return is_permanent and fetched.status < 400 and not has_secret(fetched.url)
