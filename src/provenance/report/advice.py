"""Each reason and finding in plain words, and what to do about it."""

from provenance.model.codes import Code, Reason, Rule
from provenance.model.report import Result

_REPLACE = "Find where it went and change the URL, or cite an archived copy."
_WAIT = "Nothing yet; it counts as dead if this lasts 14 days."
_OPEN = "Nothing now; if it lasts, open it yourself and run `provenance confirm`."
_LOOK = "Open it yourself, then fix the URL or run `provenance confirm`."
NOTHING = "Nothing."

REASONS: dict[Reason, tuple[str, str]] = {
    Reason.READ: ("We read it", NOTHING),
    Reason.DOWNLOAD: ("It is served as a download, whose text is not compared", NOTHING),
    Reason.ARXIV_RECORD: ("arXiv's API has it", NOTHING),
    Reason.VOUCHED: ("The page is closed to us, and its registry vouches for it", NOTHING),
    Reason.NOT_FOUND: ("Not found", _REPLACE),
    Reason.GONE: ("Removed for good", _REPLACE),
    Reason.NO_SUCH_HOST: ("The domain no longer exists", _REPLACE),
    Reason.SOFT_NOT_FOUND: ("A not-found page served as a success", _REPLACE),
    Reason.SENT_HOME: ("Sent to an unrelated home page", _REPLACE),
    Reason.PARKED: ("The domain is parked or for sale", _REPLACE),
    Reason.UNREGISTERED_DOI: ("The DOI is not registered", "Look for a typing error in the DOI."),
    Reason.REFUSED: ("The server refuses connections", _WAIT),
    Reason.UNRESOLVABLE: ("The domain's name servers fail", _WAIT),
    Reason.SERVER_ERROR: ("The server reports an error of its own", _WAIT),
    Reason.BOT_WALL: ("A bot wall is in the way", _OPEN),
    Reason.SIGN_IN: ("It asks for a sign-in or for consent", _OPEN),
    Reason.SCRIPT_SHELL: ("The page is empty without JavaScript", _OPEN),
    Reason.FORBIDDEN: ("The site forbids us", _OPEN),
    Reason.RATE_LIMITED: ("The site asks us to slow down", "If it lasts, raise this host's `interval` in the config."),
    Reason.TIMEOUT: ("It did not answer in time", _OPEN),
    Reason.REDIRECT_LOOP: ("It redirects in a circle", _OPEN),
    Reason.CERTIFICATE: ("Its secure connection cannot be trusted", _OPEN),
    Reason.UNEXPECTED_STATUS: ("It answers with an unusual status", _OPEN),
    Reason.NOT_ASKED: ("Not asked, out of courtesy to a site that is slow or refusing", _OPEN),
    Reason.BLOCKED: ("Blocked for legal or policy reasons", _LOOK),
    Reason.PLACEHOLDER: ("A blank, maintenance or default page stands in its place", _OPEN),
    Reason.CATCH_ALL: ("The site gives this same page for a made-up address", _LOOK),
    Reason.LOOKS_MISSING: ("It looks removed, but the evidence falls short", _LOOK),
    Reason.CONFLICTING: ("The page is not found, yet its registry has it", _LOOK),
    Reason.BAD_REDIRECT: ("It redirects to somewhere that we do not go", _LOOK),
    Reason.BROKEN_REPLY: ("The reply was dropped, cut off or malformed", _OPEN),
    Reason.UNREADABLE: ("The reply could not be decoded or parsed", _OPEN),
    Reason.INVALID_URL: ("It is not a usable web address", "Correct the URL."),
    Reason.NO_ROUTE: ("No connection to it could be made from this machine", _OPEN),
    Reason.OFFLINE: ("The run was inconclusive", "Check this machine's network, and run again."),
    Reason.INTERNAL_ERROR: ("provenance failed on it", "Report the traceback in the log as a bug."),
    Reason.OTHER_SCHEME: ("Not an http or https address", NOTHING),
    Reason.PRIVATE_ADDRESS: ("A private address", "To check it, add its range to `network.allow`."),
    Reason.EXCLUDED: ("Excluded by the configuration", NOTHING),
}

_REREAD = "Read the change; if the source still supports the event, accept it."
_REVIEW = "Read the notice, then change the event's status, or run `provenance confirm` if it stands."
FINDINGS: dict[Code, tuple[str, str]] = {
    Code.RETRACTED: ("Retracted", _REVIEW),
    Code.WITHDRAWN: ("Withdrawn", _REVIEW),
    Code.CONCERN: ("Expression of concern", _REVIEW),
    Code.CONTENT_REPLACED: ("Now something else", "Cite the source's new address or an archived copy."),
    Code.FIGURE_GONE: ("A cited figure is gone", "Check the event's claim against the source."),
    Code.TITLE_MISMATCH: (
        "Another title",
        "Check that the URL is the right paper's, then correct the URL or the title.",
    ),
    Code.CORRECTED: ("Corrected", "Read the correction; if the claim stands, set `accessed_at` to today."),
    Code.NEW_VERSION: ("New version", "Read the new version, then accept it or pin the old one in the URL."),
    Code.CONTENT_CHANGED: ("Text changed", _REREAD),
    Code.DATE_MISMATCH: ("Another date", "Correct `published_date`, or the URL if it is the wrong paper's."),
    Code.LONG_UNCONFIRMED: ("Long unconfirmed", _LOOK),
    Code.RETITLED: ("Retitled", "Take the new title, or pin the old version in the URL."),
    Code.MOVED: ("Moved", "Take the new address."),
    Code.PUBLISHED: ("Published", "Consider citing the published version too."),
    Code.REPOSITORY_ARCHIVED: ("Repository archived", NOTHING),
    Code.RECOVERED: ("Recovered", NOTHING),
}

RULES: dict[Rule, str] = {
    Rule.STATUS: "Change the status",
    Rule.EVIDENCE_LEVEL: "Change the evidence level",
    Rule.URL: "Change the URL",
    Rule.ACCEPT_CHANGE: "Accept the change",
    Rule.TITLE: "Change the title",
    Rule.PUBLISHED_DATE: "Correct the date",
    Rule.ACCESSED_AT: "Refresh accessed_at",
}
DEAD_ARTIFACT = "Find where it went and change the URL, or remove the artifact."
DEAD_SOURCE = _REPLACE
WAIVED = "Nothing until the waiver expires."


def why(result: Result) -> str:
    return REASONS[result.reason][0] + (f": {result.detail}" if result.detail else "")
