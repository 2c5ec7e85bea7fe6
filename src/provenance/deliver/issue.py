"""One GitHub issue: rewritten in place, commented on when there is news, and closed when all is clear."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from provenance.deliver.channel import Channel, Undelivered
from provenance.deliver.github import GitHubError, Issue, Issues, Repository, retried
from provenance.deliver.issue_body import Edition, body_of, key_of, ticks_in
from provenance.errors import InputError
from provenance.model.codes import TEXT_CODES
from provenance.report.entries import Entry
from provenance.report.escaping import markdown, markdown_link
from provenance.report.outline import Outline
from provenance.text.words import counted

REMEMBERED = 2000
SHOWN_NEWS = 20
_REREADINGS = 3


class _Item(NamedTuple):
    """Something open. Its first key names it, and the others name what can change while it stays open."""

    keys: Sequence[str]
    line: str
    is_new: bool

    def is_news(self, announced: set[str]) -> bool:
        return not announced.issuperset(self.keys if self.is_new else self.keys[:1])


def issue_channel(name: str) -> Channel:
    repository = Repository(name)
    if not repository.token:
        raise InputError("keeping a GitHub issue needs GITHUB_TOKEN")
    place = f"the issue in {name}"
    return Channel(place, place, partial(_send, repository))


def read_issue(name: str) -> Issue | None:
    """Our issue in that repository, if there is one. A public one can be read with no token."""
    repository = Repository(name)
    try:
        with repository.issues() as issues:
            return retried(issues.ours)()
    except GitHubError as error:
        hint = "" if repository.token else "; GITHUB_TOKEN is not set"
        raise GitHubError(f"could not read the issue in {name}: {error}{hint}") from None


def this_edit() -> tuple[str, set[str]]:
    """Who started the workflow, and the boxes that their edit ticked. The issue itself does not say."""
    editor, ticked = os.environ.get("GITHUB_ACTOR", ""), set()
    # It may not be a workflow, or its event may be no edit of a body.
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        editor = str(event["sender"]["login"])
        ticked = set(ticks_in(event["issue"]["body"])) - set(ticks_in(event["changes"]["body"]["from"]))
    return editor, ticked


def _send(repository: Repository, outline: Outline) -> None:
    try:
        with repository.issues() as issues:
            _update(issues, outline)
    except GitHubError as error:
        raise Undelivered(str(error)) from None


@retried  # each try reads the issue afresh, so one that failed halfway is finished and not repeated
def _update(issues: Issues, outline: Outline) -> None:
    issue = issues.ours()
    last = Edition.of(issue.body if issue else "")
    items = list(_remembered(_items(outline)))
    keys = list(dict.fromkeys(key for item in items for key in item.keys))
    title, edition = f"Evidence: {outline.headline}", Edition(last.number + 1, keys)
    if issue is None:
        if not outline.all_clear:
            issues.create(title, body_of(outline, edition))
        return
    announced = set(last.announced)
    news = [item.line for item in items if item.is_news(announced)]
    comment = markdown(outline.headline) if outline.all_clear and issue.is_open else _news(news)
    if comment:  # an edit notifies nobody; the comment comes first, and once, even if the edit is tried again
        issues.comment_once(issue.number, f"{comment}\n\n<!-- provenance after {last.number} -->")
    body = _with_latest_ticks(issues, issue, outline, edition)
    issues.rewrite(issue.number, title, body, is_open=not outline.all_clear)


def _with_latest_ticks(issues: Issues, issue: Issue, outline: Outline, edition: Edition) -> str:
    """An edit replaces the whole body and cannot be conditional, so the issue is read again just before it."""
    body = body_of(outline, edition, issue.body)
    for _ in range(_REREADINGS):
        earlier, issue = issue, issues.read(issue.number)
        if ticks_in(issue.body) == ticks_in(earlier.body):
            break
        body = body_of(outline, edition, issue.body)
    return body


def _news(news: Sequence[str]) -> str | None:
    if not news:
        return None
    more = f"\n- … and {len(news) - SHOWN_NEWS:,} more" if len(news) > SHOWN_NEWS else ""
    lines = "".join(f"\n- {text}"[:3000] for text in news[:SHOWN_NEWS])
    return f"{counted(len(news), 'new item')}:\n{lines}{more}"


def _items(outline: Outline) -> Iterator[_Item]:
    """Everything that is open."""
    for problem in outline.report.problems:
        yield _Item([key_of(problem.file, problem.message)], markdown(f"{problem.file}: {problem.message}"), True)
    for entry in outline.open_entries:
        if isinstance(entry, Entry):
            keys = [key_of(entry.url, entry.label.removesuffix(" (waived)"))]
            if any(each.code in TEXT_CODES and each.needs_a_person for each in entry.findings):
                keys.append(key_of(entry.url, entry.first.text_id))
            subject = markdown_link(entry.url)
        else:
            keys = [*(key_of(each.id) for each in entry.findings), *(key_of(each.id) for each in entry.suggestions)]
            subject = markdown(outline.title_of(entry.event))
        yield _Item(keys, f"**{entry.label}**: {subject}", entry.is_new)


def _remembered(items: Iterable[_Item]) -> Iterator[_Item]:
    """What the issue has no room to remember would be announced every week."""
    room = REMEMBERED
    for item in items:
        room -= len(item.keys)
        if room < 0:
            return
        yield item
