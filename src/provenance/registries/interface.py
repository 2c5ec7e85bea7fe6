"""What every registry provides, and what it is given to work with."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from provenance.config.keys import Registries
from provenance.model.questions import Question, Want
from provenance.model.registries import Answer, Ref, SeenVersion
from provenance.model.web import Fetched, Page, Response
from provenance.net.client import Client, RequestOptions
from provenance.net.hosts import Pace
from provenance.registries.json_api import AS_JSON

Handlers = Mapping[type[Question[Any]], Callable[[Any], Awaitable[Any]]]


@dataclass(frozen=True, slots=True)
class Service:
    """One server of a registry. `key` names it under `[registries]`, and `pace` is the limit that it publishes."""

    key: str
    address: str
    pace: Pace | None = None

    def address_in(self, settings: Registries) -> str:
        return settings.addresses.get(self.key) or self.address


class VersionStore(Protocol):
    """The stored versions of papers, for a registry whose answers take the place of pages."""

    async def seen_versions(self, paper: str) -> Mapping[int, SeenVersion]: ...

    async def keep_record(self, response: Response, versions: list[tuple[str, int]]) -> None: ...

    async def keep_page(self, response: Response | None, paper: str, number: int, *, withdrawn: bool) -> None: ...


@dataclass(frozen=True, slots=True)
class Context:
    """What a run gives its registries."""

    client: Client
    settings: Registries
    thorough: bool
    tasks: asyncio.TaskGroup
    versions: VersionStore
    read: Callable[[Response], Awaitable[Fetched]]  # parses a response, and makes its snapshot
    pages_fetched: asyncio.Event  # set once every cited page has had its first request

    def address(self, service: Service) -> str:
        return service.address_in(self.settings)

    async def get(self, service: Service, path: str, options: RequestOptions = AS_JSON) -> Response:
        return await self.client.get(self.address(service) + path, options)


class Registry:
    """A service that knows about cited things. It lives for one run, and a remote failure is `Unavailable`."""

    name: ClassVar[str]
    services: ClassVar[tuple[Service, ...]]
    batches: ClassVar[bool] = False  # if so, its lookups start with the run, to fill whole batches

    def __init__(self, context: Context) -> None:
        self.context = context

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        """The thing that an address names here, if any. It must be pure, and accept any string."""
        return None

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        """Called only with what `identify` returned."""
        raise NotImplementedError

    def handlers(self) -> Handlers:
        """Any other kinds of question that it answers. `Search` is the only one that several may answer."""
        return {}

    def notes(self) -> list[str]:
        """What the report should say at the end of the run."""
        return []
