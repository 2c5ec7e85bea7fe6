import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support import NOW, TODAY

from provenance.model.codes import Reason, Verdict
from provenance.model.report import Report, Result
from provenance.report.formats.html import render_html
from provenance.report.outline import ReportOptions, outline_of


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        # No name resolves, so neither the report nor the browser itself can reach anything.
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture(scope="module")
def demo(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([sys.executable, "-m", "provenance", "demo", folder], check=True, capture_output=True)
    return folder


def opened(browser, demo, **options):
    page = browser.new_page(**options)
    page.goto((demo / f"reports/drift-{TODAY}.html").as_uri())
    return page


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def shown(page):
    return page.locator("[data-tags]:visible")


def folds(page):
    return page.evaluate("[...document.querySelectorAll('details')].map(each => each.open)")


def run_command(page, folder):
    command = shlex.split(page.inner_text("#command"))
    return subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def clone(demo, tmp_path):
    """The demo's files without its history, for a test to edit."""
    return shutil.copytree(demo, tmp_path / "clone", ignore=shutil.ignore_patterns("state"))


def test_filter_tick_and_run_the_command(browser, clone):
    page = opened(browser, clone)
    assert "<code>" not in page.inner_text("main")
    page.select_option("#tag", "dead")
    assert page.locator(".entry:visible").count() == 3
    page.select_option("#tag", "suggested")
    page.fill("#search", "heron")
    unfold(page)
    boxes = page.locator(".tick.suggestion input:visible")
    assert boxes.count() == 3
    boxes.nth(1).check()
    boxes.nth(0).check()
    assert not boxes.nth(1).is_checked()  # the new address and the copy are one choice
    boxes.nth(2).press("Space")
    done = run_command(page, clone)
    assert (done.returncode, done.stdout) == (0, "Applied 2 suggestions to 1 file.\n")
    record = (clone / "events/evt-2024-heron.yaml").read_text()
    assert "research/introducing-heron" in record
    assert "Learning Proofs in Context" in record


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(browser, demo, scheme):
    if not (axe := os.environ.get("PROVENANCE_TEST_AXE")):
        pytest.skip("no axe-core: set PROVENANCE_TEST_AXE to its axe.min.js")
    page = opened(browser, demo, color_scheme=scheme)
    unfold(page)
    page.locator(".tick input").first.check()
    page.evaluate(Path(axe).read_text())
    found = page.evaluate("axe.run()")
    assert found["passes"]
    assert [each["id"] for each in found["violations"] if each["impact"] in ("serious", "critical")] == []


def test_a_dossier_is_found_by_its_chinese_title_and_quotes_its_figures(browser, demo):
    page = opened(browser, demo)
    page.select_option("#tag", "dossier")
    page.fill("#search", '发现新引理 "found 120 lemmas"')
    dossier = page.locator(".dossier:visible")
    dossier.locator("summary").click()
    assert dossier.locator("mark").all_inner_texts() == ["120", "8,500"]
    assert "8.5K hours" in dossier.locator("q").inner_text()
    page.click("text=Clear")
    page.locator(".entry.dead").first.wait_for()


def test_it_reads_on_a_phone_without_javascript(browser, demo):
    page = opened(browser, demo, java_script_enabled=False, viewport={"width": 360, "height": 700})
    assert page.locator(".entry.dead").first.is_visible()
    assert not page.locator("#filters").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_one_of_ten_thousand_citations_can_be_found(browser, tmp_path):
    results = (
        Result("e", "source", "s", True, f"http://a.test/{n}x", "f", 1, Verdict.ALIVE, Reason.READ)
        for n in range(10_000)
    )
    outline = outline_of(Report(checked_at=NOW, outcome="passed", citations=tuple(results)), ReportOptions())
    (tmp_path / "a.html").write_text("".join(render_html(outline)), encoding="utf-8")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    page.fill("#search", "/9876x")
    assert page.inner_text("#shown") == "1 shown"
    assert page.get_by_role("link", name="9876x").is_visible()


def test_every_answer_is_a_box_and_whatever_is_ticked_is_one_command_that_runs(browser, clone):
    page = opened(browser, clone)
    assert not page.locator("#apply").is_visible()
    report = json.loads((clone / f"reports/drift-{TODAY}.json").read_text())
    values = page.locator(".tick input").evaluate_all("boxes => boxes.map(box => box.value)")
    assert len(values) == len(set(values))
    assert {each["id"] for each in report["choices"] if each["kind"] != "dismiss"} <= set(values)
    page.locator(".tick input").evaluate_all("boxes => boxes.reverse().forEach(box => box.click())")
    ticked = page.locator(".tick input:checked").evaluate_all("boxes => boxes.map(box => box.value)")
    command = shlex.split(page.inner_text("#command"))
    assert (command[:2], command[-len(ticked) :]) == (["provenance", "apply"], ticked)
    done = run_command(page, clone)
    assert (done.returncode, done.stderr) == (0, "")
    assert "[[waive]]" in (clone / "config/decisions.toml").read_text()


def test_a_suggestion_and_its_dismissal_exclude_each_other(browser, demo):
    page = opened(browser, demo)
    unfold(page)
    group = page.locator("fieldset:has(.suggestion):has(.dismiss)").first
    accept, dismiss = (group.locator(f".{kind} input").first for kind in ("suggestion", "dismiss"))
    for chosen, other in ((accept, dismiss), (dismiss, accept)):
        chosen.check()
        command = page.inner_text("#command")
        assert (other.is_checked(), chosen.input_value() in command, other.input_value() in command) == (
            False,
            True,
            False,
        )
    dismiss.uncheck()
    assert not page.locator("#apply").is_visible()


def test_the_filters_for_what_is_new_and_for_changes_of_level(browser, demo):
    page = opened(browser, demo)
    new = page.locator("#new .entry").count()
    page.select_option("#tag", "new")
    assert 0 < new == shown(page).count() == page.locator("#new .entry:visible").count()
    page.select_option("#tag", "level")
    values = shown(page).locator(".suggestion input").evaluate_all("boxes => boxes.map(box => box.value)")
    suggestions = json.loads((demo / f"reports/drift-{TODAY}.json").read_text())["suggestions"]
    levels = {
        each["id"]
        for each in suggestions
        if any(s["path"].endswith("/evidence_level") and s["op"] != "test" for s in each["patch"])
    }
    assert levels
    assert levels <= set(values)
    assert shown(page).count() < page.locator(".entry").count() / 2


def test_each_number_in_the_headline_leads_to_that_many_things(browser, demo):
    page = opened(browser, demo)
    links = page.locator("h1 a").all()
    assert len(links) == 3
    for link in links:
        page.fill("#search", "heron")
        link.click()
        assert shown(page).count() == int(link.inner_text().split()[0])


def test_primary_only_narrows_the_other_filter(browser, demo):
    page = opened(browser, demo)
    page.select_option("#tag", "dead")
    dead = shown(page).count()
    page.check("#primary")
    assert 0 < shown(page).count() == page.locator(".entry.dead[data-tags~=primary]").count() < dead


def test_a_dossiers_link_opens_its_entry_whatever_the_filter(browser, demo):
    page = opened(browser, demo)
    anchor = page.locator("#open .entry").first.get_attribute("id")
    page.select_option("#tag", "dossier")
    dossier = page.locator(f'.dossier:has(a[href="#{anchor}"])').first
    dossier.locator("summary").click()
    dossier.locator(f'a[href="#{anchor}"]').click()
    expect(page.locator(f"#{anchor} > p").first).to_be_in_viewport()


def test_copy_takes_the_command_beside_it(browser, demo):
    page = opened(browser, demo, permissions=["clipboard-read", "clipboard-write"])
    unfold(page)
    assert page.locator("code.command").count() == page.locator("code.command + button").count()
    page.locator(".tick.waive input").first.check()
    for code, verb in ((".tick.waive + p code", "waive"), ("#command", "apply")):
        button = page.locator(f"{code} + button").first
        button.click()
        expect(button).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert (copied, copied.split()[1]) == (page.locator(code).first.text_content(), verb)


@pytest.mark.parametrize("link", [None, "h1 a[href='#open']"], ids=["as it opens", "filtered"])
def test_back_keeps_the_folds_and_the_ticks(browser, demo, tmp_path, link):
    page = opened(browser, demo)
    page.locator("#new .entry > summary").first.click()
    if link:
        page.click(link)
    entry = page.locator("#open .entry:has(.tick)").first
    entry.locator("summary").first.click()
    entry.locator(".tick input").first.check()
    before, command, count = folds(page), page.inner_text("#command"), shown(page).count()
    (tmp_path / "other.html").write_text("<p>Elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    expect(page.locator("#command")).to_have_text(command)
    assert (folds(page), shown(page).count()) == (before, count)
