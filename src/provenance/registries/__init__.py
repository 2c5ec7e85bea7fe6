"""The services that know about cited things. A new one is a file here and a line in `REGISTRIES`."""

from provenance.model.registries import Ref
from provenance.model.web import Page
from provenance.net.hosts import Pace
from provenance.registries import arxiv, doi, github, heritage, huggingface, semantic_scholar, wayback, youtube
from provenance.registries.interface import Registry, Service
from provenance.text.urls import site

# Where two know an address as a work, the earlier one's record is compared. The earlier is also searched first.
REGISTRIES: tuple[type[Registry], ...] = (
    arxiv.Arxiv,
    doi.Doi,
    github.Github,
    heritage.SoftwareHeritage,
    huggingface.HuggingFace,
    semantic_scholar.SemanticScholar,
    wayback.Wayback,
    youtube.Youtube,
)
SERVICES: tuple[Service, ...] = tuple(service for registry in REGISTRIES for service in registry.services)
PACES: dict[str, Pace] = {site(service.address): service.pace for service in SERVICES if service.pace}


def identify(url: str, page: Page | None = None) -> tuple[Ref, ...]:
    """An address's name in each registry that knows it."""
    return tuple(filter(None, (registry.identify(url, page) for registry in REGISTRIES)))
