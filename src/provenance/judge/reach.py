"""Whether a run can be believed, or our own network is at fault."""

from dataclasses import dataclass, field

from provenance.model.codes import Reason, Verdict
from provenance.model.outcomes import Observation
from provenance.urls import site

MANY_HOSTS = 8
_UNREACHED = frozenset({Reason.NO_SUCH_HOST, Reason.UNRESOLVABLE, Reason.REFUSED, Reason.NO_ROUTE})


@dataclass
class Reach:
    """Which sites took a connection. One that was failing already is no sign of trouble at our end."""

    tried: bool = False
    reached: dict[str, bool] = field(default_factory=dict)

    def note(self, seen: Observation) -> None:
        if seen.verdict.verdict is Verdict.SKIPPED or seen.verdict.reason in (
            Reason.INVALID_URL,
            Reason.INTERNAL_ERROR,
        ):
            return
        self.tried = True
        fetched = seen.fetched
        if fetched is None or fetched.failure is Reason.NOT_ASKED:
            return
        name = site(seen.cited.url)
        streaks = seen.history.streaks
        if fetched.hops or fetched.failure not in _UNREACHED:
            self.reached[name] = True
        elif not streaks or streaks[-1].reason not in _UNREACHED:
            self.reached.setdefault(name, False)

    def inconclusive_reason(self, *, anyone_answered: bool) -> str:
        """Why the run cannot be believed, or nothing."""
        if self.tried and not anyone_answered:
            return "no site answered, and neither did a canary"
        failed = sum(not reached for reached in self.reached.values())
        if len(self.reached) >= MANY_HOSTS and failed * 2 > len(self.reached):
            return f"{failed} of {len(self.reached)} sites took no connection"
        return ""
