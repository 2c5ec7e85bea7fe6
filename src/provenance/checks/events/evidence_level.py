"""What an event's citations mean for its status and evidence level."""

from collections.abc import Iterator
from dataclasses import dataclass

from provenance.checks.events.interface import Checked, EventCase
from provenance.checks.metadata import days_from
from provenance.checks.suggestions import guard
from provenance.model.codes import RETRACTIONS, Code, Rule, Verdict
from provenance.model.outcomes import CitationOutcome
from provenance.model.records import Event
from provenance.model.report import Step, Suggestion
from provenance.text import short_hash

YEAR = 366
Pairs = list[Checked]
_NAMES = {"status": "Status", "evidence_level": "Evidence level"}


@dataclass(frozen=True, slots=True)
class _Change:
    value: str
    because: Pairs
    english: str
    chinese: str


def suggest_status_and_level(case: EventCase) -> Iterator[Suggestion]:
    event, today, pairs = case.event, case.run.today, case.citations
    papers = [(citation, each) for citation, each in pairs if citation.primary and citation.is_paper]
    status = _status(event, papers)
    retracted = "retracted" in (event.status, status and status.value)
    level = _level(event, papers, [pair for pair in pairs if pair[0].kind == "artifact"], may_rise=not retracted)
    changes = {name: change for name, change in (("status", status), ("evidence_level", level)) if change}
    if not changes:
        return
    because = {citation.pointer("url"): citation for change in changes.values() for citation, _ in change.because}
    tested = ["/verification/status", "/verification/evidence_level"] + (["/artifacts"] if level else [])
    patch = [guard(citation, "url") for citation in because.values()]
    patch += [Step("test", pointer, event.written[pointer]) for pointer in tested if pointer in event.written]
    patch += [Step("replace", f"/verification/{name}", change.value) for name, change in changes.items()]
    note = {
        "en": " ".join(f"{_NAMES[name]}: {change.english}" for name, change in changes.items()),
        "zh-CN": "".join(change.chinese for change in changes.values()),
    }
    now = {"status": status.value if status else event.status, "evidence_level": level.value if level else event.level}
    if "/verification/history/-" in event.written and all(now.values()):
        patch.append(Step("add", "/verification/history/-", {"date": str(today), **now, "note": note}))
    if "/dates/last_updated" in event.written:
        patch.append(Step("replace", "/dates/last_updated", str(today)))
    rule = Rule.STATUS if status else Rule.EVIDENCE_LEVEL
    yield Suggestion(
        id=short_hash(event.id, rule, event.status, event.level, *now.values()),
        event=event.id,
        rule=rule,
        approval="editor",
        message=" ".join(change.english for change in changes.values()),
        patch=tuple(patch),
        file=event.file,
        urls=tuple(dict.fromkeys(citation.url for citation in because.values())),
    )


def _status(event: Event, papers: Pairs) -> _Change | None:
    # A retraction behind a mismatched title is some other paper's.
    gone = [pair for pair in papers if _has(pair[1], *RETRACTIONS)]
    if gone and len(gone) == len(papers) and not any(_has(each, Code.TITLE_MISMATCH) for _, each in gone):
        if event.status in ("", "retracted"):
            return None
        return _Change(
            "retracted",
            gone,
            f"{event.status} to retracted, as every primary paper ({_ids(gone)}) has been withdrawn or retracted.",
            f"状态由 {event.status} 改为 retracted：所有主要论文（{_ids(gone)}）均已撤回或撤稿。",
        )
    timely = [
        (citation, each)
        for citation, each in _confirmed(papers)
        if event.happened and any(days_from(event.happened, period) <= YEAR for period in each.registered or ())
    ]
    if event.status != "claimed" or not timely:
        return None
    return _Change(
        "paper_released",
        timely[:1],
        f"claimed to paper_released, as a registry confirms the primary paper {_ids(timely[:1])} "
        "and dates it within a year of the event.",
        f"状态由 claimed 改为 paper_released：登记机构确认了主要论文 {_ids(timely[:1])}，其日期与事件相隔不超过一年。",
    )


def _level(event: Event, papers: Pairs, artifacts: Pairs, *, may_rise: bool) -> _Change | None:
    def change(level: str, because: Pairs, english: str, chinese: str) -> _Change:
        return _Change(
            level,
            because,
            f"{event.level} to {level}, as {english.format(_ids(because))}.",
            f"证据等级由 {event.level} 调整为 {level}：{chinese.format(_ids(because))}。",
        )

    if event.level == "E3" and artifacts and all(each.result.verdict is Verdict.DEAD for _, each in artifacts):
        return change("E2", artifacts, "every artifact ({}) is gone", "所有公开产物（{}）均已无法访问")
    if not may_rise:
        return None
    live = [pair for pair in artifacts if pair[1].result.verdict is Verdict.ALIVE and not pair[1].result.warnings]
    if event.level == "E2" and live:
        return change("E3", live[:1], "the artifact {} is open to inspection", "产物 {} 可供公开查验")
    if event.level in ("E0", "E1") and (confirmed := _confirmed(papers)):
        return change("E2", confirmed[:1], "a registry confirms the primary paper {}", "登记机构确认了主要论文 {}")
    return None


def _confirmed(papers: Pairs) -> Pairs:
    return [pair for pair in papers if pair[1].registered is not None and not _has(pair[1], *RETRACTIONS)]


def _has(outcome: CitationOutcome, *codes: Code) -> bool:
    return any(finding.code in codes for finding in outcome.result.findings)


def _ids(pairs: Pairs) -> str:
    return ", ".join(citation.id for citation, _ in pairs)
