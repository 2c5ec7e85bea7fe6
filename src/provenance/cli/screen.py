"""Standard output, with colour and wrapping only where a person is looking."""

import os
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from provenance.report.escaping import printable
from provenance.report.formats.terminal import render_terminal, wrapped
from provenance.report.outline import Outline


class Screen:
    """Prints to standard output, or to standard error."""

    def __init__(self, *, errors: bool = False) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        self._console = Console(stderr=errors, soft_wrap=True, highlight=False, color_system=None if plain else "auto")
        self.width = min(self._console.width, 110) if self._console.is_terminal else None

    def show(self, lines: Iterable[Text]) -> None:
        if text := Text("\n").join(lines):
            self._console.print(text)

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        self._console.print(wrapped([(text, style)], self.width, indent))

    def show_outline(self, outline: Outline) -> None:
        self.show(render_terminal(outline, self.width))

    def show_diff(self, lines: Iterable[str]) -> None:
        styles = {"+": "green", "-": "red", "@": "cyan"}
        if self._console.is_terminal:
            self.show(Text(printable(line), styles.get(line[:1], "")) for line in lines)
        else:  # Rich would turn tabs into spaces, and the diff would no longer apply
            sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
