"""Reading the configuration file, with errors that name the line and the key."""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from provenance.config.keys import Config, Fields, HostLimits, Network, Registries, Schedule, Section
from provenance.errors import InputError
from provenance.files.textfile import TextFile, Unreadable, decode, likely_slip, read_bytes

DEFAULT_PATH = Path("config/provenance.toml")
MAX_TOML_BYTES = 2**20
_SECTIONS: dict[str, type[Section]] = {
    "": Config,
    "fields.": Fields,
    "schedule.": Schedule,
    "network.": Network,
    "registries.": Registries,
}


def load_config(path: Path | None = None) -> Config:
    """Without a path, the default file is read if there is one."""
    if path is None and not DEFAULT_PATH.exists():
        return Config()
    path = path or DEFAULT_PATH
    file, data = read_toml(path)
    try:
        config = Config.from_file(data, path)
    except ValidationError as error:
        raise InputError("\n".join(_explain(path, file.text, fault) for fault in error.errors())) from None
    for key in sorted(config.registries.addresses):
        if key not in _service_keys():
            names = ["registries", key]
            raise InputError(f"{path}:{_line_of(names, file.text)}: {_unknown_key(names)}")
    return config


def _service_keys() -> set[str]:
    from provenance.registries import SERVICES  # late, since it brings in the whole network

    return {service.key for service in SERVICES}


def read_toml(path: Path) -> tuple[TextFile, dict[str, Any]]:
    try:
        file = decode(read_bytes(path, MAX_TOML_BYTES))
        return file, tomllib.loads(re.sub(r"\r\n?", "\n", file.text))
    except Unreadable as error:
        raise InputError(f"{path}:{error.line}: {error.message}") from None
    except RecursionError:
        raise InputError(f"{path}:1: is nested too deeply") from None
    except ValueError as error:
        hint = "; write paths with / or in 'single quotes'" if "\\" in str(error) or "hex" in str(error) else ""
        stated = re.search(r"at line (\d+)", str(error))
        line = int(stated[1]) if stated else file.text.count("\n") + 1
        raise InputError(f"{path}:{line}: is not valid TOML: {error}{hint or likely_slip(file.text, line)}") from None


def _explain(path: Path, text: str, fault: Mapping[str, Any]) -> str:
    names = [part for part in fault["loc"] if isinstance(part, str)]
    is_unknown = fault["type"] == "extra_forbidden"
    if names[:1] == ["registries"] and len(names) > 1:  # there, an unknown key fails as a service's address
        is_unknown = names[-1] not in {*Registries.model_fields, *_service_keys()}
    cause = _unknown_key(names) if is_unknown else f"`{'.'.join(names)}`: {fault['msg'].removeprefix('Value error, ')}"
    return f"{path}:{_line_of(names, text)}: {cause}"


def _line_of(names: Sequence[str], text: str) -> int:
    """Each part of a dotted key is looked for after the one before, since tomllib gives no positions."""
    position = 0
    for name in names:
        if match := re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(name)}[\"']?\s*[=.\]]").search(text, position):
            position = match.start()
    return text.count("\n", 0, position) + 1


def _unknown_key(names: list[str]) -> str:
    known = {name: prefix + name for prefix, section in _SECTIONS.items() for name in section.model_fields}
    known |= {key: f"registries.{key}" for key in _service_keys()}
    if names[:2] == ["network", "hosts"]:
        known = {name: name for name in HostLimits.model_fields}
    close = difflib.get_close_matches(names[-1], known, n=1)
    return f"unknown key `{'.'.join(names)}`" + (f"; did you mean `{known[close[0]]}`?" if close else "")
