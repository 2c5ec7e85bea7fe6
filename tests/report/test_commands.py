import html
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support import TODAY, URL, page, status

ODD = f"{URL}-``id``-`a`id`b`"


def code_in(suffix):
    text = Path(f"reports/drift-{TODAY}.{suffix}").read_text()
    markup = MarkdownIt().render(text) if suffix == "md" else text
    return [html.unescape(each) for each in re.findall(r"<code>(.*?)</code>", markup)]


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_a_command_holds_its_address_whole(project, suffix):
    project.cite(ODD)
    project.check()
    (command,) = [each for each in code_in(suffix) if each.startswith("provenance waive")]
    assert shlex.split(command)[2] == ODD
    assert "id" not in code_in(suffix)


def test_backquotes_in_a_note_are_text(project, site):
    site.serve("lab.test", status(403))
    project.cite(ODD)
    project.check(-70)
    project.check(-1)
    site.serve("lab.test", lambda handler: page() if "paper" in handler.path else status(404))
    assert any(ODD in note for note in project.check().notes)
    assert not any("id" in each for each in code_in("html") if len(each) < 5)
