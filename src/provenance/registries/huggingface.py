"""Hugging Face's API: whether a model, data set or Space is public, gated or disabled."""

import asyncio
import re
from dataclasses import replace
from typing import Any

from provenance.model.questions import CodeOfPaper, Want
from provenance.model.registries import Absent, Answer, ListedCode, Record, Ref
from provenance.model.web import Page, Response
from provenance.net.hosts import Pace
from provenance.registries.arxiv import Arxiv
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_json, text
from provenance.text.urls import site, split

HUB = Service("huggingface", "https://huggingface.co", Pace(3, concurrency=2))  # 100 pages in 5 minutes
FASTER = 5  # its API than its pages
_AGENCY = "Hugging Face"
_DISABLED = "Hugging Face has disabled it"
_REPOSITORY = re.compile(r"/+((?:datasets/|spaces/)?)([\w.-]+)/(\w[\w.-]*)(/.+)?/*", re.A)
_NOT_OWNERS = frozenset(
    {"api", "blog", "buckets", "changelog", "chat", "collections", "course", "datasets", "docs", "enterprise", "learn"}
    | {"models", "organizations", "papers", "posts", "settings", "spaces", "tasks"}
)


class HuggingFace(Registry):
    """A repository's id is its path on the site, such as `datasets/owner/name`."""

    name = "huggingface"
    services = (HUB,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._answers: dict[tuple[str, bool], asyncio.Task[Answer]] = {}
        # The API has a limit of its own, so it can still vouch once the pages are refused.
        pace = context.client.host(context.address(HUB)).pace
        self._options = replace(AS_JSON, host=context.client.new_host(replace(pace, interval=pace.interval / FASTER)))

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        match = _REPOSITORY.fullmatch(split(url).path) if site(url) in ("huggingface.co", "hf.co") else None
        if not match or match[2] in _NOT_OWNERS:
            return None
        kind, owner, name, inner_path = match.groups()
        return Ref(cls.name, f"{kind}{owner}/{name}", vouches=not inner_path, authoritative=True, is_repository=True)

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        with_files = want in (Want.FILES, Want.OPTIONAL_FILES)
        key = ref.id.lower(), with_files
        if key not in self._answers:
            self._answers[key] = asyncio.create_task(self._ask(ref.id, with_files=with_files))
        return await self._answers[key]

    async def _ask(self, name: str, *, with_files: bool) -> Answer:
        path = name if name.count("/") == 2 else f"models/{name}"
        response = await self.context.get(HUB, f"/api/{path}", self._options)
        return read_repository(name, response, with_files=with_files)

    def handlers(self) -> Handlers:
        return {CodeOfPaper: self._code_of}

    async def _code_of(self, question: CodeOfPaper) -> ListedCode | None:
        if question.paper.registry != Arxiv.name:
            return None

        def listed(data: Any) -> ListedCode:
            return ListedCode(text(data.get("githubRepo")), is_guess=data.get("githubRepoAddedBy") != "user")

        response = await self.context.get(HUB, f"/api/papers/{question.paper.id}", self._options)
        answer = read_json(_AGENCY, response, listed)
        return answer if isinstance(answer, ListedCode) and answer.url else None


def read_repository(path: str, response: Response, *, with_files: bool = False) -> Answer:
    def record(data: Any) -> Record:
        new_path = "/".join([*path.split("/")[:-2], text(data["id"])])
        return Record(
            _AGENCY,
            renamed_to=new_path if new_path.lower() != path.lower() else None,
            blocked=_DISABLED if data.get("disabled") else None,
            gated=bool(data.get("gated")),
            files=tuple(text(file["rfilename"]) for file in data["siblings"]) if with_files else None,
        )

    if response.status == 403 and "disabled" in response.headers.get("x-error-message", "").lower():
        return Record(_AGENCY, blocked=_DISABLED)
    if response.status in (401, 404) and not response.body.lstrip().startswith(b"<"):
        # It answers so for any name that it does not know, so the page has to agree.
        return Absent(detail="it is not public: deleted or private", conclusive=False)
    return read_json(_AGENCY, response, record)
