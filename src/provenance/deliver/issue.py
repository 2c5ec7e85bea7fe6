"""One GitHub issue: rewritten in place, commented on when there is news, and closed when all is clear."""

import hashlib
import os
import re
from collections.abc import Iterator
from typing import Any

import httpx
import tenacity

from provenance.deliver.channel import Channel, Undelivered
from provenance.errors import InputError
from provenance.report.escaping import markdown, markdown_link
from provenance.report.formats.markdown import render_markdown
from provenance.report.outline import Outline
from provenance.text import counted
from provenance.version import USER_AGENT

BODY_LIMIT = 65_536
LABEL = "provenance"  # only collaborators can set one, so a stranger's issue is never taken for ours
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
        self._issues = f"{api}/repos/{repository}/issues"
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "User-Agent": USER_AGENT,
        }

    def update(self, outline: Outline) -> None:
        try:
            with httpx.Client(headers=self._headers, timeout=30) as client:
                self._update(client, outline)
        except httpx.HTTPStatusError as error:
            raise Undelivered(f"GitHub answered HTTP {error.response.status_code}") from None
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
        listed = self._pages(client, self._issues, labels=LABEL, state="all")
        ours = (each for each in listed if "pull_request" not in each and _MARKER.search(each["body"] or ""))
        issue = next(ours, None)
        marker = _MARKER.search(issue["body"]) if issue else None
        edition, announced = (int(marker[1]), set(marker[2].split())) if marker else (0, set())
        items = dict(list(_items(outline))[:REMEMBERED])
        footer = f"\n<!-- provenance {edition + 1}:{' '.join(items)} -->"
        body = render_markdown(outline, BODY_LIMIT - len(footer) - 1000) + footer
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

    def _comment(self, client: httpx.Client, address: str, edition: int, text: str) -> None:
        """An edit notifies nobody. The comment comes first, and once, even if the edit fails and is tried again."""
        body = f"{text}\n\n<!-- provenance after {edition} -->"
        if all(comment["body"] != body for comment in self._pages(client, f"{address}/comments")):
            client.post(f"{address}/comments", json={"body": body}).raise_for_status()

    def _pages(self, client: httpx.Client, url: str, **query: str) -> Iterator[Any]:
        response = client.get(url, params={**query, "per_page": "100"})
        while True:
            yield from response.raise_for_status().json()
            following = response.links.get("next", {}).get("url")
            if not following or httpx.URL(following).netloc != response.url.netloc:  # the token stays with the API
                return
            response = client.get(following)


def _items(outline: Outline) -> Iterator[tuple[str, str]]:
    """A key and a line for everything that is open."""

    def key(*parts: str) -> str:
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:7]

    for problem in outline.report.problems:
        yield key(problem.file, problem.message), markdown(f"{problem.file}: {problem.message}")
    for entry in outline.open_entries:
        yield key(entry.url, entry.label.removesuffix(" (waived)")), f"**{entry.label}**: {markdown_link(entry.url)}"
    for event, finding in outline.event_findings:
        yield key(finding.id), f"**{finding.code.label}**: {markdown(outline.event_title(event.id))}"
    for each in outline.for_editors:
        yield key(each.id), f"For an editor: {markdown(outline.event_title(each.event))}. {markdown(each.message)}"
