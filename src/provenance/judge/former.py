"""Which addresses the citations had at the last check."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from provenance.model.codes import Rule
from provenance.model.records import CitedUrl, FormerUrl
from provenance.model.report import Report, Result
from provenance.text.urls import without_fragment


def with_former_urls(urls: Sequence[CitedUrl], last: Report) -> list[CitedUrl]:
    """A former address is one that the same event cited then and does not now."""
    events = {event.id: event for cited in urls for event, _ in cited.cited_by}
    cited_now = {(event.id, each.url) for event in events.values() for each in event.citations}
    dropped: dict[str, list[Result]] = {}
    for result in last.citations:
        if result.event in events and (result.event, result.url) not in cited_now:
            dropped.setdefault(result.event, []).append(result)
    offered = {
        (without_fragment(url), without_fragment(str(step.value)))
        for suggestion in last.suggestions
        if suggestion.rule is Rule.URL
        for url in suggestion.urls
        for step in suggestion.patch
        if step.op == "replace"
    }
    return [
        replace(cited, formerly=(*cited.formerly, *_former(cited, dropped, offered))) if dropped else cited
        for cited in urls
    ]


def _former(
    cited: CitedUrl, dropped: Mapping[str, list[Result]], offered: set[tuple[str, str]]
) -> tuple[FormerUrl, ...]:
    found = {}
    for event, citation in cited.cited_by:
        for old in dropped.get(event.id, ()):
            url = without_fragment(old.url)
            was_seen = old.final_url == cited.url or (url, cited.url) in offered
            if url != cited.url and (was_seen or (old.kind, old.id) == (citation.kind, citation.id)):
                found[url] = FormerUrl(url, was_seen)
    return tuple(found.values())
