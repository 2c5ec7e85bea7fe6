"""GitHub's issues API for one repository, and which of the issues there is ours."""

import contextlib
import os
import re
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx
import tenacity

from provenance.deliver.channel import SECONDS_A_REPLY
from provenance.deliver.issue_body import holds_a_digest
from provenance.errors import InputError, ProvenanceError
from provenance.net.proxies import proxy_for
from provenance.version import USER_AGENT

LABEL = "provenance"  # for people to filter by; an issue template can set one, so it proves nothing
WORKFLOW_LOGIN = "github-actions[bot]"


class GitHubError(ProvenanceError):
    """GitHub could not be reached, refused, or answered with something unexpected."""


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    return isinstance(error, httpx.TransportError)


retried = tenacity.retry(
    retry=tenacity.retry_if_exception(_may_pass),
    stop=tenacity.stop_after_attempt(3),
    wait=tenacity.wait_exponential(0.5),
    reraise=True,
)


@dataclass(frozen=True, slots=True)
class Issue:
    """An issue as it was when it was read."""

    number: int
    author: str
    is_open: bool
    body: str

    @classmethod
    def of(cls, fields: Any) -> "Issue":
        author = (fields.get("user") or {}).get("login", "")
        return cls(int(fields["number"]), author, fields["state"] == "open", fields["body"] or "")


class Issues:
    """The issues of one repository, as the token sees them."""

    def __init__(self, client: httpx.Client, api: str, repository: str) -> None:
        self._client, self._api = client, api
        self._url = f"{api}/repos/{repository}/issues"

    def ours(self) -> Issue | None:
        """One that the workflow or the token's own user opened. Of several: an open one, the workflow's, the newest."""
        digests = self._digests(labels=LABEL)
        authors = {WORKFLOW_LOGIN, self._user() or WORKFLOW_LOGIN}
        if any(issue.author.endswith("[bot]") and issue.author not in authors for issue in digests):
            authors.add(self._app() or WORKFLOW_LOGIN)
        for author in sorted(authors):  # GitHub silently drops the labels of a token that may not push
            digests += self._digests(creator=author)
        return max(
            (issue for issue in digests if issue.author in authors),
            key=lambda issue: (issue.is_open, issue.author == WORKFLOW_LOGIN, issue.number),
            default=None,
        )

    def read(self, number: int) -> Issue:
        return Issue.of(self._client.get(f"{self._url}/{number}").raise_for_status().json())

    def create(self, title: str, body: str) -> None:
        self._client.post(self._url, json={"title": title, "body": body, "labels": [LABEL]}).raise_for_status()

    def rewrite(self, number: int, title: str, body: str, *, is_open: bool) -> None:
        fields = {"title": title, "body": body, "state": "open" if is_open else "closed"}
        self._client.patch(f"{self._url}/{number}", json=fields).raise_for_status()

    def comment_once(self, number: int, body: str) -> None:
        comments = f"{self._url}/{number}/comments"
        if all(comment["body"] != body for comment in self._pages(comments)):
            self._client.post(comments, json={"body": body}).raise_for_status()

    def _digests(self, **query: str) -> list[Issue]:
        listed = (each for each in self._pages(self._url, state="all", **query) if "pull_request" not in each)
        return [issue for issue in map(Issue.of, listed) if holds_a_digest(issue.body)]

    def _user(self) -> str | None:
        """The workflow's token and an app's may not ask this."""
        if "Authorization" not in self._client.headers:
            return None
        return _answer(self._client.get(f"{self._api}/user")).get("login")

    def _app(self) -> str | None:
        """An app's token learns its own name only through GraphQL."""
        address = f"{self._api.removesuffix('/v3')}/graphql"
        data = _answer(self._client.post(address, json={"query": "{ viewer { login } }"})).get("data")
        return f"{data['viewer']['login'].removesuffix('[bot]')}[bot]" if data else None

    def _pages(self, url: str, **query: str) -> Iterator[Any]:
        response = self._client.get(url, params={**query, "per_page": "100"})
        moved = response.next_request
        if moved and url == self._url and moved.url.netloc == response.url.netloc:  # the repository was renamed
            self._url = str(moved.url.copy_with(query=None))
            response = self._client.get(self._url, params=response.url.params)
        while True:
            if not isinstance(listed := response.raise_for_status().json(), list):
                raise GitHubError("GitHub did not answer with a list")
            yield from listed
            following = response.links.get("next", {}).get("url")
            if not following or httpx.URL(following).netloc != response.url.netloc:  # the token stays with the API
                return
            response = self._client.get(following)


def _answer(response: httpx.Response) -> dict[str, Any]:
    """Empty for a refusal. A fault of the server is not one."""
    if response.is_server_error:
        response.raise_for_status()
    return dict(response.json()) if response.is_success else {}


class Repository:
    """A repository on GitHub, with the environment's token and API address."""

    def __init__(self, name: str) -> None:
        if not re.fullmatch(r"[\w-]+/[\w.-]+", name):
            raise InputError(f"{name!r} is not a repository such as OWNER/NAME")
        self.name = name
        self.token = os.environ.get("GITHUB_TOKEN", "").strip()
        self._api = os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/")

    @contextlib.contextmanager
    def issues(self) -> Iterator[Issues]:
        """Whatever goes wrong inside is raised as a `GitHubError`."""
        headers = {"Accept": "application/vnd.github+json", "User-Agent": USER_AGENT}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            transport = httpx.HTTPTransport(proxy=proxy_for(httpx.URL(self._api), urllib.request.getproxies()))
            with httpx.Client(headers=headers, timeout=SECONDS_A_REPLY, transport=transport) as client:
                yield Issues(client, self._api, self.name)
        except httpx.HTTPStatusError as error:
            raise GitHubError(f"GitHub answered HTTP {error.response.status_code}") from None
        except InputError as error:
            raise GitHubError(str(error)) from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise GitHubError(f"{type(error).__name__}: {error}") from None
