import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import LONG_AGO, URL, event, read_content, source

from provenance.files.textfile import MAX_BYTES, Unreadable
from provenance.records.files import read_chronicle

RECORD = event(source(published_date="2024-03-04"))
CLEAN = yaml.safe_dump(RECORD, sort_keys=False, allow_unicode=True)
PRETTY = json.dumps(RECORD, indent=2, ensure_ascii=False)


def facts(events):
    return [(each.id, each.title, [replace(c, line=0, written={}) for c in each.citations]) for each in events]


SAME = {
    "bom.yaml": CLEAN.encode("utf-8-sig"),
    "crlf.yml": CLEAN.replace("\n", "\r\n").encode(),
    "cr.yaml": CLEAN.replace("\n", "\r").encode(),
    "wide.YAML": CLEAN.encode("utf-16"),
    "unmarked.yaml": CLEAN.encode("utf-16-be"),
    "bare.yaml": CLEAN.replace("'", "").encode(),
    "stamp.yaml": CLEAN.replace(f"'{LONG_AGO}'", f"{LONG_AGO}T23:30:00-05:00").encode(),
    "named.yaml": CLEAN.replace("'2024-03-04'", "4 March 2024").encode(),
    "yes.yaml": CLEAN.replace("primary: true", "primary: yes").encode(),
    "quoted.yaml": CLEAN.replace("primary: true", 'primary: "true"').encode(),
    "spaces.yaml": CLEAN.replace(URL, f"' {URL} '").encode(),
    "folded.yaml": CLEAN.replace(URL, f">\n    {URL}").encode(),
    "null.yaml": CLEAN.replace("artifacts: []", "artifacts:").encode(),
    "missing.yaml": CLEAN.replace("artifacts: []", "").encode(),
    "tabs.json": json.dumps(RECORD, indent="\t").encode(),
    "list.json": f"[{PRETTY}]".encode(),
    "wrapped.json": f'{{"events": [{PRETTY}]}}'.encode("utf-16"),
    "lines.ndjson": f"\n{json.dumps(RECORD)}\n".encode(),
    "json.txt": PRETTY.encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_saved_another_way_reads_the_same(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name])
    chronicle = read_chronicle([tmp_path])
    assert not chronicle.problems
    assert facts(chronicle.events) == facts(read_content(CLEAN.encode(), "a.yaml")[0])
    lines = SAME[name].decode(json.detect_encoding(SAME[name])).splitlines()
    assert URL in lines[chronicle.events[0].citations[0].line - 1]


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("name", "content", "cause", "line"),
    [
        (
            "a.yaml",
            "id: a\nsources:\n- url: http://u\n  accessed_at: 03/08/2023",
            "sources[0].accessed_at: '03/08/2023' is amb",
            4,
        ),
        ("a.yaml", "id: a\nsources:\n- url: http://u\n  accessed_at: 2023-02-30", "not a day of the calendar", 4),
        ("a.yaml", "id: a\nsources:\n- url: http://u\n  primary: maybe", "neither true nor false", 4),
        ("a.yaml", "id: a\nsources:\n- id: s", "sources[0] has no `url`", 3),
        ("a.yaml", "id: a\nsources: []\nsources: []", "'sources' twice", 3),
        ("a.yaml", "id: a\nsources: x", "must be a list", 2),
        ("a.yaml", "id: a\n\tsources: []", "not tabs", 2),
        ("a.yaml", "title: a", "no `id` and no `sources`", 1),
        ("a.yaml", "id: a\ntitle: Gödel".encode("cp1252"), "save it as UTF-8", 2),
        ("a.yaml", "a: &a [*a]", "alias", 1),
        ("a.yaml", "", "holds no event", 1),
        ("a.json", '{\n"id": "a",\n}', "not valid JSON", (2, 3)),
        pytest.param("a.yaml", "[" * 200_000, "nested deeper", 1, id="deep-yaml"),
        pytest.param("a.json", "[" * 200_000, "nested deeper", 1, id="deep-json"),
        pytest.param("a.yaml", BOMB, "expand past the limit", 6, id="aliases"),
        pytest.param("a.json", b" " * (MAX_BYTES + 1), "larger than the limit", 1, id="large"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_are_read(tmp_path, name, content, cause, line):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (tmp_path / "good.yaml").write_bytes(CLEAN.encode())
    chronicle = read_chronicle([tmp_path])
    [problem] = chronicle.problems
    assert problem.file.endswith(name)
    assert cause in problem.message
    assert problem.line in (line if isinstance(line, tuple) else [line])
    assert len(chronicle.events) == 1


def test_a_bad_line_costs_only_its_own_event():
    events, problems = read_content(f"{json.dumps(RECORD)}\n{{oops\n{json.dumps(RECORD)}".encode(), "a.jsonl")
    assert ([each.citations[0].line for each in events], [each.line for each in problems]) == ([1, 3], [2])


def test_folders_pass_over_notes_and_hidden_files_and_named_files_are_read(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    for name in ("README.txt", ".draft.yaml", "deep/a.yaml", "a.record"):
        (tmp_path / name).write_bytes(CLEAN.encode())
    assert [Path(each.file).name for each in read_chronicle([tmp_path]).events] == ["a.yaml"]
    assert len(read_chronicle([tmp_path / "a.record"]).events) == 1


def test_merge_keys_are_followed():
    [read], _ = read_content(
        b"id: a\nx: &x {primary: true, accessed_at: 2024-01-02}\nsources: [{<<: *x, url: http://u}]", "a.yml"
    )
    assert (read.citations[0].primary, read.citations[0].accessed_at) == (True, date(2024, 1, 2))


@given(
    st.sampled_from([(CLEAN, "a.yaml"), (PRETTY, "a.json")]),
    st.integers(0, 700),
    st.integers(0, 30),
    st.text(max_size=6),
)
def test_a_damaged_file_gives_events_or_a_problem(sample, start, length, junk):
    text, name = sample
    try:
        events, problems = read_content((text[:start] + junk + text[start + length :]).encode(), name)
    except Unreadable as error:
        events, problems = [], [error]
    assert events or problems[0].line >= 1


def test_the_real_records_are_all_read(shared):
    for folder, count in (("corpus/events", 114), ("seeds", 2)):
        chronicle = read_chronicle([shared / folder])
        assert (len(chronicle.events), chronicle.problems) == (count, ())
