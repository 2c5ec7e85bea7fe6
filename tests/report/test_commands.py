import html
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from person import command as run
from support import TODAY, URL, event, page, redirect, source, status

ODD = f"{URL}-``id``-`a`id`b`"


def code_in(suffix):
    text = Path(f"reports/drift-{TODAY}.{suffix}").read_text()
    markup = MarkdownIt().render(text) if suffix == "md" else text
    return [html.unescape(each) for each in re.findall(r"<code[^>]*>(.*?)</code>", markup)]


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


def in_a_shell(line):
    program = f"{shlex.quote(sys.executable)} -m "
    return subprocess.run(program + line, shell=True, capture_output=True, text=True, timeout=120)


def test_commands_run_as_printed_with_another_configuration_and_no_history(project, site):
    lost, moved = f"{URL}?a=1&b='2';c=$HOME*(3)!", "http://moved.test/a"
    site.serve(moved, redirect("/new"))
    site.serve("moved.test/new", page())
    site.serve("same.test/a", page(topic="logic"))
    project.add(event(source(lost), source(moved, id="b"), source("http://same.test/a", id="c")))
    Path("config/provenance.toml").rename("config/our own.toml")
    shown = run("check", "--config", "config/our own.toml").stdout
    lines = re.findall(r"(?m): (provenance .*)$", shown)
    assert set(lines) == {each for each in code_in("md") if each.startswith("provenance ")}
    assert all("--config 'config/our own.toml'" in line for line in lines)
    waive, move, _, dates = lines
    assert waive in code_in("html")
    shutil.rmtree("state")
    for line in (waive, move, dates):
        done = in_a_shell(line)
        assert (done.returncode, done.stderr) == (0, ""), line
    record = Path("events/evt-2024-a.yaml").read_text()
    assert ("moved.test/new" in record, str(TODAY) in record) == (True, True)
    assert project.check(config="config/our own.toml").outcome == "passed"
