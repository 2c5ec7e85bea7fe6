from pathlib import Path

import pytest
from support import URL, commit, event, page, redirect, source

LOST = "http://lab.test/lost"


def verdicts(project, *addresses):
    Path("a.md").write_text("".join(f"- [notes]({address})\n" for address in addresses))
    return [(each.verdict, each.reason) for each in project.check(paths="a.md").citations]


def test_a_reserved_domain_in_a_document_is_skipped(project):
    skipped = verdicts(project, "http://example.com/a", "http://www.example.net/a", "http://api.example.org/a")
    assert skipped == [("skipped", "example")] * 3
    assert verdicts(project, "http://myexample.com/a", f"{LOST}?example.com") == [("dead", "not_found")] * 2


@pytest.mark.parametrize("mark", ["{name}", "{{name}}", "${NAME}", "<name>"])
def test_a_missing_address_with_template_syntax_is_unknown(project, mark):
    assert verdicts(project, f"{LOST}/{mark}/a") == [("unknown", "template")]


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.tex", "a.txt"])
@pytest.mark.parametrize("rest", ["'s", "[1]", "的说明", "에서"])
def test_a_missing_bare_address_that_may_run_on_into_its_sentence_is_unknown(project, name, rest):
    Path(name).write_text(f"See {LOST}{rest} and {LOST}/说明 too.\n")
    found = [(each.verdict, each.reason) for each in project.check(paths=name).citations]
    assert found == [("unknown", "run_on"), ("dead", "not_found")]


def test_a_link_says_where_its_address_ends(project):
    assert verdicts(project, f"{LOST}'s", f"{LOST}的说明") == [("dead", "not_found")] * 2


def test_a_template_that_answers_is_alive_and_is_offered_no_new_address(project, site):
    site.serve("lab.test/notes/paper?user={name}", redirect("/new/paper"))
    site.serve(URL, redirect("/new/paper"))
    site.serve("lab.test/new/paper", page())
    Path("a.md").write_text(f"[one]({URL}?user={{name}})\n[two]({URL})\n")
    report = project.check(paths="a.md")
    assert [each.verdict for each in report.citations] == ["alive", "alive"]
    assert [step.value for each in report.suggestions for step in each.patch if step.op == "test"] == [URL]


@pytest.mark.parametrize("address", ["http://example.org/a", f"{LOST}/{{name}}"])
def test_a_record_means_its_address_as_it_stands_even_if_a_document_has_it_too(project, address):
    Path("a.md").write_text(f"[notes]({address})")
    record = project.add(event(source(address)))
    assert {each.verdict for each in project.check(paths=["a.md", record]).citations} == {"dead"}
    assert project.result(paths=address).verdict == "dead"


def test_the_gate_of_a_search_takes_only_the_new_link(project, site):
    Path("a.md").write_text(f"{LOST}/old\n")
    Path("requirements.txt").write_text(f"{LOST}/new\n")
    commit()
    Path("a.md").write_text(f"{LOST}/old\n{LOST}/new\n")
    Path("requirements.txt").write_text("")
    assert [each.url for each in project.check(paths=".", changed_since="HEAD").citations] == [f"{LOST}/new"]
