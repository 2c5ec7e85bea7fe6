from pathlib import Path

import pytest
import yaml
from support import LONG_AGO, TODAY, URL, event, page, read_content

from provenance.records.files import read_chronicle

CLEAN = yaml.safe_dump(event(), sort_keys=False)


def read(old, new):
    assert old in CLEAN
    return read_content(CLEAN.replace(old, new).encode(), "a.yaml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("primary:", "primay:", "has `primay` and no `primary`"),
        ("accessed_at:", "accessedAt:", "has `accessedAt` and no `accessed_at`"),
        ("artifacts:", "artefacts:", "has `artefacts` and no `artifacts`"),
        ("  primary: true", "  Primary: true\n  primary: false", "has both"),
        (f"  accessed_at: '{LONG_AGO}'", f"accessed_at: '{LONG_AGO}'", "`accessed_at` is at the wrong depth"),
        ("artifacts:", "  artifacts:", "`artifacts` is at the wrong depth"),
        ("http://", "htps://", "mistyped scheme"),
        ("http://", "https:/", "mistyped scheme"),
        ("http://", "www.", "no scheme"),
        (f"accessed_at: '{LONG_AGO}", f"accessed_at: '{TODAY.year + 36}-01-01", "more than a year ahead"),
    ],
)
def test_a_slip_is_a_problem_on_its_own_line(old, new, cause):
    events, [problem] = read(old, new)
    assert not events
    assert cause in problem.message
    assert new.split("\n")[0].strip() in CLEAN.replace(old, new).split("\n")[problem.line - 1]


@pytest.mark.parametrize(
    ("old", "new", "url"),
    [
        ("primary:", "PRIMARY:", URL),
        ("sources:", "Sources:", URL),
        ("  type: paper", "  tier: S1\n  time: noon", URL),
        (URL, "doi:10.5555/a", "https://doi.org/10.5555/a"),
        (URL, "arXiv:2403.00001v2", "https://arxiv.org/abs/2403.00001v2"),
        (URL, "ftp://lab.test/a", "ftp://lab.test/a"),
    ],
)
def test_what_is_clear_is_read_as_it_was_meant(old, new, url):
    [record], problems = read(old, new)
    assert not problems
    assert (record.citations[0].url, record.citations[0].primary) == (url, True)


def test_a_repeated_id_and_a_file_that_was_passed_over_are_named(tmp_path):
    for name in ("a.yaml", "b.yaml", "c.yaml.txt", "a.yaml~"):
        (tmp_path / name).write_text(CLEAN)
    chronicle = read_chronicle([tmp_path])
    [problem], [note] = chronicle.problems, chronicle.notes
    assert problem.file.endswith("b.yaml")
    assert "a.yaml:1" in problem.message
    assert "c.yaml.txt" in note


def test_a_key_in_another_case_is_edited_in_place(project, site):
    site.serve(URL, page())
    path = Path("events/a.yaml")
    path.write_text(text := CLEAN.replace("accessed_at", "Accessed_At"))
    project.check()
    project.run("apply")
    assert path.read_text() == text.replace(f"At: '{LONG_AGO}", f"At: '{TODAY}")
