import json
import re
import tomllib
from pathlib import Path

import pytest
import yaml
from support import ROOT, commit, event, git

from provenance.config.loader import load_config
from provenance.records.files import read_configured
from provenance.records.formats import SUFFIXES
from provenance.records.interface import ReadOptions
from provenance.scaffold.choice import choose_records

LINK = "See https://lab.test/a for more.\n"
BIB = "@misc{a, url = {https://lab.test/a}}"
EVENT = yaml.safe_dump(event())


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def read(*paths):
    return read_configured(load_config(), paths)


def files_of(chronicle):
    return {event.file for event, _ in chronicle.cited}


def test_a_search_reads_what_cites_and_says_what_it_left_out():
    found = {"README.md": LINK, "a [b]/论文.md": LINK, "docs/state/kept.gen.md": LINK, "paper/refs.bib": BIB}
    found["library.json"] = json.dumps([{"type": "book", "title": "A", "URL": "https://lab.test/a"}])
    left_out = ["build/a.md", "docs/api.gen.md", ".github/a.md", "state/a.md", "reports/a.md", "notes.txt", "a.py"]
    left_out += ["web/node_modules/a.md", "theme/a.md", "tour/a.md"]
    write(found | dict.fromkeys(left_out, LINK) | {"papers.csv": "url\nhttps://lab.test/b\n", "sizes.csv": "a\n1\n"})
    write({".gitignore": "/build\n*.gen.md\n!kept.gen.md\n", "tour/config/provenance.toml": "", "theme/.git": ""})
    git("init", "-q")
    chronicle = read(".")
    assert (files_of(chronicle), chronicle.problems) == (set(found), ())
    assert chronicle.notes == (
        "The search of ./ found 5 files: 3 .md, 1 .json, 1 .bib.",
        "A table of addresses is checked only when it is named: papers.csv.",
        "Left out what git ignores, installed packages and other projects: "
        "build/, theme/, tour/, docs/api.gen.md, web/node_modules/.",
    )


@pytest.mark.parametrize("folder", ["build", "build/deep"])
def test_a_folder_that_git_ignores_is_searched_when_it_is_named(folder):
    write({".gitignore": "build/\n", "build/deep/a.md": LINK})
    git("init", "-q")
    assert files_of(read(folder)) == {"build/deep/a.md"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package.json", '{"type": "module", "repository": {"url": "https://lab.test/b"}}'),
        ("tsconfig.json", '{// a comment\n"a": 1,}'),
        ("reply.json", '{"message": {"type": "x", "URL": "https://lab.test/b"}}'),
        ("schema.yml", "id: shop\nsources:\n  - name: orders\n"),
        ("chart.yaml", "id: {{ .Name }}: x\nsources: {{- end }}\n"),
    ],
)
def test_other_programs_data_is_counted_and_is_no_problem(name, text):
    write({"README.md": LINK, name: text})
    chronicle = read(".")
    assert (files_of(chronicle), chronicle.problems) == ({"README.md"}, ())
    assert "Left out 1 YAML or JSON file that is not a bibliography." in chronicle.notes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("refs.bib", "@misc{a,\n title = {A}\n url = {https://lab.test/b}}"),
        ("a.yaml", "version: 1\nid: evt-a\nsources: [\n"),
        ("library.json", '[{"type": "book", "URL": "https://lab.test/b"'),
        ("old.md", b"caf\xe9"),
    ],
)
def test_a_broken_file_of_ours_is_a_problem_and_the_rest_is_read(name, text):
    write({"README.md": LINK, name: text})
    chronicle = read(".")
    assert ({each.file for each in chronicle.problems}, "README.md" in files_of(chronicle)) == ({name}, True)


def test_a_bibliography_of_abbreviations_is_a_problem_only_when_it_is_named():
    write({"README.md": LINK, "short.bib": '@string{a = "A"}'})
    assert (read(".").problems, len(read("short.bib").problems)) == ((), 1)
    assert choose_records(ReadOptions())[0] == ["README.md"]


def test_a_file_is_read_once_by_its_own_name():
    write({"z/README.md": LINK})
    Path("index.md").symlink_to("z/README.md")
    Path("docs").symlink_to("z")
    Path("gone.md").symlink_to("nowhere.md")
    assert ([each.file for each in read(".").events], read(".").problems) == (["z/README.md"], ())


def test_a_folder_with_nothing_to_read_is_a_problem():
    write({"chapters/package.json": "{}"})
    [problem] = read("chapters").problems
    assert (problem.file, ".bib" in problem.message) == ("chapters", True)


