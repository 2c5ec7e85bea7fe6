import re

import pytest
import yaml
from support import URL, event, html, page

NEW = "http://lab.test/research/paper"


@pytest.fixture
def lost(project, site):
    """One lost address, cited three times in two files. Returns the files, and an id for each offer."""
    site.serve("lab.test/sitemap.xml", html(f"<urlset><loc>{NEW}</loc></urlset>"))
    site.serve(NEW, page())
    site.web.captures[URL] = {"20260101120000": page()}
    paths = [project.add(event(artifacts=[URL], level="E4")), project.add(event(name="b", level="E4"))]
    return paths, {each.offer: each.id for each in project.check().suggestions if each.offer}


def addresses(paths):
    records = [yaml.safe_load(path.read_text()) for path in paths]
    return [each["url"] for record in records for each in record["sources"] + record["artifacts"]]


def offers_in(shown):
    return re.findall(r"(new address|archived copy): provenance apply \w+ --", shown)


def test_one_choice_mends_every_place_and_settles_the_other(project, lost):
    paths, ids = lost
    assert project.run("apply", ids["address"]).returncode == 0
    assert project.run("apply", ids["copy"]).returncode == 1
    assert addresses(paths) == [NEW] * 3
    assert offers_in(project.run("report").stdout) == []


def test_both_at_once_are_refused(project, lost):
    paths, ids = lost
    done = project.run("apply", *ids.values())
    assert done.returncode == 2
    assert "choose one" in done.stderr
    assert addresses(paths) == [URL] * 3


def test_the_report_offers_each_once_and_the_address_first(project, lost):
    shown = project.run("check").stdout
    assert offers_in(shown) == ["new address", "archived copy"]


def test_review_asks_once(project, lost):
    shown = project.run("review", input="a\n2\n").stdout
    assert "[1 of 1]" in shown
    assert addresses(lost[0]) == [f"http://web.archive.org/web/20260101120000/{URL}"] * 3


def test_a_dismissal_covers_every_place(project, lost):
    project.run("dismiss", lost[1]["copy"], "--reason", "We want the live one")
    assert {each.offer for each in project.check(1).suggestions} == {"address"}
