"""The configuration's keys, types and defaults."""

import difflib
import ipaddress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr

from provenance.config.cron import next_time
from provenance.model.codes import Code
from provenance.text.urls import is_web


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _portable(value: Any) -> Any:
    return value.replace("\\", "/") if isinstance(value, str) else value


def _crontab(text: str) -> str:
    next_time(text, datetime.now(UTC))
    return text


def _zone(name: str) -> str:
    try:
        if name != "UTC":
            ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"unknown time zone {name!r}; use a name such as Europe/Berlin") from None
    return name


def finding_code(name: str) -> Code:
    names = [code.value for code in Code]
    if name not in names:
        close = difflib.get_close_matches(str(name), names, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"the codes are {', '.join(names)}"
        raise ValueError(f"no finding has the code {name!r}; {hint}")
    return Code(name)


def _cidr(text: str) -> str:
    return str(ipaddress.ip_network(text, strict=False))


def _web(url: str) -> str:
    if url and not is_web(url):
        raise ValueError("must start with https:// or http://")
    return url.rstrip("/")


def _endpoint(text: str) -> str:
    address, _, port = text.rpartition(":")
    if not port.isdecimal() or not 0 < int(port) < 65536:
        raise ValueError("must be ADDRESS:PORT")
    ipaddress.ip_address(address.strip("[]"))
    return text


Location = Annotated[Path, BeforeValidator(_portable)]
Seconds = Annotated[float, Field(ge=0, le=86400, strict=True)]
Count = Annotated[int, Field(ge=1, le=4096, strict=True)]
WebAddress = Annotated[str, AfterValidator(_web)]
Crontab = Annotated[str, AfterValidator(_crontab)]
T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed)]  # a single string needs no brackets


class Section(BaseModel):
    """A table of a TOML file, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)


class Fields(Section):
    """What a table, or a YAML or JSON file of another shape, calls the fields that we use."""

    id: str = "id"
    sources: str = "sources"
    url: str = "url"
    title: str = "title"
    authors: str = "authors"
    accessed_at: str = "accessed_at"
    primary: str = "primary"
    published_date: str = "published_date"
    claim: str = "claim"
    quote: str = "quote"


class Schedule(Section):
    """When the daemon checks and reports."""

    check: Crontab = "17 3 * * *"
    report: Crontab = "17 8 * * 1"
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    git_pull: bool = False


class HostLimits(Section):
    """The pace of one site, where it is not the default."""

    interval: Seconds | None = None
    concurrency: Count | None = None


class Network(Section):
    """How the web is asked."""

    timeout: Annotated[Seconds, Field(gt=0)] = 30
    retries: Annotated[int, Field(ge=0, le=10, strict=True)] = 2
    retry_wait: Seconds = 1.0
    concurrency: Count = 64
    host_concurrency: Count = 2
    host_interval: Seconds = 0.5
    max_megabytes: Count = 20
    contact: Annotated[str, Field(pattern=r"^([!-~]+@[!-~]+)?$")] = ""
    allow: OneOrMore[Annotated[str, AfterValidator(_cidr)]] = ()
    canaries: OneOrMore[WebAddress] = ("https://example.com", "https://www.wikipedia.org")
    hosts: dict[str, HostLimits] = {}
    connect_to: dict[str, Annotated[str, AfterValidator(_endpoint)]] = {}

    def limits_of(self, site: str) -> HostLimits | None:
        return next((limits for name, limits in self.hosts.items() if name.lower().removeprefix("www.") == site), None)


class Registries(Section):
    """How the registries are asked. Any further key is the base address of one of their services."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, WebAddress] = Field(init=False)

    time_budget: Seconds = 900
    search: bool = True
    archive_baselines: bool = True
    save_to_wayback: bool = False
    save_after_days: Count = 180

    @property
    def addresses(self) -> dict[str, str]:
        return self.__pydantic_extra__


class Config(Section):
    """The whole configuration file."""

    records: OneOrMore[Location] = (Path("data/events"),)
    primary_by_default: bool = True
    fail_on: OneOrMore[Annotated[Code, BeforeValidator(finding_code)]] = ()
    state_dir: Location = Path("state")
    reports_dir: Location = Path("reports")
    decisions: Location = Path("config/decisions.toml")
    database_url: str = ""
    snapshot_store: Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$")] = ""
    refresh_after_days: Annotated[int, Field(ge=0, le=36500, strict=True)] = 30
    exclude: OneOrMore[str] = ()
    living: OneOrMore[str] = ()
    language: Literal["en", "zh-CN"] = "en"
    repository_url: WebAddress = ""
    issue_repository: Annotated[str, Field(pattern=r"^([\w-]+/[\w.-]+)?$")] = ""
    fields: Fields = Field(default_factory=Fields)
    schedule: Schedule = Field(default_factory=Schedule)
    network: Network = Field(default_factory=Network)
    registries: Registries = Field(default_factory=Registries)
    _path: Path | None = PrivateAttr(default=None)

    @property
    def path(self) -> Path | None:
        """The file that it was read from."""
        return self._path

    @classmethod
    def from_file(cls, data: dict[str, Any], path: Path) -> "Config":
        config = cls.model_validate(data)
        config._path = path
        return config
