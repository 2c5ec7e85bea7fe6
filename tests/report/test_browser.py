import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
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


def test_filter_tick_and_run_the_command(browser, demo):
    page = opened(browser, demo)
    assert "<code>" not in page.inner_text("main")
    page.select_option("#tone", "dead")
    assert page.locator("article:visible").count() == 3
    page.select_option("#tone", "suggested")
    page.fill("#search", "heron")
    boxes = page.locator(".tick:not(.routine) input:visible")
    assert boxes.count() == 3
    boxes.nth(1).check()
    boxes.nth(0).check()
    assert not boxes.nth(1).is_checked()  # the new address and the copy are one choice
    boxes.nth(2).press("Space")
    command = shlex.split(page.inner_text("#command"))
    done = subprocess.run([sys.executable, "-m", *command], cwd=demo, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Applied 2 suggestions to 1 file.\n")
    record = (demo / "events/evt-2024-heron.yaml").read_text()
    assert "research/introducing-heron" in record
    assert "Learning Proofs in Context" in record


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(browser, demo, scheme):
    if not (axe := os.environ.get("PROVENANCE_TEST_AXE")):
        pytest.skip("no axe-core: set PROVENANCE_TEST_AXE to its axe.min.js")
    page = opened(browser, demo, color_scheme=scheme)
    page.locator(".tick input").first.check()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate(Path(axe).read_text())
    found = page.evaluate("axe.run()")
    assert found["passes"]
    assert [each["id"] for each in found["violations"] if each["impact"] in ("serious", "critical")] == []


def test_a_dossier_is_found_by_its_chinese_title_and_quotes_its_figures(browser, demo):
    page = opened(browser, demo)
    page.select_option("#tone", "event")
    page.fill("#search", '发现新引理 "found 120 lemmas"')
    dossier = page.locator(".dossier:visible")
    assert dossier.locator("mark").all_inner_texts() == ["120", "8,500"]
    assert "8.5K hours" in dossier.locator("q").inner_text()
    page.click("text=Clear")
    page.locator("article.dead").first.wait_for()


def test_it_reads_on_a_phone_without_javascript(browser, demo):
    page = opened(browser, demo, java_script_enabled=False, viewport={"width": 360, "height": 700})
    assert page.locator("article.dead").first.is_visible()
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
