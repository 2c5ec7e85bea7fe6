"""What was not read is named, and what is left out on purpose is not."""

import json
from pathlib import Path

import pytest

from provenance.model.records import Author
from provenance.records.files import read_chronicle
from provenance.records.unread import MOST_NAMED, MOST_SHOWN

A, X = "https://a.test/cited", "https://x.test/other"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, text):
        Path(name).write_text(text)
        return read_chronicle([name])

    return read


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.md", f"é {A}\n\n```\ncode\n\nSee {X}.", 6),
        ("a.md", f"{A}\n\n<!-- never closed\n{X}", 4),
        ("a.md", f"{A} and a <script> tag, {X}", 1),
        ("a.md", f"{A} [typo]\n\n[label]: {X}", 3),
        ("a.md", f"| a |\n|---|\n| {A} | {X} |", 3),
        ("a.md", f'{A}\n[a]("{X}")', 2),
        ("a.md", f'{A}\n\n<blockquote cite="{X}">Said.</blockquote>', 3),
        ("a.bib", f"@misc{{a, url = {{{A}}},\n old url = {{{X}}}}}", 2),
        ("a.bib", f"@misc{{a, url = {{{A}}}}}}},\n title = {{{X}}}}}", 2),
        ("a.csv", f"url,\n{A},{X}", 2),
        ("a.csv", f"id,title,url\n1,One,{A}\n2,{X}", 3),
        ("a.yaml", f"url: {A}\nrows:\n- url: {X}", 3),
        ("a.yaml", f"url: {A}\nrows:\n- {X}", 3),
        ("a.yaml", f"id: a\nsources:\n- url: {A}\nURL: {X}", 4),
        ("a.yaml", f"one: {{url: '{A}'}}\n{X}: {{title: Two}}", 2),
        ("a.cff", f"url: {A}\nrepository:\n  href: {X}", 3),
        ("a.cff", f"url: {A}\n---\nurl: {X}", 3),
        ("a.json", json.dumps({"items": [{"type": "book", "URL": A}], "more": [{"URL": X}]}).replace("/", "\\/"), 1),
    ],
)
def test_an_address_that_was_not_read_is_named_with_its_line(read, name, text, line):
    chronicle = read(name, text)
    assert chronicle.notes[0] == f"{name}:{line}: {X} was not read as a citation, so it was not checked."
    assert [citation.url for _, citation in chronicle.cited] == [A]
    assert not chronicle.problems


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"---\né: {X}\n---\né {A} `{X}` <!-- {X} --> <code>{X}</code>\n\n    {X}\n\n~~~\n{X}\n~~~"),
        ("a.md", f"+++\nimage = '{X}'\n+++\n[{X}]({A} '{X}') ![a]({X}) ![b]\n\n[b]: {X}\n[//]: # ({X})"),
        ("a.md", f'<p><a href="{A}">{X}</a><img src="{X}"><script src="{X}"></script></p>'),
        ("a.md", f"{A}\n\n[unused]: {A}"),
        ("a.bib", f"Made by {X}\n% {X}\n@comment{{{X}}}\n@misc{{a, url = {{{A}}}, biburl = {{{X}}}}}"),
        ("a.bib", f"@string{{s = {{{X}}}}}\nmisc{{old,\n url = {{{X}}}}}\n@misc{{a, url = {{{X}}} # {{/b}}}}"),
        ("a.bib", "@misc{a, url = {https://doi.org/10.5555/a}, doi = {http://dx.doi.org/10.5555/a}}"),
        ("a.cff", f"url: {A}  # {X}\nlicense-url: {X}\nauthors:\n- orcid: {X}"),
        ("a.json", json.dumps([{"type": "book", "URL": A, "abstract": X}])),
        ("a.csv", f"url,remark\n{A},{X}"),
        ("a.yaml", f"- url: {A}\n  mirrors: ['{X}']"),
        ("a.yaml", f"id: a\nverification: {{status: open}}\nsources:\n- url: {A}\npeople:\n- url: {X}"),
    ],
)
def test_what_is_left_out_on_purpose_is_not_named(read, name, text):
    chronicle = read(name, text)
    assert (len(chronicle.cited), chronicle.notes, chronicle.problems) == (1, (), ())


@pytest.mark.parametrize(("more", "last"), [(0, "so it was not checked."), (2, "2 more addresses were not read")])
def test_only_so_many_addresses_are_named(read, more, last):
    notes = read("a.md", "```\n" + "\n".join(f"{X}{n}" for n in range(MOST_NAMED + more))).notes
    assert len(notes) == MOST_NAMED + bool(more)
    assert last in notes[-1]


def test_a_named_address_is_short_and_has_no_secret(read):
    [note] = read("a.md", f"```\nhttps://me:hunter2@x.test/?token=hunter2&page={'1' * 5000}").notes
    assert "hunter2" not in note
    assert len(note) < MOST_SHOWN + 100


def test_an_entry_with_no_address_is_kept_and_named(read):
    chronicle = read("a.bib", "\n@book{b, title = {Sets}, author = {Jo Li}, year = 1970}\n@book{c, title = {Maps}}")
    entry = chronicle.unlinked[0]
    assert (entry.key, entry.file, entry.line) == ("b", "a.bib", 2)
    assert (entry.work.title, list(entry.work.authors), entry.work.year) == ("Sets", [Author("Li", "Jo")], 1970)
    assert chronicle.notes == ("2 entries have no link or identifier to check: b (a.bib:2), c (a.bib:3).",)
    assert (chronicle.events, chronicle.problems) == ((), ())


def test_only_so_many_entries_are_named(read):
    [note] = read("a.csv", "title,url\n" + "Untraced,\n" * (MOST_NAMED + 3)).notes
    assert note.endswith(f"Untraced (a.csv:{MOST_NAMED + 1}), and 3 more.")


def test_real_files_have_no_unread_address(shared):
    paths = [path for path in shared.glob("formats/*/*") if ".expected." not in path.name]
    assert not [note for note in read_chronicle([*paths, shared / "corpus/events"]).notes if "not read" in note]