def test_a_folder_of_records_is_read_without_its_documents_and_says_so():
    write({"data/2024/a.yaml": EVENT, "data/README.md": LINK, "reports/drift.json": "{}"})
    chronicle = read(".")
    assert (files_of(chronicle), chronicle.problems) == ({"data/2024/a.yaml"}, ())
    assert "data/README.md" in chronicle.notes[0]


def test_records_count_in_a_submodule_and_where_git_ignores_all_that_there_is():
    write({".gitignore": "made/\n", "a/made/a.yaml": EVENT, "b/made/a.yaml": EVENT, "b/README.md": LINK})
    write({"c/events/a.yaml": EVENT, "c/events/.git": "", "c/README.md": LINK})
    git("init", "-q")
    assert [files_of(read(top)) for top in "abc"] == [{"a/made/a.yaml"}, {"b/README.md"}, {"c/events/a.yaml"}]


def test_init_takes_the_records_of_a_submodule_as_a_check_does():
    write({"events/a.yaml": EVENT, "events/.git": "", "README.md": LINK})
    assert choose_records(ReadOptions())[0] == ["events"]


def test_rows_that_fields_describes_are_records_and_a_configured_folder_is_not_searched():
    write({"rows/a.yaml": "link: https://lab.test/a", "rows/README.md": LINK, "docs/a.md": LINK})
    write({"config/provenance.toml": 'records = ["docs"]\n[fields]\nurl = "link"'})
    assert (files_of(read("rows")), files_of(read()), files_of(read("docs"))) == ({"rows/a.yaml"}, set(), set())


def test_with_no_records_set_a_repository_is_searched_and_no_other_folder():
    write({"README.md": LINK})
    assert "provenance check ." in read().problems[0].message
    commit()
    assert files_of(read()) == {"README.md"}
    write({"config/provenance.toml": 'records = ["data/events"]'})
    assert (files_of(read()), len(read().problems)) == (set(), 1)


@pytest.mark.parametrize(("name", "text"), [("a.docx", b"PK\x03\xff"), ("a.org", "* Links\n[[https://lab.test/a]]")])
def test_a_file_of_another_kind_gets_the_list_of_kinds(name, text):
    write({name: text})
    [problem] = read(name).problems
    assert all(suffix in problem.message for suffix in (*SUFFIXES, ".txt"))


def test_records_and_tables_are_read_whatever_their_suffix():
    write({"a.txt": EVENT, "b.record": "id: evt-b\nsources: [\n", "c.data": "- url: https://lab.test/a"})
    assert [each.kind for each in read("a.txt", "c.data").events] == ["event", "entry"]
    assert "not valid YAML" in read("b.record").problems[0].message


def test_init_lists_just_what_a_search_reads_with_globs_where_they_fit():
    names = ["README.md", "docs/a.md", "docs/b/c.md", "a [b]/1.md", "a [b]/2.md", "site/x/a.md", "site/x/b.md"]
    write(dict.fromkeys([*names, "site/made.md"], LINK) | {".gitignore": "made.md", "refs.bib": BIB})
    git("init", "-q")
    chosen, _ = choose_records(ReadOptions())
    assert chosen == ["README.md", "a [[]b]/**/*.md", "docs/**/*.md", "refs.bib", "site/x/**/*.md"]
    assert files_of(read(*chosen)) == files_of(read(".")) == {*names, "refs.bib"}


def test_init_takes_every_folder_of_records_and_names_the_documents(project):
    Path("config/provenance.toml").unlink()
    write({"data/2023/a.yaml": EVENT, "data/2024/b.yaml": yaml.safe_dump(event(name="b")), "README.md": LINK})
    write({"site/c.yaml": yaml.safe_dump(event(name="c")), "site/package.json": "{}"})
    assert "add them to `records`: README.md" in project.run("init").stdout
    assert tomllib.loads(Path("config/provenance.toml").read_text())["records"] == ["data", "site/c.yaml"]


def test_the_hook_wakes_for_every_kind_of_file():
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert [suffix for suffix in (*SUFFIXES, ".txt") if not re.search(hook["files"], f"a{suffix}")] == []


def test_a_glob_leaves_out_packages_that_it_does_not_name():
    write(dict.fromkeys(["docs/a.md", "docs/b/c.md", "docs/node_modules/d/e.md"], LINK))
    assert files_of(read("docs/**/*.md")) == files_of(read("docs/**")) == {"docs/a.md", "docs/b/c.md"}
    assert files_of(read("**/node_modules/**/*.md")) == {"docs/node_modules/d/e.md"}


def test_init_does_not_go_round_a_loop_of_links():
    write({"docs/a.md": LINK, "docs/b/c.md": LINK})
    Path("docs/b/up").symlink_to("..")
    Path("docs/b/here").symlink_to(".")
    assert choose_records(ReadOptions())[0] == ["docs/**/*.md"]
