"""How the Wayback Machine names captures."""

from datetime import UTC, datetime

from provenance.model.registries import Capture

AGENCY = "The Wayback Machine"


def stamp(at: datetime) -> str:
    return f"{at.year:04}{at:%m%d%H%M%S}"


def from_stamp(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None


def capture_at(base: str, at: datetime, url: str) -> Capture:
    return Capture(f"{base}/web/{stamp(at)}/{url}", at)
