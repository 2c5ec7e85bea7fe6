"""The codes in a report: verdicts, their reasons, findings and kinds of suggestion, each with its plain words."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple, Self

NOTHING = "Nothing."
FIND_IT = "Find where it went and change the URL, or cite an archived copy."
_WAIT = "Nothing yet; it counts as dead if this lasts 14 days."
_OPEN = "Nothing now; if it lasts, open it yourself and confirm it."
_LOOK = "Open it yourself, then fix the URL or confirm it."
_REVIEW = "Read the notice, then correct what rests on it, or confirm the source if that still stands."


class Verdict(StrEnum):
    """Whether an address still leads to what was cited."""

    ALIVE = auto()
    DEAD = auto()
    UNKNOWN = auto()
    SKIPPED = auto()


class Group(Enum):
    """What a reason says about an address."""

    ALIVE = auto()
    DEAD = auto()
    FAILING = auto()  # unknown at first, and dead if it lasts
    CLOSED = auto()  # we were kept out, which says nothing against the page, so a registry may vouch for it
    DOUBTFUL = auto()
    SKIPPED = auto()


_VERDICTS = {Group.ALIVE: Verdict.ALIVE, Group.DEAD: Verdict.DEAD, Group.SKIPPED: Verdict.SKIPPED}


class Reason(StrEnum):
    """Why an address has its verdict."""

    group: Group
    label: str
    advice: str

    def __new__(cls, code: str, group: Group = Group.DOUBTFUL, label: str = "", advice: str = NOTHING) -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.group, member.label, member.advice = group, label, advice
        return member

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS.get(self.group, Verdict.UNKNOWN)

    READ = "read", Group.ALIVE, "We read it"
    DOWNLOAD = "download", Group.ALIVE, "It is a download, whose text is not compared"
    ARXIV_RECORD = "arxiv_record", Group.ALIVE, "arXiv's API has it"
    VOUCHED = "vouched", Group.ALIVE, "We could not read the page, but know that it exists"
    TRANSLATED = "translated", Group.ALIVE, "It was served in another language, so its text is not compared"

    NOT_FOUND = "not_found", Group.DEAD, "Not found", FIND_IT
    GONE = "gone", Group.DEAD, "Removed for good", FIND_IT
    NO_SUCH_HOST = "no_such_host", Group.DEAD, "The domain no longer exists", FIND_IT
    SOFT_NOT_FOUND = "soft_not_found", Group.DEAD, "A not-found page served as a success", FIND_IT
    SENT_HOME = "sent_home", Group.DEAD, "Redirected to a home page or an index", FIND_IT
    PARKED = "parked", Group.DEAD, "The domain is parked or for sale", FIND_IT
    UNREGISTERED_DOI = "unregistered_doi", Group.DEAD, "The DOI is not registered", "Look for a typo in the DOI."

    REFUSED = "refused", Group.FAILING, "The server takes no connections", _WAIT
    UNRESOLVABLE = "unresolvable", Group.FAILING, "The domain's name could not be looked up", _WAIT
    SERVER_ERROR = "server_error", Group.FAILING, "The server reports an error of its own", _WAIT

    BOT_WALL = "bot_wall", Group.CLOSED, "A bot wall is in the way", _OPEN
    SIGN_IN = "sign_in", Group.CLOSED, "It asks for a sign-in or for consent", _OPEN
    SCRIPT_SHELL = "script_shell", Group.CLOSED, "The page is empty without JavaScript", _OPEN
    FORBIDDEN = "forbidden", Group.CLOSED, "The site forbids us", _OPEN
    RATE_LIMITED = (
        "rate_limited",
        Group.CLOSED,
        "The site asks us to slow down",
        "If it lasts, raise this host's `interval` in the configuration.",
    )
    TIMEOUT = "timeout", Group.CLOSED, "It did not answer in time", _OPEN
    REDIRECT_LOOP = "redirect_loop", Group.CLOSED, "It redirects in a circle", _OPEN
    CERTIFICATE = "certificate", Group.CLOSED, "Its secure connection cannot be trusted", _OPEN
    UNEXPECTED_STATUS = "unexpected_status", Group.CLOSED, "It answers with an unusual status", _OPEN
    NOT_ASKED = "not_asked", Group.CLOSED, "The site was too slow or unwilling for us to finish", _OPEN
    BROKEN_REPLY = "broken_reply", Group.CLOSED, "The response was dropped, cut off or malformed", _OPEN
    NO_ROUTE = "no_route", Group.CLOSED, "No connection to it could be made from this machine", _OPEN

    BLOCKED = "blocked", Group.DOUBTFUL, "Blocked for legal or policy reasons", _LOOK
    PLACEHOLDER = "placeholder", Group.DOUBTFUL, "A blank, maintenance or default page stands in its place", _OPEN
    CATCH_ALL = "catch_all", Group.DOUBTFUL, "The site gives this same page for a made-up address", _LOOK
    LOOKS_MISSING = "looks_missing", Group.DOUBTFUL, "It looks removed, but we cannot be sure", _LOOK
    NOT_THE_DOCUMENT = "not_the_document", Group.DOUBTFUL, "A web page stands where a document should be", _LOOK
    CONFLICTING = "conflicting", Group.DOUBTFUL, "It is reported missing, yet seems to be there", _LOOK
    BAD_REDIRECT = "bad_redirect", Group.DOUBTFUL, "It redirects to an address that we do not request", _LOOK
    UNREADABLE = "unreadable", Group.DOUBTFUL, "The response could not be decoded or parsed", _OPEN
    TEMPLATE = (
        "template",
        Group.DOUBTFUL,
        "It is missing, but seems to have a part that the reader fills in",
        "If it is only a pattern, set it as code, or add it to `exclude`.",
    )
    RUN_ON = (
        "run_on",
        Group.DOUBTFUL,
        "It is missing, but its end may belong to the sentence",
        "Make it a link, or put a space after the address.",
    )
    INVALID_URL = "invalid_url", Group.DOUBTFUL, "It is not a usable web address", "Correct the URL."
    OFFLINE = "offline", Group.DOUBTFUL, "This machine's network may be at fault", "Check the network, and run again."
    INTERNAL_ERROR = (
        "internal_error",
        Group.DOUBTFUL,
        "provenance failed on it",
        "Report the traceback in the log as a bug.",
    )

    OTHER_SCHEME = "other_scheme", Group.SKIPPED, "Not an http or https address"
    MAKES_CAPTURE = (
        "makes_capture",
        Group.SKIPPED,
        "Asking for it would make a Wayback capture",
        "Cite a capture, whose address has /web/ and a time in place of /save/.",
    )
    PRIVATE_ADDRESS = "private_address", Group.SKIPPED, "A private address", "To check it, add it to `network.allow`."
    EXAMPLE = "example", Group.SKIPPED, "A domain that is reserved for examples"
    EXCLUDED = "excluded", Group.SKIPPED, "Excluded by the configuration"


class _Labelled(StrEnum):
    """Codes that are declared most serious first."""

    label: str
    advice: str
    rank: int

    def __new__(cls, code: str, label: str = "", advice: str = NOTHING) -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.label, member.advice, member.rank = label, advice, len(cls.__members__)
        return member


class Code(_Labelled):
    """What a check found."""

    RETRACTED = "retracted", "Retracted", _REVIEW
    WITHDRAWN = "withdrawn", "Withdrawn", _REVIEW
    CONCERN = "concern", "Expression of concern", _REVIEW
    CONTENT_REPLACED = (
        "content_replaced",
        "Now something else",
        "Cite the source's new address or an archived copy, unless it is still the source.",
    )
    QUOTE_GONE = "quote_gone", "A quote is gone", "Pin the source as it was, or correct the claim or the quote."
    FIGURE_GONE = "figure_gone", "A cited figure is gone", "Pin the source as it was, or correct the claim."
    TITLE_MISMATCH = (
        "title_mismatch",
        "Title differs",
        "Check that the URL is the right paper's, then correct the URL or the title.",
    )
    AUTHORS_MISMATCH = (
        "authors_mismatch",
        "Authors differ",
        "Check that it is the work you mean, then correct the authors.",
    )
    CORRECTED = "corrected", "Corrected", "Read the correction; if what rests on the source stands, confirm it."
    NEW_VERSION = "new_version", "New version", "Read the new version, then accept it or pin the old one."
    CONTENT_CHANGED = (
        "content_changed",
        "Text changed",
        "Read the change; if the source still says what it is cited for, accept it.",
    )
    ANCHOR_MISSING = "anchor_missing", "A section is missing", "Find the section, and correct what follows the `#`."
    DATE_MISMATCH = "date_mismatch", "Date differs", "Correct the date, or the URL if it is the wrong paper's."
    MISSING_IN_ARCHIVE = "missing_in_archive", "The archive finds it missing", _LOOK
    LONG_UNCONFIRMED = "long_unconfirmed", "Not seen for a long time", _LOOK
    FOUND_AGAIN = "found_again", "Found at a new address", "Open the new address, and take it if it is the source."
    CHANGES_OFTEN = "changes_often", "Changes often", "If it is meant to change, mark it as living."
    NOT_INDEXED = "not_indexed", "Not in the indexes", "Indexes lack many real works. If it has an address, add it."
    RETITLED = "retitled", "Retitled", "Take the new title, or pin the old version in the URL."
    MOVED = "moved", "Moved", "Take the new address."
    PUBLISHED = "published", "Published", "Consider citing the published version too."
    REPOSITORY_ARCHIVED = "repository_archived", "Repository archived"
    RECOVERED = "recovered", "Recovered"
    FIGURE_UNSUPPORTED = "figure_unsupported", "A figure is in no source", "Correct the claim, or cite its source."
    LEVEL_UNSUPPORTED = "level_unsupported", "The level is not borne out", "Add the evidence, or lower the level."
    UNVERIFIED = "unverified", "No primary source was seen", "Open one and confirm it, or cite one that can be read."
    REVIEW_DUE = "review_due", "A review is due", "Review the status, then mark the event as reviewed."


RETRACTIONS = (Code.RETRACTED, Code.WITHDRAWN)
TEXT_CODES = (Code.CONTENT_REPLACED, Code.CONTENT_CHANGED, Code.FIGURE_GONE)


class Rule(_Labelled):
    """What a suggestion would change."""

    STATUS = "status", "Change the status"
    EVIDENCE_LEVEL = "evidence_level", "Change the evidence level"
    ARTIFACT = "artifact", "Add the artifact"
    URL = "url", "Change the URL"
    ACCEPT_CHANGE = "accept_change", "Accept the change"
    TITLE = "title", "Change the title"
    PUBLISHED_DATE = "published_date", "Correct the date"
    IDENTIFIER = "identifier", "Add the DOI"
    REVIEWED = "reviewed", "Mark as reviewed"
    ACCESSED_AT = "accessed_at", "Refresh accessed_at"


RULES_OF_EVENTS = (Rule.STATUS, Rule.EVIDENCE_LEVEL, Rule.ARTIFACT)  # the others edit one citation


class UsualTerms(NamedTuple):
    """The reason that is recorded for a kind of decision, and how long it holds, unless a person says otherwise."""

    reason: str
    days: int | None


USUAL_TERMS = {
    "dismiss": UsualTerms("Not wanted", 365),
    "waive": UsualTerms("Looking for its new address", 30),
    "confirm": UsualTerms("Read it", 180),
    "living": UsualTerms("It is kept up to date", 3650),
    "quote": UsualTerms("It is what the source is cited for", None),
}
