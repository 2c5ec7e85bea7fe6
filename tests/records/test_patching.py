import copy
import difflib
import json
import re
from dataclasses import asdict, replace
from datetime import date

import jsonpatch
import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import LONG_AGO, TITLE, URL, edit, event

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records import formats, patching
from provenance.records.interface import ReadOptions, Refused

ENTRY = {
    "date": "2027-01-02",
    "status": "retracted",
    "evidence_level": "E2",
    "note": {"en": "Gone: it's so.", "zh-CN": "已撤稿。"},
}
APPEND = Step("add", "/verification/history/-", ENTRY)


class Indented(yaml.SafeDumper):
    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)


@st.composite
def files(draw):
    record = event()
    history = record["verification"]["history"]
    history[:] = [copy.deepcopy(history[0]) for _ in range(draw(st.integers(0, 2)))]
    record = dict(draw(st.permutations(list(record.items()))))
    unicode = draw(st.booleans())
    if draw(st.booleans()):
        indent, tight = draw(st.sampled_from([None, 2, 4, "\t"])), draw(st.booleans())
        text = json.dumps(record, indent=indent, ensure_ascii=not unicode, separators=(",", ":") if tight else None)
        suffix = ".json"
    else:
        style = {
            "Dumper": draw(st.sampled_from([yaml.SafeDumper, Indented])),
            "indent": draw(st.sampled_from([2, 4])),
            "default_flow_style": draw(st.sampled_from([False, False, None, True])),
            "explicit_start": draw(st.booleans()),
            "width": draw(st.sampled_from([60, 999])),
        }
        text, suffix = yaml.dump(record, sort_keys=False, allow_unicode=unicode, **style), ".yaml"
        text = re.sub(r"'([\d-]{10})'", draw(st.sampled_from([r"'\1'", r'"\1"', r"\1"])), text)
        if style["width"] == 999 and draw(st.booleans()):
            text = text.replace("\n", "  # 注释 🙂\n" + draw(st.sampled_from(["", "\n"])))
    text = text.rstrip("\n") + draw(st.sampled_from(["", "\n"]))
    return record, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), suffix


def loaded(text, suffix):
    return json.loads(text) if suffix == ".json" else json.loads(json.dumps(yaml.safe_load(text), default=str))


REPLACEMENTS = st.one_of(
    st.tuples(
        st.just((Rule.ACCESSED_AT, "accessed_at")),
        st.dates(max_value=date(2020, 1, 1)).map(str).filter(lambda day: day != LONG_AGO),
    ),
    st.tuples(st.just((Rule.URL, "url")), st.text("a#,:[]{}'\"%&é", max_size=8).map("https://b.test/".__add__)),
    st.tuples(
        st.just((Rule.TITLE, "title")),
        st.text(
            st.characters(codec="utf-8", exclude_categories=["Cc"], include_characters="\t\r\x85"),
            min_size=1,
            max_size=12,
        )
        | st.sampled_from(["yes", "null", "1.5", "a: b", "- a", "2024-01-02", "a #b", " a"]),
    ),
)


@given(files(), REPLACEMENTS)
def test_a_replacement_changes_no_other_byte(file, replacement):
    (record, text, suffix), ((rule, name), value) = file, replacement
    step = Step("replace", f"/sources/0/{name}", value)
    after = edit(text, suffix, rule, step)
    assert loaded(after, suffix) == jsonpatch.apply_patch(record, [asdict(step)])
    old = r"\s+".join(map(re.escape, record["sources"][0][name].split()))
    start, end = re.search(rf"""\b{name}"?: ?(["']?{old}["']?)""", text).span(1)
    assert after.startswith(text[:start])
    assert after.endswith(text[end:])


@given(files())
def test_a_history_entry_is_only_inserted(file):
    record, text, suffix = file
    after = edit(text, suffix, Rule.STATUS, APPEND)
    assert loaded(after, suffix) == jsonpatch.apply_patch(record, [asdict(APPEND)])
    kept = iter(after)
    assert all(letter in kept for letter in re.sub(r"(history: ?) \[\]|(history:) \[\]", "history:", text))
    assert after.count("#") == text.count("#")
    assert after.count("\n") == after.count("\r\n") or "\r" not in text


def test_an_entry_follows_the_style_of_the_last():
    text = """id: evt-2024-a
sources: []
verification:
    history:
        -   status: "claimed"  # first
            date: 2024-03-04
            evidence_level: E1
            note: {zh-CN: '收录。', en: 'Added.'}

    # more
    status: claimed
"""
    added = """        -   status: "retracted"
            date: 2027-01-02
            evidence_level: E2
            note: {zh-CN: '已撤稿。', en: 'Gone: it''s so.'}
"""
    assert edit(text, ".yaml", Rule.STATUS, APPEND) == text.replace("\n    # more", f"{added}\n    # more")


