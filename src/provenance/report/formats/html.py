"""One self-contained HTML file."""

import base64
import hashlib
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from provenance.model.codes import RETRACTIONS, Rule, Verdict
from provenance.model.report import EventSummary, Result, Suggestion
from provenance.report import advice, chart
from provenance.report.entries import compared_values
from provenance.report.escaping import href, printable
from provenance.report.outline import Outline

_WEEK_NAMES = {"a": "alive", "d": "dead", "u": "unknown", "s": "skipped", "-": "none"}
_CONTENT = {"unchanged": "unchanged", "changed": "changed", "not_compared_yet": "not compared yet", "not_compared": ""}


@dataclass(frozen=True, slots=True)
class EvidenceRow:
    """One event in the editors' table."""

    event: EventSummary
    support: str
    suggestion: Suggestion | None
    troubled: bool


def render_html(outline: Outline) -> Iterator[str]:
    rows = _evidence(outline)
    stream = (
        templates()
        .get_template("report.html")
        .stream(
            outline=outline,
            report=outline.report,
            bars=chart.bars(outline.report.trend),
            open_rows=[row for row in rows if row.suggestion or row.troubled],
            settled_rows=[row for row in rows if not (row.suggestion or row.troubled)],
            command=f"provenance apply --from {shlex.quote(outline.setting.json_file)}",
            style=_asset("report.css"),
            script=_asset("report.js"),
        )
    )
    stream.enable_buffering(500)
    return iter(stream)


def render_mail(outline: Outline) -> str:
    """Mail readers drop scripts and most styling, so this is a plain list."""
    return templates().get_template("mail.html").render(outline=outline, report=outline.report)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("provenance.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(href=href, link=_link, with_code=_with_code, csp=_csp_source, weeks=_weeks)
    environment.globals.update(advice=advice, compared_values=compared_values, content_words=_CONTENT)
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("provenance.report") / "templates" / name).read_text(encoding="utf-8"))


def _csp_source(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _link(url: str, text: str = "") -> Markup:
    shown = escape(printable(text or url))
    return Markup(f'<a href="{escape(target)}">{shown}</a>') if (target := href(url)) else shown


def _with_code(advice_text: str) -> Markup:
    """Our own advice marks commands with backquotes."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(advice_text))))


def _weeks(strip: str) -> list[str]:
    return [_WEEK_NAMES.get(letter, "none") for letter in strip]


def _evidence(outline: Outline) -> list[EvidenceRow]:
    results: dict[tuple[str, str], list[Result]] = {}
    for result in outline.report.citations:
        results.setdefault((result.file, result.event), []).append(result)
    offered = {(s.file, s.event): s for s in outline.for_editors if s.rule in (Rule.STATUS, Rule.EVIDENCE_LEVEL)}
    rows = []
    for event in outline.report.events:
        own = results.get((event.file, event.id), [])
        primary, artifacts = [r for r in own if r.primary], [r for r in own if r.kind == "artifact"]
        support = f"Primary sources: {_verdict_counts(primary)}. Artifacts: {_verdict_counts(artifacts)}."
        troubled = any(_word(result) in ("dead", *RETRACTIONS) for result in primary + artifacts)
        rows.append(EvidenceRow(event, support, offered.get((event.file, event.id)), troubled))
    return sorted(rows, key=lambda row: row.suggestion is None)


def _verdict_counts(results: Sequence[Result]) -> str:
    return ", ".join(f"{count} {word}" for word, count in Counter(map(_word, results)).items()) or "none"


def _word(result: Result) -> str:
    if result.findings and result.findings[0].code in RETRACTIONS:
        return result.findings[0].code
    return "can't tell" if result.verdict is Verdict.UNKNOWN else result.verdict
