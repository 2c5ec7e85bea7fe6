"""The words of a report: verdicts, the reasons for them, and findings."""

from enum import StrEnum, auto


class Verdict(StrEnum):
    ALIVE = auto()
    DEAD = auto()
    UNKNOWN = auto()
    SKIPPED = auto()


class Reason(StrEnum):
    READ = auto()
    DOWNLOAD = auto()
    ARXIV_RECORD = auto()
    VOUCHED = auto()

    NOT_FOUND = auto()
    GONE = auto()
    NO_SUCH_HOST = auto()
    SOFT_NOT_FOUND = auto()
    SENT_HOME = auto()
    PARKED = auto()
    UNREGISTERED_DOI = auto()

    REFUSED = auto()
    UNRESOLVABLE = auto()
    SERVER_ERROR = auto()

    BOT_WALL = auto()
    SIGN_IN = auto()
    SCRIPT_SHELL = auto()
    FORBIDDEN = auto()
    RATE_LIMITED = auto()
    TIMEOUT = auto()
    REDIRECT_LOOP = auto()
    CERTIFICATE = auto()
    UNEXPECTED_STATUS = auto()
    NOT_ASKED = auto()

    BLOCKED = auto()
    PLACEHOLDER = auto()
    CATCH_ALL = auto()
    LOOKS_MISSING = auto()
    CONFLICTING = auto()
    BAD_REDIRECT = auto()
    BROKEN_REPLY = auto()
    UNREADABLE = auto()
    INVALID_URL = auto()
    NO_ROUTE = auto()
    OFFLINE = auto()
    INTERNAL_ERROR = auto()

    OTHER_SCHEME = auto()
    PRIVATE_ADDRESS = auto()
    EXCLUDED = auto()


# Failures that become `dead` when they last.
RIPENING = frozenset({Reason.REFUSED, Reason.UNRESOLVABLE, Reason.SERVER_ERROR})


class Code(StrEnum):
    RETRACTED = auto()
    WITHDRAWN = auto()
    CONCERN = auto()
    CONTENT_REPLACED = auto()
    FIGURE_GONE = auto()
    TITLE_MISMATCH = auto()
    CORRECTED = auto()
    NEW_VERSION = auto()
    CONTENT_CHANGED = auto()
    DATE_MISMATCH = auto()
    LONG_UNCONFIRMED = auto()
    RETITLED = auto()
    MOVED = auto()
    PUBLISHED = auto()
    REPOSITORY_ARCHIVED = auto()
    RECOVERED = auto()


RETRACTIONS = (Code.RETRACTED, Code.WITHDRAWN)  # the paper no longer stands
# Codes are declared most serious first.
SERIOUSNESS = {code: rank for rank, code in enumerate(Code)}


class Rule(StrEnum):
    """Kinds of suggestion, most serious first."""

    STATUS = auto()
    EVIDENCE_LEVEL = auto()
    URL = auto()
    ACCEPT_CHANGE = auto()
    TITLE = auto()
    PUBLISHED_DATE = auto()
    ACCESSED_AT = auto()
