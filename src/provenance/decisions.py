"""What people have decided, kept in git beside the configuration."""

from datetime import date
from pathlib import Path
from typing import Any, Literal

from provenance.config import read_toml
from provenance.errors import InputError
from provenance.model.records import Decision, Decisions
from provenance.records.fields import read_date
from provenance.textfile import TextFile, write_atomically
from provenance.urls import without_fragment

Verb = Literal["dismiss", "waive", "confirm"]
_TARGETS = {"dismiss": "id", "waive": "url", "confirm": "url"}
_HEADER = "# Written by `provenance dismiss`, `waive` and `confirm`. To take a decision back, delete its entry.\n"


def load_decisions(path: Path, today: date) -> Decisions:
    """Those in force: a decision holds through the day that it expires."""
    entries = _read(path)[1]
    return Decisions(
        *({target: each for target, each in entries.get(verb, []) if each.expires >= today} for verb in _TARGETS)
    )


def record_decision(path: Path, verb: Verb, target: str, decision: Decision) -> None:
    """Replaces an earlier decision on the same target, and leaves the rest of the file as it is."""
    import tomlkit

    file, entries = _read(path)
    document = tomlkit.parse(file.text.replace("\r\n", "\n"))
    values = {
        _TARGETS[verb]: target,
        "reason": decision.reason,
        "decided": decision.decided,
        "expires": decision.expires,
    }
    places = [place for place, (other, _) in enumerate(entries.get(verb, [])) if other == target]
    listed: Any = document.get(verb)
    if places:
        listed[places[-1]].update(values)
    elif isinstance(listed, tomlkit.items.Array):
        listed.append(values)
    text = tomlkit.dumps(document)
    if not places and not isinstance(listed, tomlkit.items.Array):
        text = f"{text.rstrip()}\n\n{tomlkit.dumps({verb: [values]})}"
    write_atomically(path, file.encode(text.replace("\n", "\r\n") if "\r\n" in file.text else text))


def _read(path: Path) -> tuple[TextFile, dict[str, list[tuple[str, Decision]]]]:
    if not path.exists():
        return TextFile(_HEADER), {}
    file, data = read_toml(path)
    entries: dict[str, list[tuple[str, Decision]]] = {}
    for verb, listed in data.items():
        if verb not in _TARGETS or not isinstance(listed, list):
            raise InputError(f"{path}: `{verb}` is not one of [[dismiss]], [[waive]] and [[confirm]]")
        starts = [number for number, line in enumerate(file.text.split("\n"), 1) if line.startswith(f"[[{verb}]]")]
        for place, entry in enumerate(listed):
            try:
                entries.setdefault(verb, []).append(_entry(entry, _TARGETS[verb]))
            except ValueError as error:
                raise InputError(f"{path}:{starts[place] if place < len(starts) else 1}: {verb}: {error}") from None
    return file, entries


def _entry(entry: Any, target: str) -> tuple[str, Decision]:
    keys = (target, "reason", "decided", "expires")
    if not isinstance(entry, dict) or (unknown := next((key for key in entry if key not in keys), "")):
        raise ValueError(f"unknown key `{unknown}`" if isinstance(entry, dict) else "an entry must be a table")
    if missing := next((key for key in keys if not str(entry.get(key, "")).strip()), ""):
        raise ValueError(f"`{missing}` is missing")
    decided, expires = read_date(entry["decided"]), read_date(entry["expires"])
    assert decided and expires
    return without_fragment(str(entry[target]).strip()), Decision(str(entry["reason"]), decided, expires)
