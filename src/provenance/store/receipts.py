"""The file of receipts. They quote pages, so they lie beside the database and never in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from provenance.errors import StateError
from provenance.files.atomic import write_atomically
from provenance.model.receipts import Receipt

RECEIPTS_FILE = "receipts.json"


@dataclass(frozen=True)
class _File:
    receipts: list[Receipt]


def load_receipts(state_dir: Path) -> list[Receipt]:
    """A damaged file is an error, since writing over it could lose all that is left of some pages."""
    path = state_dir / RECEIPTS_FILE
    try:
        return TypeAdapter(_File).validate_json(path.read_bytes()).receipts
    except FileNotFoundError:
        return []
    except ValidationError:
        advice = "move it away, and `provenance history restore` brings the copy on the history branch"
        raise StateError(f"{path} is damaged; {advice}") from None


def save_receipts(state_dir: Path, receipts: Iterable[Receipt]) -> None:
    write_atomically(state_dir / RECEIPTS_FILE, as_json(receipts))


def as_json(receipts: Iterable[Receipt], leave_out: set[str] | None = None) -> Iterator[bytes]:
    """A receipt a line, so that git stores only what has changed."""
    adapter = TypeAdapter(Receipt)
    yield b'{"receipts": ['
    for number, receipt in enumerate(receipts):
        yield (b",\n" if number else b"\n") + adapter.dump_json(receipt, exclude=leave_out)
    yield b"\n]}\n"
