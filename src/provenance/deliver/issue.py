"""One GitHub issue: rewritten in place, commented on when there is news, and closed when all is clear."""

from collections.abc import Iterator, Sequence
from functools import partial

from provenance.deliver.channel import Channel, Undelivered
from provenance.deliver.github import GitHubError, Issue, Issues, Repository, retried
from provenance.deliver.issue_body import Edition, body_of, key_of, ticks_in
from provenance.errors import InputError
from provenance.report.entries import Entry
from provenance.report.escaping import markdown, markdown_link
from provenance.report.outline import Outline
from provenance.text.words import counted

REMEMBERED = 2000
SHOWN_NEWS = 20
_REREADINGS = 3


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
    items = dict(list(_items(outline))[:REMEMBERED])
    title, edition = f"Evidence: {outline.headline}", Edition(last.number + 1, list(items))
    if issue is None:
        if not outline.all_clear:
            issues.create(title, body_of(outline, edition))
        return
    announced = set(last.announced)
    news = [text for key, text in items.items() if key not in announced]
    comment = markdown(outline.headline) if outline.all_clear and issue.is_open else _news(news)
    if comment:  # an edit notifies nobody; the comment comes first, and once, even if the edit is tried again
        issues.comment_once(issue.number, f"{comment}\n\n<!-- provenance after {last.number} -->")
    body = _with_latest_ticks(issues, issue, outline, edition)
    issues.rewrite(issue.number, title, body, is_open=not outline.all_clear)


def _with_latest_ticks(issues: Issues, issue: Issue, outline: Outline, edition: Edition) -> str:
    """An edit replaces the whole body and cannot be conditional, so the issue is read again just before it."""
    body = body_of(outline, edition, issue.body)
    for _ in range(_REREADINGS):
        seen, issue = issue, issues.read(issue.number)
        if ticks_in(issue.body) == ticks_in(seen.body):
            break
        body = body_of(outline, edition, issue.body)
    return body


def _news(news: Sequence[str]) -> str | None:
    if not news:
        return None
    more = f"\n- … and {len(news) - SHOWN_NEWS:,} more" if len(news) > SHOWN_NEWS else ""
    lines = "".join(f"\n- {text}"[:3000] for text in news[:SHOWN_NEWS])
    return f"{counted(len(news), 'new item')}:\n{lines}{more}"


def _items(outline: Outline) -> Iterator[tuple[str, str]]:
    """A key and a line for everything that is open."""
    for problem in outline.report.problems:
        yield key_of(problem.file, problem.message), markdown(f"{problem.file}: {problem.message}")
    for entry in outline.open_entries:
        if isinstance(entry, Entry):
            yield (
                key_of(entry.url, entry.label.removesuffix(" (waived)")),
                f"**{entry.label}**: {markdown_link(entry.url)}",
            )
        else:
            about = (*(each.id for each in entry.findings), *(each.id for each in entry.suggestions))
            yield key_of(*about), f"**{entry.label}**: {markdown(outline.event_title(entry.event.id))}"
