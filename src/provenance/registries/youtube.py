"""YouTube's oEmbed, which can vouch for a video whose page is empty without JavaScript."""

import re
from typing import Any
from urllib.parse import parse_qs, urlencode

from provenance.model.questions import Want
from provenance.model.registries import Answer, Record, Ref, Unavailable, Version
from provenance.model.web import Page
from provenance.registries.interface import Registry, Service
from provenance.registries.json_api import read_json, text
from provenance.text.urls import site, split

OEMBED = Service("youtube", "https://www.youtube.com")
_AGENCY = "YouTube"
_VIDEO_ID = re.compile(r"[\w-]{11}", re.A)


class Youtube(Registry):
    """Only a 200 counts: a live video that may not be embedded gives 401, and a private one 403."""

    name = "youtube"
    services = (OEMBED,)

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        parts = split(url)
        folder, _, video = parts.path.strip("/").rpartition("/")
        if site(url) in ("youtube.com", "m.youtube.com"):
            video = video if folder in ("embed", "live", "shorts") else parse_qs(parts.query).get("v", [""])[0]
        elif site(url) != "youtu.be":
            return None
        return Ref(cls.name, video, vouches=True) if _VIDEO_ID.fullmatch(video) else None

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        if want is Want.OPTIONAL:
            return Unavailable(_AGENCY, "the page itself was read")
        query = urlencode({"format": "json", "url": f"https://www.youtube.com/watch?v={ref.id}"})
        return read_json(_AGENCY, await self.context.get(OEMBED, f"/oembed?{query}"), _video)


def _video(data: Any) -> Record:
    return Record(_AGENCY, versions=(Version(titles=(text(data["title"]),)),))
