"""Whether a run can be believed, or this machine is at fault."""

import ipaddress

from provenance.model.codes import Reason
from provenance.model.web import Traffic
from provenance.text.words import counted

MANY_SITES = 8
CLOCK_TOLERANCE = 86400  # seconds
_UNREACHED = frozenset({Reason.NO_SUCH_HOST, Reason.UNRESOLVABLE, Reason.REFUSED, Reason.NO_ROUTE})
# Proxies such as Clash and Surge resolve every name into the first of these.
_PRIVATE_RANGES = ("198.18.0.0/15", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")


def most_sites_unreached(traffic: Traffic) -> bool:
    """If so, a name that does not resolve may be our resolver's fault."""
    unreached = sum(reason in _UNREACHED for reason in traffic.failed.values())
    total = len(traffic.failed) + len(traffic.answered)
    return total >= MANY_SITES and unreached * 2 > total


def wants_canaries(traffic: Traffic) -> bool:
    """Whether something is amiss that a site known to be sound can explain."""
    nobody_answered = bool(traffic.failed) and not traffic.answered
    return nobody_answered or bool(traffic.private) or _clock_error(traffic) is not None


def inconclusive_reason(traffic: Traffic, canaries: set[str]) -> str:
    """Why the run cannot be believed, or nothing. `canaries` are their sites, and have been asked if wanted."""
    if private := [address for name, address in traffic.private.items() if name in canaries]:
        return f"even the canaries resolve to private addresses; add {_range_of(private[0])} to `network.allow`"
    if traffic.failed and not traffic.answered:
        if Reason.CERTIFICATE in traffic.failed.values():
            return "no site's certificate could be verified; name this network's authority in SSL_CERT_FILE"
        return "no site answered, and neither did a canary"
    days = _clock_error(traffic)
    if days is not None and len(traffic.answered) > 1:
        return f"this machine's clock is {counted(abs(days), 'day')} {'ahead of' if days > 0 else 'behind'} the web's"
    return ""


def _clock_error(traffic: Traffic) -> int | None:
    """The days by which we are ahead, if most of the sites that answered say that we are ahead or behind."""
    for sign in (1, -1):
        errors = sorted(error for error in traffic.answered.values() if error and error * sign > CLOCK_TOLERANCE)
        if len(errors) * 2 > len(traffic.answered):
            return round(errors[len(errors) // 2] / 86400)
    return None


def _range_of(text: str) -> str:
    address = ipaddress.ip_address(text.partition("%")[0])
    return next((each for each in _PRIVATE_RANGES if address in ipaddress.ip_network(each)), str(address))
