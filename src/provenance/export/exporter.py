"""One export from start to end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence.receipts import ReceiptMaker
from provenance.export.contents import CopyFinder
from provenance.export.site import write_site
from provenance.export.wacz import write_wacz
from provenance.files.atomic import discard_unfinished, whole_file
from provenance.judge.conclusion import cited_urls
from provenance.model.records import Chronicle, Event
from provenance.records.files import read_configured
from provenance.store.database import State, open_state
from provenance.store.receipts import as_json
from provenance.text.words import counted, listed

Progress = Callable[[int, int], None]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Exported:
    """What was written, in words, and what a person should know of it."""

    what: str
    notes: Sequence[str] = ()


def export(event_ids: Sequence[str], form: str, output: Path, config: Config, progress: Progress) -> Exported:
    """With no ids, every event."""
    chronicle = read_configured(config)
    events = _chosen(chronicle, event_ids)
    cited = Chronicle(events).cited
    with open_state(config) as state:
        if form == "wacz":
            return _package(events, _file_at(output, chronicle, config), config, state, progress)
        receipts = _counting(ReceiptMaker(config, state).receipts(cited), len(cited), progress)
        if form == "html":
            write_site(output, events, receipts, chronicle, config.language)
        else:
            with whole_file(_file_at(output, chronicle, config)) as stream:
                stream.writelines(as_json(receipts, leave_out={"claim_id"}))
        notes = ["There is no history here, so run `provenance history restore` or `provenance check` first."]
        return Exported(counted(len(cited), "receipt"), notes if state.is_blank else ())


def _package(events: tuple[Event, ...], path: Path, config: Config, state: State, progress: Progress) -> Exported:
    urls = cited_urls(Chronicle(events).cited)
    by_address = _counting(CopyFinder(config, state).copies(urls), len(urls), progress)
    with whole_file(path) as stream:
        packed = write_wacz(stream, (copy for copies in by_address for copy in copies), state)
        if not packed.copies:
            raise InputError("there are no snapshots to export; run `provenance history restore` or `provenance check`")
    notes = ["It holds other people's pages, so do not publish it."]
    if lost := sorted(packed.lost):
        notes.append(f"Missing or damaged snapshots of {counted(len(lost), 'page')} were left out: {listed(lost)}")
    return Exported(counted(packed.copies, "copy", "copies"), notes)


def _chosen(chronicle: Chronicle, event_ids: Sequence[str]) -> tuple[Event, ...]:
    """An export that silently lacked an event would mislead its reader."""
    wanted = set(event_ids)
    events = tuple(event for event in chronicle.events if not wanted or event.id in wanted)
    unknown = sorted(wanted - {event.id for event in events})
    if unknown or (chronicle.problems and not wanted):
        faults = [*map(str, chronicle.problems), *(f"no record has the id {name}" for name in unknown)]
        raise InputError("\n".join([*faults, "nothing was exported"]))
    return events


def _file_at(output: Path, chronicle: Chronicle, config: Config) -> Path:
    """The file to write, through any link. It may replace anything but what an export is made from."""
    path = output.resolve()
    if output.exists():
        if not output.is_file():
            raise InputError(f"{output} is not a regular file; give --output the name of a file to write")
        inputs = [*map(Path, chronicle.files), config.decisions, config.path]
        is_input = any(file and file.exists() and file.samefile(path) for file in inputs)
        if is_input or path.is_relative_to(config.state_dir.resolve()):
            raise InputError(f"{output} is part of the records, configuration or state; choose another --output")
    discard_unfinished(path.parent, {path.name})
    return path


def _counting(items: Iterable[T], total: int, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        progress(done, total)
        yield item
