"""What an event's citations mean for its status and evidence level."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from provenance.checks.events.artifacts import Release, holds_work, unlisted_release
from provenance.checks.events.interface import Checked, EventCase
from provenance.checks.metadata import days_from
from provenance.checks.suggestions import guard
from provenance.model.codes import RETRACTIONS, Code, Rule, Verdict
from provenance.model.questions import Want
from provenance.model.records import Event
from provenance.model.report import Step, Suggestion
from provenance.text.words import short_hash

YEAR = 366
Related = dict[str, tuple[str | None, str]]  # by pointer: from which value, to which
_ASSURANCE = "/verification/formal_assurance"
# How a change of level, from one to another, changes the formal assurance.
_ASSURANCE_AT: dict[tuple[str, str], Related] = {
    ("E2", "E3"): {_ASSURANCE: ("none", "artifact_available")},
    ("E3", "E2"): {_ASSURANCE: ("artifact_available", "none")},
}
_NAMES = {"status": "Status", "evidence_level": "Evidence level"}


@dataclass(frozen=True, slots=True)
class _Change:
    value: str
    because: list[Checked]
    english: str
    chinese: str
    related: Related = field(default_factory=dict)
    artifact: dict[str, str] | None = None  # to be appended


def suggest_status_and_level(case: EventCase) -> Iterator[Suggestion]:
    event = case.event
    papers = [each for each in case.citations if each.citation.primary and each.citation.is_paper]
    status = _status(event, papers)
    retracted = "retracted" in (event.status, status and status.value)
    level = _level(case, papers, may_rise=not retracted)
    changes = {name: change for name, change in (("status", status), ("evidence_level", level)) if change}
    if not changes:
        return
    now = {"status": status.value if status else event.status, "evidence_level": level.value if level else event.level}
    added = [level.artifact["url"]] if level and level.artifact else []
    rule = Rule.STATUS if status else Rule.EVIDENCE_LEVEL
    if added:
        rule = Rule.ARTIFACT
    yield Suggestion(
        id=short_hash(event.id, rule, event.status, event.level, *now.values(), *added),
        event=event.id,
        rule=rule,
        approval="editor",
        message=" ".join(change.english for change in changes.values()),
        patch=(*_guards(event, changes), *_edits(event, changes, now, str(case.run.today))),
        file=event.file,
        urls=tuple(dict.fromkeys(each.url for change in changes.values() for each in change.because)),
    )


def _guards(event: Event, changes: Mapping[str, _Change]) -> Iterator[Step]:
    because = {each.citation.pointer("url"): each for change in changes.values() for each in change.because}
    yield from (guard(each.citation, "url") for each in because.values())
    tested = ["/verification/status", "/verification/evidence_level", *_related(event, changes)]
    level = changes.get("evidence_level")
    # Lowering E3, or adding an artifact, is right only while nobody else has added one.
    if level and (event.level == "E3" or level.artifact):
        tested.append("/artifacts")
    yield from (Step("test", pointer, event.written[pointer]) for pointer in tested if pointer in event.written)


def _edits(event: Event, changes: Mapping[str, _Change], now: Mapping[str, str], today: str) -> Iterator[Step]:
    yield from (Step("add", "/artifacts/-", change.artifact) for change in changes.values() if change.artifact)
    yield from (Step("replace", f"/verification/{name}", change.value) for name, change in changes.items())
    yield from (Step("replace", pointer, value) for pointer, value in _related(event, changes).items())
    note = {
        "en": " ".join(f"{_NAMES[name]}: {change.english}" for name, change in changes.items()),
        "zh-CN": "".join(change.chinese for change in changes.values()),
    }
    if "/verification/history/-" in event.written and all(now.values()):
        yield Step("add", "/verification/history/-", {"date": today, **now, "note": note})
    for pointer in ("/dates/last_updated", "/editorial/last_reviewed"):
        if pointer in event.written:
            yield Step("replace", pointer, today)


def _related(event: Event, changes: Mapping[str, _Change]) -> dict[str, str]:
    return {
        pointer: new
        for change in changes.values()
        for pointer, (old, new) in change.related.items()
        if pointer in event.written and event.written[pointer] == old
    }


def _status(event: Event, papers: list[Checked]) -> _Change | None:
    # A retraction behind a mismatched title is some other paper's.
    gone = [paper for paper in papers if paper.result.has(*RETRACTIONS)]
    if gone and len(gone) == len(papers) and not any(paper.result.has(Code.TITLE_MISMATCH) for paper in gone):
        if event.status in ("", "retracted"):
            return None
        return _Change(
            "retracted",
            gone,
            f"{event.status} to retracted, as every primary paper ({_urls(gone)}) has been withdrawn or retracted.",
            f"状态由 {event.status} 改为 retracted：所有主要论文（{_urls(gone)}）均已撤回或撤稿。",
        )
    paper = next((paper for paper in _confirmed(papers) if _is_timely(paper, event)), None)
    if event.status != "claimed" or paper is None:
        return None
    exact_days = [str(period.first) for period in paper.outcome.registered or () if period.first == period.last]
    return _Change(
        "paper_released",
        [paper],
        f"claimed to paper_released, as a registry confirms the primary paper {paper.url} "
        "and dates it within a year of the event.",
        f"状态由 claimed 改为 paper_released：登记机构确认了主要论文 {paper.url}，其日期与事件相隔不超过一年。",
        {"/dates/paper_release": (None, exact_days[0])} if exact_days else {},
    )


def _is_timely(paper: Checked, event: Event) -> bool:
    dates = paper.outcome.registered or ()
    return event.happened is not None and any(days_from(event.happened, period) <= YEAR for period in dates)


def _level(case: EventCase, papers: list[Checked], *, may_rise: bool) -> _Change | None:
    event, artifacts = case.event, case.artifacts

    def change(level: str, because: list[Checked], english: str, chinese: str) -> _Change:
        return _Change(
            level,
            because,
            f"{event.level} to {level}, as {english}.",
            f"证据等级由 {event.level} 调整为 {level}：{chinese}。",
            _ASSURANCE_AT.get((event.level, level), {}),
        )

    if event.level == "E3" and artifacts and all(each.result.verdict is Verdict.DEAD for each in artifacts):
        urls = _urls(artifacts)
        return change("E2", artifacts, f"every artifact ({urls}) is gone", f"所有公开产物（{urls}）均已无法访问")
    if not may_rise:
        return None
    if event.level in ("E0", "E1") and (confirmed := _confirmed(papers)[:1]):
        url = _urls(confirmed)
        return change("E2", confirmed, f"a registry confirms the primary paper {url}", f"登记机构确认了主要论文 {url}")
    if event.level != "E2":
        return None
    for artifact in artifacts:
        url = artifact.url
        if artifact.result.is_sound and holds_work(case, url, Want.FILES):
            return change("E3", [artifact], f"the artifact {url} is open to inspection", f"产物 {url} 可供公开查验")
    if isinstance(event.written.get("/artifacts"), list) and (release := unlisted_release(case)):
        naming = [source for source in case.sources if source.url == release.named_by][:1]
        english = f"the authors' release {release.url} is open to inspection"
        raised = change("E3", naming, english, f"作者发布的 {release.url} 可供公开查验")
        return replace(raised, artifact=_as_artifact(release))
    return None


def _as_artifact(release: Release) -> dict[str, str]:
    name = release.ref.id
    kind = "dataset" if name.startswith("datasets/") else "code"
    slug = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    return {"id": slug, "kind": kind, "title": name.removeprefix("datasets/"), "url": release.url}


def _confirmed(papers: list[Checked]) -> list[Checked]:
    return [paper for paper in papers if paper.outcome.registered is not None and not paper.result.has(*RETRACTIONS)]


def _urls(citations: list[Checked]) -> str:
    return ", ".join(each.url for each in citations)
