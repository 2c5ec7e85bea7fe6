"""The geometry of the health chart: a stacked bar for each week's last check."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from provenance.model.report import Health

MOST_WEEKS = 52
HEIGHT = 100
THINNEST = 3  # so that one dead link among thousands can be seen


@dataclass(frozen=True, slots=True)
class Bar:
    """One week of the chart."""

    day: date
    summary: str
    parts: tuple[tuple[str, float, float], ...]  # tone, top and height


def bars(trend: Sequence[Health]) -> list[Bar]:
    latest = trend[-1].at.date() if trend else date.min
    weekly = list({(latest - health.at.date()).days // 7: health for health in trend}.values())[-MOST_WEEKS:]
    tallest = max((h.alive + h.warned + h.unknown + h.dead for h in weekly), default=0) or 1
    drawn = []
    for health in weekly:
        counts = {"dead": health.dead, "warning": health.warned, "unknown": health.unknown, "alive": health.alive}
        ceiling = HEIGHT * (1 - sum(counts.values()) / tallest)
        floor, parts = float(HEIGHT), []
        for tone, count in counts.items():
            if count:
                height = floor - ceiling if tone == "alive" else max(THINNEST, HEIGHT * count / tallest)
                floor -= height
                parts.append((tone, round(floor, 1), round(max(0, height), 1)))
        summary = f"{health.dead} dead, {health.warned} with warnings, {health.unknown} can't tell, {health.alive} fine"
        drawn.append(Bar(health.at.date(), summary, tuple(parts)))
    return drawn
