"""Keeps a research chronicle's evidence honest."""

from provenance.check import check
from provenance.errors import InputError, ProvenanceError, StateError
from provenance.version import VERSION as __version__

__all__ = ["InputError", "ProvenanceError", "StateError", "__version__", "check"]
