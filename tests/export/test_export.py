import io
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from person import command
from support import CLAIM, LONG_AGO, ROOT, URL, event, git, page, source

from provenance import InputError
from provenance.config.loader import load_config
from provenance.export.exporter import export
from provenance.files.atomic import whole_file
from provenance.records.files import read_configured

FORMATS = ["json", "html", "wacz"]
OTHER = "http://lab.test/other"
# Kills itself when the second citation's turn comes, or as a finished file is about to get its name.
KILLED = """
import os, pathlib, signal, sys
from provenance.config.loader import load_config
from provenance.export.exporter import export
def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[2] == "renaming":
    pathlib.Path.replace = die
progress = lambda done, _: sys.argv[2] == "writing" and done == 2 and die()
export((), sys.argv[1], pathlib.Path("out/it"), load_config(None), progress)
"""


@pytest.fixture
def checked(project, site):
    site.serve(URL, page(CLAIM))
    site.serve(OTHER, page(topic="geometry"))
    project.add(event(source(URL), claim=CLAIM))
    project.add(event(source(OTHER), name="b"))
    project.check(thorough=False)
    return project


def files(folder):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def exported(*events):
    command("export", *events, "--output", "out.json")
    return json.loads(Path("out.json").read_text())["receipts"]


def test_a_receipt_has_every_field_even_with_no_history(project):
    project.cite()
    assert "no history here" in command("export", "--output", "out.json").stderr
    unknown = dict.fromkeys(["read_at", "origin", "sha256", "copy", "verdict", "content"])
    known = {"event": "evt-2024-a", "url": URL, "cited_on": LONG_AGO, "quotes": [], "passages": []}
    assert exported() == [known | unknown]
    assert not Path("state").exists()


@pytest.mark.parametrize("form", FORMATS)
def test_it_reports_progress_asks_nobody_and_leaves_the_state_alone(checked, site, form):
    before, steps = files("state"), []
    site.log.clear()
    export((), form, Path("out"), load_config(None), lambda *step: steps.append(step))
    assert (steps, site.log, files("state")) == ([(1, 2), (2, 2)], [], before)


def test_an_unknown_event_is_named_and_nothing_is_written(checked):
    with pytest.raises(InputError, match="no record has the id evt-2024-z"):
        exported("evt-2024-a", "evt-2024-z")
    assert not Path("out.json").exists()


def test_an_unreadable_record_stops_only_an_export_of_everything(checked):
    Path("events/bad.yaml").write_text("[")
    with pytest.raises(InputError, match=r"events/bad\.yaml"):
        exported()
    assert [each["url"] for each in exported("evt-2024-b")] == [OTHER]


@pytest.mark.parametrize("path", ["state/history.sqlite", "events/evt-2024-a.yaml", "config/provenance.toml", "events"])
def test_the_output_never_replaces_an_input_or_a_folder(checked, path):
    before = files(".")
    with pytest.raises(InputError, match="--output"):
        command("export", "--output", path)
    assert files(".") == before


@pytest.fixture
def searched(project):
    """A repository that sets no `records`."""
    config = Path("config/provenance.toml")
    config.write_text(config.read_text().replace('records = ["events"]', ""))
    git("init", "-q")
    Path("README.md").write_text(f"See [the result]({URL}).")
    return project


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", f"See [the result]({URL})."),
        ("notes.md", "It cites nothing yet."),
        ("refs.bib", "@book{k, title = {A Book with No Address}}"),
        ("events/a.json", json.dumps(event())),
    ],
    ids=["document", "no links", "bibliography", "record"],
)
def test_the_output_never_replaces_a_file_that_the_search_found(searched, name, text):
    Path(name).write_text(text)
    with pytest.raises(InputError, match="choose another --output"):
        command("export", "--output", name)
    assert Path(name).read_text() == text


def test_the_search_does_not_take_an_earlier_export_for_an_input(searched):
    assert exported() == exported()
    command("export", "--format", "html", "--output", "site")
    first = files("site")
    command("export", "--format", "html", "--output", "site")
    assert files("site") == first
    Path("site/own.html").write_text(f'<a href="{URL}">Ours</a>')
    for path in (".", "site/*.html"):
        assert {Path(name).name for name in read_configured(load_config(), [path]).files} <= {"README.md", "own.html"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
@pytest.mark.parametrize("moment", ["writing", "renaming"])
@pytest.mark.parametrize("form", FORMATS)
def test_a_kill_loses_nothing_and_leaves_no_half_file(checked, form, moment):
    arguments = ("export", "--format", form, "--output", "out/it")
    command(*arguments)
    before, state = files("out"), files("state")
    checked.add(event(source(OTHER, accessed_at=None), name="b", claim="Another claim."))
    assert subprocess.run([sys.executable, "-c", KILLED, form, moment]).returncode == -signal.SIGKILL
    after = files("out")
    hidden = [after.pop(name) for name in set(after) - set(before)]
    assert (after, files("state")) == (before, state)
    assert len(hidden) == (moment == "renaming")
    command(*arguments)
    assert files("out").keys() == before.keys()
    for content in hidden:  # it was whole; a package's size varies with its timestamps
        if form == "wacz":
            assert zipfile.ZipFile(io.BytesIO(content)).testzip() is None
        else:
            assert len(content) in map(len, files("out").values())


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path, monkeypatch, has_unnamed_files):
    if not has_unnamed_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    path = tmp_path / "file"
    path.touch(0o600)
    with whole_file(path) as stream:
        stream.write(b"first")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write(b"second")
        raise KeyboardInterrupt
    assert (files(tmp_path), path.stat().st_mode & 0o777) == ({str(path): b"first"}, 0o600)


@pytest.mark.parametrize("release", ["release-1", "release-2"])
def test_the_state_of_an_earlier_release_exports(project, release):
    for folder in ("events", "state"):
        shutil.copytree(ROOT / "tests/fixtures" / release / folder, folder, dirs_exist_ok=True)
    assert any(each["sha256"] and each["verdict"] for each in exported())
    for form in ("html", "wacz"):
        result = command("export", "--format", form, "--output", form)
        assert result.exit_code == 0
        assert "damaged" not in result.stderr
