"""GitHub's API, on a ration: an anonymous caller gets 60 requests an hour."""

import asyncio
import json
from typing import Any

from provenance.model.registries import Absent, Repository, Unavailable
from provenance.model.web import Response
from provenance.net.client import Client, RequestOptions
from provenance.registries.answers import found, text
from provenance.settings import Registries

ANONYMOUS_QUOTA = 60
RESERVE = 20  # requests kept for repositories whose verdict depends on one
_NAME = "GitHub's API"
Answer = Repository | Absent | Unavailable


class Github:
    def __init__(self, client: Client, settings: Registries, token: str) -> None:
        self._client, self._api, self._token = client, settings.github, token
        self._left = ANONYMOUS_QUOTA
        self._refusals = 0  # in a row; the first ends the optional requests, the second all
        self._answers: dict[str, Answer] = {}
        self._turn = asyncio.Lock()  # GitHub asks for requests one at a time, and the ration needs it too

    async def lookup(self, name: str, *, urgent: bool) -> Answer:
        key = name.lower()
        async with self._turn:
            if key not in self._answers:
                # A renamed or a missing repository takes two requests.
                if self._left < (2 if urgent else RESERVE) or self._refusals > urgent:
                    return Unavailable(_NAME, "its hourly limit is used up; set GITHUB_TOKEN to raise it")
                response = await self._ask(name)
                if response.status == 404 and urgent:
                    await asyncio.sleep(self._client.settings.retry_wait)
                    response = await self._ask(name)
                answer = read_repository(name, response)
                if isinstance(answer, Absent) and not urgent:
                    return answer  # seen once, which no verdict may rest on
                self._answers[key] = answer
            return self._answers[key]

    async def _ask(self, name: str) -> Response:
        options = RequestOptions(
            accept="application/vnd.github+json", authorization=self._token and f"Bearer {self._token}"
        )
        response = await self._client.get(f"{self._api}/repos/{name}", options)
        if response.status == 401 and self._token:  # an expired token should cost no more than having none
            self._token, self._left = "", ANONYMOUS_QUOTA
            return await self._ask(name)
        stated = response.headers.get("x-ratelimit-remaining", "")
        refused = response.status == 429 or (response.status == 403 and not _block(response))
        self._refusals = self._refusals + 1 if refused else 0
        if stated.isdecimal() and not refused:
            self._left = int(stated[:9])
        elif not self._token:
            self._left -= 1 + len(response.hops)
        return response


def read_repository(name: str, response: Response) -> Answer:
    if blocked := _block(response):
        return Repository(name, blocked=blocked)
    return found(_NAME, response, _repository)


def _repository(data: Any) -> Repository:
    blocked = "disabled" if data.get("disabled") else ""
    return Repository(text(data["full_name"]), archived=bool(data.get("archived")), blocked=blocked)


def _block(response: Response) -> str:
    """A block comes as 451 or as 403, which otherwise means the rate limit."""
    if response.status not in (403, 451):
        return ""
    try:
        return text(json.loads(response.body)["block"]["reason"]) or "blocked"
    except (ValueError, LookupError, TypeError, RecursionError):
        return "legal reasons" if response.status == 451 else ""
