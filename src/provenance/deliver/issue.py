"""One GitHub issue: rewritten in place, commented on when there is news, and closed when all is clear."""

import hashlib
import os
import re
import urllib.request
from collections.abc import Iterator
from typing import Any

import httpx
import tenacity

from provenance.deliver.channel import SECONDS_A_REPLY, Channel, Undelivered
from provenance.errors import InputError
from provenance.net.proxies import proxy_for
from provenance.report.entries import Entry
from provenance.report.escaping import markdown, markdown_link
from provenance.report.formats.markdown import render_markdown
from provenance.report.outline import Outline
from provenance.text.words import counted
from provenance.version import USER_AGENT

BODY_LIMIT = 65_536
LABEL = "provenance"  # only collaborators can set one, so a stranger's issue is never taken for ours
WORKFLOW_LOGIN = "github-actions[bot]"  # whose token may not ask who it is
REMEMBERED = 2000
SHOWN_NEWS = 20
# The body lists what it has announced, so that news is known even when the history is lost.
_MARKER = re.compile(r"<!-- provenance (\d+):([0-9a-f ]*) -->")


def issue_channel(repository: str) -> Channel:
    name = f"the issue in {repository}"
    return Channel(name, name, Issue(repository).update)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    return isinstance(error, httpx.TransportError)


class Issue:
    """The issue that holds a repository's digest."""

    def __init__(self, repository: str) -> None:
        if not re.fullmatch(r"[\w-]+/[\w.-]+", repository):
            raise InputError(f"{repository!r} is not a repository such as OWNER/NAME")
        if not (token := os.environ.get("GITHUB_TOKEN", "").strip()):
            raise InputError("keeping a GitHub issue needs GITHUB_TOKEN")
        api = os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/")
        self._user = f"{api}/user"
        self._issues = f"{api}/repos/{repository}/issues"
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "User-Agent": USER_AGENT,
        }

    def update(self, outline: Outline) -> None:
        try:
            transport = httpx.HTTPTransport(proxy=proxy_for(httpx.URL(self._issues), urllib.request.getproxies()))
            with httpx.Client(headers=self._headers, timeout=SECONDS_A_REPLY, transport=transport) as client:
                self._update(client, outline)
        except httpx.HTTPStatusError as error:
            raise Undelivered(f"GitHub answered HTTP {error.response.status_code}") from None
        except InputError as error:
            raise Undelivered(str(error)) from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise Undelivered(f"{type(error).__name__}: {error}") from None

    # Each try reads the issue afresh, so one that failed halfway is finished and not repeated.
    @tenacity.retry(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(3),
        wait=tenacity.wait_exponential(0.5),
        reraise=True,
    )
    def _update(self, client: httpx.Client, outline: Outline) -> None:
        issue = self._find(client)
        marker = _MARKER.search(issue["body"]) if issue else None
        edition, announced = (int(marker[1]), set(marker[2].split())) if marker else (0, set())
        items = dict(list(_items(outline))[:REMEMBERED])
        footer = f"\n<!-- provenance {edition + 1}:{' '.join(items)} -->"
        body = render_markdown(outline, BODY_LIMIT - len(footer) - 1000, "issue") + footer
        fields = {"title": f"Evidence: {outline.headline}", "body": body}
        if issue is None:
            if not outline.all_clear:
                client.post(self._issues, json={**fields, "labels": [LABEL]}).raise_for_status()
            return
        address = f"{self._issues}/{int(issue['number'])}"
        news = [text for key, text in items.items() if key not in announced]
        if outline.all_clear and issue["state"] == "open":
            self._comment(client, address, edition, markdown(outline.headline))
        elif news:
            more = f"\n- … and {len(news) - SHOWN_NEWS:,} more" if len(news) > SHOWN_NEWS else ""
            lines = "".join(f"\n- {text}"[:3000] for text in news[:SHOWN_NEWS])
            self._comment(client, address, edition, f"{counted(len(news), 'new item')}:\n{lines}{more}")
        client.patch(address, json={**fields, "state": "closed" if outline.all_clear else "open"}).raise_for_status()

    def _find(self, client: httpx.Client) -> Any:
        """By its label, or else by its author: GitHub silently drops the labels of a token that may not push."""
        labelled = self._pages(client, self._issues, labels=LABEL, state="all")
        if issue := next(filter(_holds_a_digest, labelled), None):
            return issue
        login = self._login(client)
        written = filter(_holds_a_digest, self._pages(client, self._issues, creator=login, state="all"))
        return next((each for each in written if (each.get("user") or {}).get("login") == login), None)

    def _login(self, client: httpx.Client) -> str:
        response = client.get(self._user)
        if response.is_server_error:
            response.raise_for_status()
        user = response.json() if response.is_success else {}
        return str(user["login"]) if "login" in user else WORKFLOW_LOGIN

    def _comment(self, client: httpx.Client, address: str, edition: int, text: str) -> None:
        """An edit notifies nobody. The comment comes first, and once, even if the edit fails and is tried again."""
        body = f"{text}\n\n<!-- provenance after {edition} -->"
        if all(comment["body"] != body for comment in self._pages(client, f"{address}/comments")):
            client.post(f"{address}/comments", json={"body": body}).raise_for_status()

    def _pages(self, client: httpx.Client, url: str, **query: str) -> Iterator[Any]:
        response = client.get(url, params={**query, "per_page": "100"})
        moved = response.next_request
        if moved and url == self._issues and moved.url.netloc == response.url.netloc:  # the repository was renamed
            self._issues = str(moved.url.copy_with(query=None))
            response = client.get(self._issues, params=response.url.params)
        while True:
            yield from response.raise_for_status().json()
            following = response.links.get("next", {}).get("url")
            if not following or httpx.URL(following).netloc != response.url.netloc:  # the token stays with the API
                return
            response = client.get(following)


def _holds_a_digest(issue: Any) -> bool:
    return "pull_request" not in issue and bool(_MARKER.search(issue["body"] or ""))


def _items(outline: Outline) -> Iterator[tuple[str, str]]:
    """A key and a line for everything that is open."""

    def key(*parts: str) -> str:
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:7]

    for problem in outline.report.problems:
        yield key(problem.file, problem.message), markdown(f"{problem.file}: {problem.message}")
    for entry in outline.open_entries:
        if isinstance(entry, Entry):
            yield (
                key(entry.url, entry.label.removesuffix(" (waived)")),
                f"**{entry.label}**: {markdown_link(entry.url)}",
            )
        else:
            about = (*(each.id for each in entry.findings), *(each.id for each in entry.suggestions))
            yield key(*about), f"**{entry.label}**: {markdown(outline.event_title(entry.event.id))}"
