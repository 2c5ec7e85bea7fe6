"""What to tell a person, where it depends on more than one code."""

from provenance.model.codes import FIND_IT, NOTHING, Code
from provenance.model.report import Result

__all__ = ["DEAD_ARTIFACT", "FIND_IT", "NOTHING", "WAIVED", "WITH_NO_ADDRESS", "why"]

DEAD_ARTIFACT = "Find where it went and change the URL, or remove the artifact."
WAIVED = "Nothing until the waiver expires."
WITH_NO_ADDRESS = {Code.TITLE_MISMATCH: "If it is the work you mean, correct the title."}


def why(result: Result) -> str:
    return result.reason.label + (f": {result.detail}" if result.detail else "")
