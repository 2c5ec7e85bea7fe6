"""What people have decided, kept in git beside the configuration."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from provenance.config.keys import Section
from provenance.config.loader import read_toml
from provenance.errors import InputError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.textfile import TextFile
from provenance.model.records import Decision, Decisions
from provenance.text.dates import read_date
from provenance.text.urls import without_fragment

Verb = Literal["dismiss", "waive", "confirm", "living"]
_HEADER = "# Written by `provenance dismiss`, `waive`, `confirm` and `living`. To take one back, delete its entry.\n"
_Text = Annotated[str, BeforeValidator(str), Field(min_length=1)]
_Day = Annotated[date, BeforeValidator(read_date)]


class _Entry(Section):
    reason: _Text
    decided: _Day
    expires: _Day
    seen: str = ""


class _Dismissal(_Entry):
    target: _Text = Field(alias="id")


class _AboutUrl(_Entry):
    target: Annotated[_Text, AfterValidator(without_fragment)] = Field(alias="url")


class _File(Section):
    dismiss: tuple[_Dismissal, ...] = ()
    waive: tuple[_AboutUrl, ...] = ()
    confirm: tuple[_AboutUrl, ...] = ()
    living: tuple[_AboutUrl, ...] = ()


def load_decisions(path: Path, today: date) -> Decisions:
    """Those in force: a decision holds through the day that it expires."""

    def in_force(entries: tuple[_Dismissal | _AboutUrl, ...]) -> dict[str, Decision]:
        return {e.target: Decision(e.reason, e.decided, e.expires, e.seen) for e in entries if e.expires >= today}

    _, entries = _read(path)
    return Decisions(
        in_force(entries.dismiss), in_force(entries.waive), in_force(entries.confirm), in_force(entries.living)
    )


def record_decision(path: Path, verb: Verb, target: str, decision: Decision) -> None:
    """Replaces an earlier decision on the same target, and leaves the rest of the file as it is."""
    real_path = path.resolve()
    with sole_writer(real_path.parent):
        write_atomically(real_path, _with_decision(path, verb, target, decision))


def _with_decision(path: Path, verb: Verb, target: str, decision: Decision) -> bytes:
    import tomlkit  # a check only reads

    file, entries = _read(path)
    document = tomlkit.parse(file.text.replace("\r\n", "\n"))
    values = {
        "id" if verb == "dismiss" else "url": target,
        "reason": decision.reason,
        "decided": decision.decided,
        "expires": decision.expires,
        **({"seen": decision.seen} if decision.seen else {}),
    }
    earlier = [place for place, entry in enumerate(getattr(entries, verb)) if entry.target == target]
    listed: Any = document.get(verb)
    if earlier:
        listed[earlier[-1]].pop("seen", None)
        listed[earlier[-1]].update(values)
        text = tomlkit.dumps(document)
    elif isinstance(listed, tomlkit.items.Array):
        listed.append(values)
        text = tomlkit.dumps(document)
    else:
        text = f"{tomlkit.dumps(document).rstrip()}\n\n{tomlkit.dumps({verb: [values]})}"
    return file.encode(text.replace("\n", "\r\n") if "\r\n" in file.text else text)


def _read(path: Path) -> tuple[TextFile, _File]:
    if not path.exists():
        return TextFile(_HEADER), _File()
    file, data = read_toml(path)
    try:
        return file, _File.model_validate(data)
    except ValidationError as error:
        raise InputError("\n".join(_explain(path, file.text, fault) for fault in error.errors())) from None


def _explain(path: Path, text: str, fault: Any) -> str:
    verb, *inside = fault["loc"]
    if not inside:
        return f"{path}: `{verb}` is not one of [[dismiss]], [[waive]], [[confirm]] and [[living]]"
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith(f"[[{verb}]]")]
    line = starts[inside[0]] if inside[0] < len(starts) else 1
    key = inside[-1]
    causes = {
        "missing": f"`{key}` is missing",
        "string_too_short": f"`{key}` is empty",
        "extra_forbidden": f"unknown key `{key}`",
        "model_type": "an entry must be a table",
    }
    cause = causes.get(fault["type"], f"`{key}`: {fault['msg'].removeprefix('Value error, ')}")
    return f"{path}:{line}: {verb}: {cause}"
