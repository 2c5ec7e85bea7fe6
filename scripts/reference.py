"""Writes the parts of docs/ that come from the code. A test fails when they are stale."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer.main

from provenance.cli import app
from provenance.model.codes import Code, Group, Reason
from provenance.registries import SERVICES
from provenance.report.formats.json import report_schema

DOCS = Path(__file__).parents[1] / "docs"


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([header, "|" + "---|" * (header.count("|") - 1), *lines])


def parameter(item: Any) -> tuple[str, str]:
    if item.param_type_name == "argument":
        return f"`{item.metavar or item.name.upper()}`", item.help
    value = "" if item.is_flag else f" {item.metavar or item.name.upper()}"
    kind = type(item.default)
    choices = f" One of {', '.join(kind.__members__.values())}." if hasattr(kind, "__members__") else ""
    default = " Required." if item.required else f" Default: {item.default}." if item.default else ""
    return f"`{item.opts[0]}{value}`", item.help + choices + default


def commands() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        yield f"## {name}\n\n{command.help}"
        if rows := [parameter(item) for item in command.params if item.name != "config_file"]:
            yield table("| Argument | Meaning |", rows)


def findings() -> str:
    """The two middle cells of a row are written in the page itself, and kept."""
    page = (DOCS / "verdicts.md").read_text(encoding="utf-8")
    written = {code: cells for code, *cells in re.findall(r"(?m)^\| `(\w+)`: .+? \| (.+?) \| (.+?) \| ", page)}
    rows = ((f"`{code}`: {code.label}", *written.get(code, ("?", "?")), code.advice) for code in Code)
    return table("| Finding | Severity | When | What to do |", rows)


def generated() -> dict[Path, str]:
    def reasons(*groups: Group) -> str:
        rows = ((f"`{each}`", each.label, each.advice) for each in Reason if each.group in groups)
        return table("| Reason | Meaning | What to do |", rows)

    services = (
        (f"`{each.key}`", each.address, f"{each.pace.interval:g} s" if each.pace else "the default")
        for each in SERVICES
    )
    parts = {
        "commands": "\n\n".join(commands()),
        "alive": reasons(Group.ALIVE),
        "dead": reasons(Group.DEAD),
        "ripening": reasons(Group.FAILING),
        "unknown": reasons(Group.CLOSED, Group.DOUBTFUL),
        "skipped": reasons(Group.SKIPPED),
        "findings": findings(),
        "services": table("| Key | Address | Between requests |", services),
    }
    marked = re.compile(r"(?s)(<!-- generated: (\w+) -->\n).*?(<!-- end -->)")
    files = {
        path: marked.sub(lambda match: f"{match[1]}{parts[match[2]]}\n{match[3]}", path.read_text(encoding="utf-8"))
        for path in DOCS.glob("*.md")
    }
    return files | {DOCS / "report.schema.json": json.dumps(report_schema(), indent=2) + "\n"}


if __name__ == "__main__":
    for file, text in generated().items():
        file.write_text(text, encoding="utf-8")