@pytest.mark.parametrize("indent", [2, "\t", None])
@pytest.mark.parametrize("entries", [0, 1])
def test_json_looks_as_if_it_had_been_written_whole(indent, entries):
    record = event()
    del record["verification"]["history"][entries:]
    expected = jsonpatch.apply_patch(record, [asdict(APPEND)])
    assert edit(json.dumps(record, indent=indent), ".json", Rule.STATUS, APPEND) == json.dumps(expected, indent=indent)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">-\n    Old\n    name\n", ">-\n    New\n"),
        ("|\n    Old\n", "New\n"),
        ("!!str Old\n", "!!str New\n"),
        ("\n", "New\n"),
    ],
)
def test_unusual_scalars(old, new):
    frame = "id: evt-2024-a\nsources:\n- title: {}  url: u\n"
    assert edit(frame.format(old), ".yaml", Rule.TITLE, Step("replace", "/sources/0/title", "New")) == frame.format(new)


@pytest.mark.parametrize(
    "sources",
    [
        "[{url: a, accessed_at: &d 2024-01-02}, {url: b, accessed_at: *d}]",
        "[&s {url: a, accessed_at: 2024-01-02}, {<<: *s, url: b}]",
    ],
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_shared_value_is_refused(sources, place):
    with pytest.raises(Refused, match="alias"):
        edit(
            f"id: evt-2024-a\nsources: {sources}",
            ".yaml",
            Rule.ACCESSED_AT,
            Step("replace", f"/sources/{place}/accessed_at", "2025-01-02"),
        )


def test_one_event_of_many_is_edited():
    lines = [json.dumps(event(name=name)) + "\n" for name in "bac"]
    after = edit(
        "".join(lines),
        ".jsonl",
        Rule.TITLE,
        Step("test", "/sources/0/url", URL),
        Step("replace", "/sources/0/title", "New"),
    )
    assert after == lines[0] + lines[1].replace(TITLE, "New") + lines[2]


def test_real_files_take_an_entry_as_a_person_would_type_it(shared):
    schema = json.loads((shared / "corpus/event.schema.json").read_text())
    for path in (shared / "corpus/whole").iterdir():
        text = path.read_text()
        after = edit(text, ".yaml", Rule.STATUS, APPEND, name=yaml.safe_load(text)["id"])
        changed = [line for line in difflib.ndiff(text.splitlines(), after.splitlines()) if line[0] in "+-"]
        keys = [line[1:].strip(" -").partition(":")[0] for line in changed]
        assert (keys, {line[0] for line in changed}) == (
            ["date", "status", "evidence_level", "note", "en", "zh-CN"],
            {"+"},
        )
        jsonschema.validate(
            loaded(after, ".yaml")["verification"], {"$defs": schema["$defs"], **schema["properties"]["verification"]}
        )


def refresh(name, path="/sources/0/accessed_at", guards=("url", "accessed_at")):
    tests = [Step("test", f"/sources/0/{key}", {"url": URL, "accessed_at": LONG_AGO}[key]) for key in guards]
    return Suggestion(
        name, f"evt-2024-{name}", Rule.ACCESSED_AT, "routine", "", (*tests, Step("replace", path, "2020-01-02"))
    )


def test_many_edits_of_one_file_are_read_back_once(monkeypatch):
    parsed = []
    monkeypatch.setattr(patching, "parse", lambda *given: parsed.append(1) or formats.parse(*given))
    text = "".join(json.dumps(event(name=str(n))) + "\n" for n in range(50))
    result = patching.patched(text, ".jsonl", [refresh(str(n)) for n in range(50)], {}, ReadOptions())
    assert result.text == text.replace(f'"accessed_at": "{LONG_AGO}"', '"accessed_at": "2020-01-02"')
    assert len(parsed) == 2


def test_an_edit_that_would_not_read_back_costs_no_other():
    text = "".join(json.dumps(event(name=name)) + "\n" for name in "abc")
    bad = refresh("b")
    bad = replace(bad, patch=(*bad.patch[:2], replace(bad.patch[2], value="2020-13-45")))
    result = patching.patched(text, ".jsonl", [refresh("a"), bad, refresh("c")], {}, ReadOptions())
    assert [each.id for each in result.applied] == ["a", "c"]
    assert "would not read back" in result.refused[0][1]


@pytest.mark.parametrize(
    ("suggestion", "why"),
    [
        (refresh("a", guards=["url"]), "does not test /sources/0/accessed_at"),
        (refresh("a", guards=["accessed_at"]), "does not test /sources/0/url"),
        (refresh("a", "/sources/00/accessed_at"), "may not replace"),
    ],
)
def test_a_patch_that_no_check_made_is_refused(suggestion, why):
    assert why in patching.patched(json.dumps(event()), ".json", [suggestion], {}, ReadOptions()).refused[0][1]
