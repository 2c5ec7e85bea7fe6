from pathlib import Path

import pytest
from support import LONG_AGO, TITLE, TODAY, URL, codes, commit, git, page, redirect

LOST = "http://lab.test/lost"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def test_a_bibliography_is_checked_and_mended(project, site):
    site.serve(URL, redirect("/new"))
    site.serve("lab.test/new", page())
    text = f"@online{{a, url = {{{URL}}}, urldate = {{{LONG_AGO}}}, title = {{{TITLE}}}}}\n@book{{b, title = {{B}}}}"
    path = write("refs.bib", text)
    shown = project.run("check", "refs.bib").stdout
    assert "1 citation in 2 entries" in shown
    assert "1 entry has no link or identifier" in shown
    assert "event" not in shown + Path(f"reports/drift-{TODAY}.md").read_text()
    assert 'class="card dossier' not in Path(f"reports/drift-{TODAY}.html").read_text()
    project.run("apply", *(each.id for each in project.check(paths="refs.bib").suggestions))
    assert path.read_text() == text.replace("/notes/paper", "/new").replace(LONG_AGO, str(TODAY))


@pytest.mark.parametrize(("year", "found"), [(2024, set()), (2028, set()), (2014, {"date_mismatch"})])
def test_a_bare_year_is_matched_loosely(project, site, year, found):
    site.web.papers["2401.00001"] = [{"title": TITLE, "day": "2024-01-02"}]
    write("refs.bib", f"@misc{{a, eprint = {{2401.00001}}, title = {{{TITLE}}}, year = {year}}}")
    assert codes(project.result(paths="refs.bib")) == found


def test_they_are_read_when_named_and_not_for_lying_in_a_folder(project):
    project.cite(URL, page())
    write("events/README.md", LOST)
    write("events/refs.bib", f"@misc{{a, url = {{{LOST}}}}}")
    report = project.check()
    assert report.outcome == "passed"
    assert "events/refs.bib is read only if it is named in `records`." in report.notes
    assert project.check(paths=["events/*.md"]).outcome == "failed"
    project.configure("primary_by_default = false")
    assert project.check(paths=["events/*.md"]).outcome == "passed"


def test_a_refused_file_says_what_to_do(project):
    write("events/library.json", f'[{{"type": "book", "URL": "{URL}"}}]')
    write("links.csv", f"link\n{URL}\n")
    first, second = project.check(paths=["events", "links.csv"]).problems
    assert "name the file itself" in first.message
    assert "under [fields]" in second.message


def test_addresses_need_no_file(project, site):
    site.serve(URL, page())
    done = project.run("check", URL, LOST)
    assert done.returncode == 1
    assert "2 links: 1 read, 1 dead." in done.stdout


def test_the_gate_knows_a_renamed_text_and_checks_only_its_new_links(project, site):
    site.serve(URL, page())
    write("old.md", f"- {LOST}\n")
    commit()
    git("mv", "old.md", "new.md")
    write("new.md", f"- {URL}\n- {LOST}\n")
    assert [each.url for each in project.check(paths="new.md", changed_since="HEAD").citations] == [URL]
