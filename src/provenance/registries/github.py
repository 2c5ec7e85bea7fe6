"""GitHub's API, used sparingly: an anonymous caller gets 60 requests an hour."""

import asyncio
import base64
import json
import os
import re
from dataclasses import dataclass
from typing import Any

from provenance.model.codes import Code
from provenance.model.questions import Want
from provenance.model.registries import Absent, Answer, Notice, Record, Ref, Unavailable
from provenance.model.web import Page, Response
from provenance.net.client import RequestOptions
from provenance.registries.interface import Context, Registry, Service
from provenance.registries.json_api import read_record, text
from provenance.text.urls import site, split
from provenance.text.words import counted

API = Service("github", "https://api.github.com")
ANONYMOUS_QUOTA = 60
WORKFLOW_QUOTA = 1000  # the least that a token has
FOR_DELIVERY = 50  # of a token's requests, since the issue is written with the same token afterwards
RESERVE = 20  # requests kept for repositories whose verdict depends on one
_AGENCY = "GitHub's API"
_TREE = "/git/trees/HEAD?recursive=1"
_PARTS = {Want.FILES: _TREE, Want.OPTIONAL_FILES: _TREE, Want.README: "/readme"}
_NAME = re.compile(r"[\w-]+/(?!\.+$)[\w.-]+", re.A)
_NOT_OWNERS = frozenset(
    {"about", "advisories", "apps", "collections", "customer-stories", "enterprise", "events", "features", "login"}
    | {"marketplace", "orgs", "readme", "resources", "security", "settings", "site", "solutions", "sponsors"}
    | {"topics", "trending", "user-attachments", "users"}
)


@dataclass(slots=True)
class _Quota:
    """What is left of one hourly limit."""

    requests_left: int  # for checking
    refusals: int = 0  # in a row

    def allows(self, *, optional: bool) -> bool:
        if optional:
            return self.requests_left >= RESERVE and not self.refusals
        return self.requests_left >= 2 and self.refusals < 2  # a renamed or missing repository takes two


class Github(Registry):
    """Knows whether a repository exists, and whether it was renamed, archived or blocked."""

    name = "github"
    services = (API,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._token = os.environ.get("GITHUB_TOKEN", "").strip()
        self._with_token = _Quota(WORKFLOW_QUOTA - FOR_DELIVERY)
        self._anonymous = _Quota(ANONYMOUS_QUOTA)
        self._token_refused_by: set[str] = set()  # owners
        self._answers: dict[str, Answer] = {}
        self._skipped: set[str] = set()  # repositories
        self._turn = asyncio.Lock()  # GitHub asks for one request at a time

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        if site(url) != "github.com":
            return None
        owner, name, inner_path = (*split(url).path.strip("/").split("/", 2), "", "")[:3]
        full_name = f"{owner}/{name.removesuffix('.git')}"
        if owner.lower() in _NOT_OWNERS or not _NAME.fullmatch(full_name):
            return None
        return Ref(cls.name, full_name, vouches=not inner_path, authoritative=True, is_repository=True)

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        path = ref.id + _PARTS.get(want, "")
        key = path.lower()
        async with self._turn:
            if key in self._answers:
                return self._answers[key]
            if not self._quota(path).allows(optional=want in (Want.OPTIONAL, Want.OPTIONAL_FILES)):
                self._skipped.add(ref.id.lower())
                remedy = "" if self._token else "; set GITHUB_TOKEN to raise it"
                return Unavailable(_AGENCY, f"its hourly limit is used up{remedy}")
            response = await self._get(path)
            if response.status == 404 and want not in _PARTS:
                if want is Want.OPTIONAL:
                    return Absent()  # seen only once, so it is not kept for a verdict to rest on
                await asyncio.sleep(self.context.client.settings.retry_wait)
                response = await self._get(path)
            self._answers[key] = _read_part(want, response) if want in _PARTS else read_repository(ref.id, response)
            return self._answers[key]

    def notes(self) -> list[str]:
        remedy = "" if self._token else " Set GITHUB_TOKEN to raise it."
        skipped = counted(len(self._skipped), "repository", "repositories")
        note = f"GitHub's hourly limit ran out, so the files, name or archiving of {skipped} went unchecked.{remedy}"
        return [note] if self._skipped else []

    def _quota(self, path: str) -> _Quota:
        return self._with_token if self._token and _owner(path) not in self._token_refused_by else self._anonymous

    async def _get(self, path: str) -> Response:
        quota = self._quota(path)
        authorization = f"Bearer {self._token}" if quota is self._with_token else ""
        most_bytes = self.context.client.settings.max_megabytes * 2**20  # a tree may be 7 MB, more than any page
        options = RequestOptions("application/vnd.github+json", authorization=authorization, most_bytes=most_bytes)
        response = await self.context.get(API, f"/repos/{path}", options)
        if authorization and response.status == 401:  # an expired token should cost no more than having none
            self._token = ""
            return await self._get(path)
        # An organisation's allow list binds tokens only: its public repositories stay open to everyone else.
        if authorization and response.status == 403 and b"ip allow list" in response.body.lower():
            self._token_refused_by.add(_owner(path))
            return await self._get(path) if self._anonymous.allows(optional=False) else response
        remaining = response.headers.get("x-ratelimit-remaining", "")
        refused = response.status == 429 or (response.status == 403 and not _block_reason(response))
        quota.refusals = quota.refusals + 1 if refused else 0
        if remaining.isdecimal() and not refused:
            quota.requests_left = int(remaining[:9]) - (FOR_DELIVERY if authorization else 0)
        elif not authorization:
            quota.requests_left -= 1 + len(response.hops)
        return response


def _owner(path: str) -> str:
    return path.partition("/")[0].lower()


def read_repository(name: str, response: Response) -> Answer:
    def record(data: Any) -> Record:
        full_name = text(data["full_name"])
        archived = Notice(Code.REPOSITORY_ARCHIVED, "Its owner has made the repository read-only.")
        return Record(
            _AGENCY,
            notices=(archived,) if data.get("archived") else (),
            renamed_to=full_name if full_name.lower() != name.lower() else None,
            blocked="GitHub has disabled the repository" if data.get("disabled") else None,
        )

    if reason := _block_reason(response):
        return Record(_AGENCY, blocked=f"GitHub has blocked the repository: {reason}")
    answer = read_record(_AGENCY, response, record)
    return Absent(detail="the repository is deleted or private") if isinstance(answer, Absent) else answer


def _read_part(want: Want, response: Response) -> Answer:
    if response.status == 409:  # the repository is empty
        return Record(_AGENCY, files=())
    return read_record(_AGENCY, response, _readme if want is Want.README else _files)


def _files(data: Any) -> Record:
    """A submodule counts as a file."""
    files = tuple(text(entry["path"]) for entry in data["tree"] if entry["type"] != "tree")
    return Record(_AGENCY, files=files, gaps=("not all of its files were listed",) if data.get("truncated") else ())


def _readme(data: Any) -> Record:
    return Record(_AGENCY, readme=base64.b64decode(data["content"]).decode(errors="replace"))


def _block_reason(response: Response) -> str | None:
    """A block comes as 451, or as a 403, which otherwise means the rate limit."""
    if response.status not in (403, 451):
        return None
    try:
        return text(json.loads(response.body)["block"]["reason"]) or "blocked"
    except (ValueError, LookupError, TypeError, RecursionError):
        return "legal reasons" if response.status == 451 else None
