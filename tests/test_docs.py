import json
import re
import runpy
import sys
import tomllib
from pathlib import Path

import pytest

from provenance.config.keys import Config
from provenance.model.codes import Code, Reason, Rule
from provenance.records.files import read_chronicle
from provenance.records.formats import SUFFIXES
from provenance.report.formats.json import report_schema

ROOT = Path(__file__).parents[1]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_generated_docs_are_current():
    generated = runpy.run_path(str(ROOT / "scripts/reference.py"))["generated"]()
    schema = json.loads(generated.pop(ROOT / "docs/report.schema.json"))
    assert [path.name for path, content in generated.items() if text(path) != content] == []
    assert json.loads(text("docs/report.schema.json")) == schema


@pytest.mark.parametrize("name", ["config/provenance.toml", "src/provenance/scaffold/provenance.toml"])
def test_the_commented_config_has_every_key_with_its_default(name):
    shown = tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", text(name)))
    assert shown | {"records": ["data/events"]} == Config().model_dump(mode="json")


def test_every_code_rule_and_report_field_is_explained():
    schema = report_schema()
    fields = {name for part in (schema, *schema["$defs"].values()) for name in part.get("properties", ())}
    for page, words in (("verdicts", [*Reason, *Code]), ("editing", Rule), ("report", fields)):
        assert [word for word in words if f"`{word}`" not in text(f"docs/{page}.md")] == []


def test_every_finding_says_when_it_is_made():
    assert "| ? |" not in text("docs/verdicts.md")


def test_every_suffix_is_in_the_manual():
    manual = (text("docs/documents.md") + text("docs/records.md")).lower()
    assert [suffix for suffix in SUFFIXES if f"`{suffix}`" not in manual] == []


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for name, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text(page)):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if section:
                headings = re.findall(r"(?m)^#+ (.*)", text(target).lower())
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert section in anchors, f"{page.name}: {name}#{section}"


def test_the_examples_are_sound():
    chronicle = read_chronicle([ROOT / "examples"])
    assert (len(chronicle.events), chronicle.problems) == (2, ())


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks are for Linux")
def test_every_benchmark_can_be_imported_and_has_its_figures(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    names = runpy.run_path(str(ROOT / "benchmarks/run.py"))["BENCHMARKS"]
    assert [name for name in names if f"`{name}`" not in text("docs/performance.md")] == []
