"""One self-contained HTML file."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from provenance.model.codes import NOTHING
from provenance.model.report import Health
from provenance.pages.diff import abridged
from provenance.report import commands, offers, wording
from provenance.report.dossiers import STANDINGS, dossiers_of
from provenance.report.entries import MOST_BOXES, MOST_STATEMENTS, AnyEntry, Entry, anchor_of
from provenance.report.escaping import href, printable
from provenance.report.outline import Outline
from provenance.text.quotes import address_of
from provenance.text.words import counted

if TYPE_CHECKING:
    import jinja2

# So that the page opens at once, whatever the week. It says what it leaves to the JSON report.
MOST_IN_FULL = 300  # entries; the later ones take a line
MOST_ENTRIES = 5000
MOST_AT_A_GLANCE = 10  # new entries, in the list that leads to them
MOST_DOSSIERS = 400
MOST_QUIET = 10_000  # healthy links, less one for each entry
MOST_WEEKS = 52  # in the chart of health
BAR_HEIGHT = 100
THINNEST_BAR = 3  # so that one dead link among thousands can be seen
_WEEK_NAMES = {"a": "alive", "d": "dead", "u": "unknown", "s": "skipped", "-": "none"}
_CONTENT = {"unchanged": "unchanged", "changed": "changed", "not_compared_yet": "not compared yet", "not_compared": ""}


def render_html(outline: Outline) -> Iterator[str]:
    dossiers = [each for each in dossiers_of(outline.report) if each.event.kind == "event" or each.event.figures]
    dossiers.sort(key=lambda each: list(STANDINGS).index(each.event.standing))
    in_full = outline.entries[:MOST_IN_FULL]
    template = _templates().get_template("report.html")
    stream = template.stream(
        outline=outline,
        report=outline.report,
        bars=_bars(outline.report.trend),
        in_full={entry.anchor for entry in in_full},
        listed={entry.anchor for entry in outline.entries[:MOST_ENTRIES]},
        most_quiet=max(0, MOST_QUIET - len(outline.entries)),
        dossiers=dossiers,
        standings=Counter(each.event.standing for each in dossiers),
        open_of=_open_by_event(outline),
        style=_asset("report.css"),
        script=_asset("report.js"),
    )
    stream.enable_buffering(500)
    return iter(stream)


@dataclass(frozen=True, slots=True)
class Bar:
    """One week of the chart."""

    day: date
    summary: str
    parts: tuple[tuple[str, float, float], ...]  # tone, top and height


def _bars(trend: Sequence[Health]) -> list[Bar]:
    """A stacked bar for each week's last check."""
    latest = trend[-1].at.date() if trend else date.min
    weekly = list({(latest - health.at.date()).days // 7: health for health in trend}.values())[-MOST_WEEKS:]
    tallest = max((h.alive + h.warned + h.unknown + h.dead for h in weekly), default=0) or 1
    drawn = []
    for health in weekly:
        counts = {"dead": health.dead, "warning": health.warned, "unknown": health.unknown, "alive": health.alive}
        ceiling = BAR_HEIGHT * (1 - sum(counts.values()) / tallest)
        floor, parts = float(BAR_HEIGHT), []
        for tone, count in counts.items():
            if count:
                height = floor - ceiling if tone == "alive" else max(THINNEST_BAR, BAR_HEIGHT * count / tallest)
                floor -= height
                parts.append((tone, round(floor, 1), round(max(0, height), 1)))
        summary = f"{health.dead} dead, {health.warned} with warnings, {health.unknown} can't tell, {health.alive} fine"
        drawn.append(Bar(health.at.date(), summary, tuple(parts)))
    return drawn


def _open_by_event(outline: Outline) -> dict[tuple[str, str], list[AnyEntry]]:
    by_event: dict[tuple[str, str], list[AnyEntry]] = {}
    for entry in outline.open_entries:
        if isinstance(entry, Entry):
            places = {(result.file, result.event) for result in entry.results}
        else:
            places = {(entry.event.file, entry.event.id)}
        for place in places:
            by_event.setdefault(place, []).append(entry)
    return by_event


def render_mail(outline: Outline) -> str:
    """Mail readers drop scripts and most styling, so this is a plain list."""
    return _templates().get_template("mail.html").render(outline=outline, report=outline.report)


def jinja_environment(package: str) -> "jinja2.Environment":
    """For a package's `templates` folder. Whatever is put into a page stays text."""
    import jinja2  # the pull-request gate writes no HTML

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # folding constants takes longer than it saves in one rendering
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(href=href, counted=counted)
    return environment


@cache
def _templates() -> "jinja2.Environment":
    environment = jinja_environment("provenance.report")
    environment.filters.update(link=_link, place_of=_place_of, advice=_advice, command=_command, csp=_csp_source)
    environment.filters.update(weeks=_weeks, abridged=abridged, anchor=anchor_of)
    environment.filters["names"] = lambda result, outline: outline.names_of(result)
    environment.globals.update(offers=offers, wording=wording, content_words=_CONTENT, NOTHING=NOTHING)
    environment.globals.update(MOST_STATEMENTS=MOST_STATEMENTS, MOST_BOXES=MOST_BOXES)
    environment.globals.update(MOST_DOSSIERS=MOST_DOSSIERS, MOST_AT_A_GLANCE=MOST_AT_A_GLANCE)
    environment.tests["address"] = lambda entry: isinstance(entry, Entry)
    return environment


def _printable(value: object) -> object:
    """Escaping leaves control characters alone. Markup is either ours, or made of values that came through here."""
    return printable(value) if type(value) is str else value


def _asset(name: str) -> Markup:
    return Markup((files("provenance.report") / "templates" / name).read_text(encoding="utf-8"))


def _csp_source(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _link(url: str, text: str = "") -> Markup:
    shown = escape(printable(text or url))
    return Markup(f'<a href="{escape(target)}">{shown}</a>') if (target := href(url)) else shown


def _place_of(passage: str, url: str) -> Markup:
    """The passage, linked to where it stands in the live page."""
    return _link(address_of(passage, url), passage)


def _advice(advice_text: str) -> Markup:
    """Only for the fixed advice in `model/codes.py`, which marks the names of fields with backquotes."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(advice_text))))


def _command(command: commands.Command) -> Markup:
    return Markup('{}: <code class="command">{}</code>').format(command.purpose, printable(command.line))


def _weeks(strip: str) -> list[str]:
    return [_WEEK_NAMES.get(letter, "none") for letter in strip]
