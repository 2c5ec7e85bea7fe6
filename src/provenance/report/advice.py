"""What to tell a person, where it depends on more than one code."""

from provenance.model.codes import FIND_IT, NOTHING
from provenance.model.report import Result

__all__ = ["DEAD_ARTIFACT", "FIND_IT", "NOTHING", "WAIVED", "why"]

DEAD_ARTIFACT = "Find where it went and change the URL, or remove the artifact."
WAIVED = "Nothing until the waiver expires."


def why(result: Result) -> str:
    return result.reason.label + (f": {result.detail}" if result.detail else "")
