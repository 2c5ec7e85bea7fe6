"""The marks of bot-wall and domain-parking vendors."""

import re
from collections.abc import Mapping

# Server: cloudflare, x-datadome and /cdn-cgi/challenge-platform/ are on ordinary pages too, and prove nothing.
WALL_HEADERS = {
    "cf-mitigated": "Cloudflare",
    "x-amzn-waf-action": "AWS WAF",
    "x-dd-b": "DataDome",
    "x-vercel-mitigated": "Vercel",
    "x-sucuri-block": "Sucuri",
}
WALL_MARKS = (
    "_cf_chl_opt",
    "cf-browser-verification",
    "gokuProps",
    "anubis_challenge",
    "/.within.website/",
    "/_fs-ch-",
    "errors.edgesuite.net",
    "captcha-delivery.com",
    "Incapsula incident ID",
    "Sucuri Website Firewall",
    "px-captcha",
)
# On every page of a protected site, so it counts only on a page with no text.
BLANK_WALL_MARKS = ("/_Incapsula_Resource",)
WALL_TITLE = re.compile(
    r"just a moment\W*$|attention required\W+cloudflare|client challenge$|access denied\W*$|pardon our interruption"
    r"|making sure you.re not a bot|(?:vercel )?security checkpoint$|ddos-guard$",
    re.I,
)

PARKING_MARKS = (
    "data-adblockkey",
    "window.park =",
    "window.park=",
    "google.com/adsense/domains",
    "sedoparking.com",
    "parklogic.com",
    "parkingcrew.net",
    "/parking-lander/",
)
PARKING_SCRIPT = re.compile(r"""location(?:\.href\s*=|\s*=|\.replace\()\s*["']/lander\b""")
DOMAIN_SELLERS = re.compile(
    r"//(?:[\w-]+\.)*(?:sedo|sedoparking|dan|afternic|hugedomains|godaddy|buydomains|domainmarket|namecheap"
    r"|networksolutions|bodis|undeveloped|sav|dynadot|namesilo|porkbun)\.com\b"
)
DELETED_DOI = re.compile(r"//(?:www\.)?crossref\.org/_?deleted[-_]doi", re.I)


def wall_vendor(headers: Mapping[str, str]) -> str:
    return next((vendor for header, vendor in WALL_HEADERS.items() if header in headers), "")
