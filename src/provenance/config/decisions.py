"""What people have decided, kept in git beside the configuration."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, ValidationError

from provenance.config.keys import Section
from provenance.config.loader import MAX_TOML_BYTES, read_toml
from provenance.errors import InputError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.textfile import TextFile
from provenance.model.records import MAX_QUOTE_LENGTH, Decision, Decisions
from provenance.text.dates import read_date
from provenance.text.sentences import fold
from provenance.text.urls import without_fragment

Verb = Literal["dismiss", "waive", "confirm", "living", "quote"]
Subject = tuple[Verb, str, str]  # the verb, the id or address, and for a quote its text
NewDecisions = Mapping[Subject, Decision]
_HEADER = "# What people have told provenance. To take a decision back, delete its entry.\n"
_Text = Annotated[str, BeforeValidator(str), Field(min_length=1)]
_Url = Annotated[_Text, AfterValidator(without_fragment)]
_Day = Annotated[date, BeforeValidator(read_date)]


class _Entry(Section):
    reason: _Text
    decided: _Day
    expires: _Day
    seen: str = ""
    checked_at: AwareDatetime | None = None
    saved: Annotated[str, Field(pattern=r"^([0-9a-f]{64})?$")] = ""


class _Dismissal(_Entry):
    target: _Text = Field(alias="id")


class _AboutUrl(_Entry):
    target: _Url = Field(alias="url")


def check_quote(text: str) -> str:
    """Raises ValueError unless it can serve as a quote."""
    if not fold(text):
        raise ValueError("the quote is empty")
    if len(text) > MAX_QUOTE_LENGTH:
        raise ValueError(f"the quote is longer than the limit of {MAX_QUOTE_LENGTH:,} characters")
    return " ".join(text.split())


class _Quote(Section):
    target: _Url = Field(alias="url")
    text: Annotated[str, AfterValidator(check_quote)]
    reason: str = ""
    decided: _Day | None = None


class _File(Section):
    dismiss: tuple[_Dismissal, ...] = ()
    waive: tuple[_AboutUrl, ...] = ()
    confirm: tuple[_AboutUrl, ...] = ()
    living: tuple[_AboutUrl, ...] = ()
    quote: tuple[_Quote, ...] = ()


def load_decisions(path: Path, day: date | None = None) -> Decisions:
    """Those in force on a day, or else today. A decision holds through the day that it expires."""
    day = day or datetime.now(UTC).date()

    def in_force(entries: tuple[_Dismissal | _AboutUrl, ...]) -> dict[str, Decision]:
        current = (entry for entry in entries if entry.expires >= day)
        return {e.target: Decision(e.reason, e.decided, e.expires, e.seen, e.checked_at, e.saved) for e in current}

    _, entries = _read(path)
    quoted: dict[str, list[str]] = {}
    for quote in entries.quote:
        quoted.setdefault(quote.target, []).append(quote.text)
    return Decisions(
        in_force(entries.dismiss), in_force(entries.waive), in_force(entries.confirm), in_force(entries.living), quoted
    )


def record_decisions(path: Path, decisions: NewDecisions) -> None:
    """Each replaces an earlier one on the same target. The rest of the file stays as it is."""
    real_path = path.resolve()
    with sole_writer(real_path.parent):
        file, text = with_decisions(path, decisions)
        write_atomically(real_path, file.encode(text))


def with_decisions(path: Path, decisions: NewDecisions) -> tuple[TextFile, str]:
    """The file as it is, and its text as it would be."""
    import tomlkit  # a check only reads

    file, entries = _read(path)
    document = tomlkit.parse(file.text.replace("\r\n", "\n"))
    places = {
        (verb, entry.target, getattr(entry, "text", "")): place
        for verb, listed in entries
        for place, entry in enumerate(listed)
    }
    appended = []
    for subject, decision in decisions.items():
        verb, target, quoted = subject
        stated = {name: value for name, value in {"text": quoted, **asdict(decision)}.items() if value}
        values = {"id" if verb == "dismiss" else "url": target, **stated}
        listed: Any = document.get(verb)
        if subject in places:
            earlier = listed[places[subject]]
            for name in earlier.keys() - values.keys():
                del earlier[name]
            earlier.update(values)
        elif isinstance(listed, tomlkit.items.Array):
            listed.append(values)
        else:
            appended.append(tomlkit.dumps({verb: [values]}))
    text = tomlkit.dumps(document)
    text = "\n".join([f"{text.rstrip()}\n", *appended]) if appended else text
    text = text.replace("\n", "\r\n") if "\r\n" in file.text else text
    if len(file.encode(text)) > MAX_TOML_BYTES:
        raise InputError(
            f"{path} would pass its limit of {MAX_TOML_BYTES >> 20} MB, so nothing was changed. "
            "Delete the entries that have expired, or give a shorter reason"
        )
    return file, text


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
        return f"{path}: `{verb}` is not one of [[dismiss]], [[waive]], [[confirm]], [[living]] and [[quote]]"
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
