"""In every format, an edit changes its own value and no other byte."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.model.codes import Rule
from provenance.model.report import Step
from provenance.records.interface import ReadOptions, Refused

OLD, DAY, TITLE = "https://old.test/a", "2024-01-02", "Old title"
# «…» marks what an edit of the address, the date or the title may touch.
FILES = [
    ("a.bib", f'% 注释 🙂\n@Online{{k,\n  TITLE = {{«{TITLE}»}},\n  Url={{«{OLD}»}}, urldate = "«{DAY}»"\n}}\n'),
    ("a.bib", f'@misc(k, title="«{TITLE}»", doi={{10.5555/é}},\n howpublished = {{See \\url{{«{OLD}»}}.}})'),
    ("a.bib", f"@article{{k,\n title = {{{{«{TITLE}»}}}},\n url = {{«https://old.test/\n   a\\_b»}}}}"),
    (
        "a.json",
        f'[{{"id": "é", "type": "book",\n"title": «"{TITLE}"», "URL": «"{OLD}"», '
        '"accessed": {"date-parts": [[«2024,\n 1, 2»]]}}]',
    ),
    ("a.json", f'[{{"type": "book", "URL": «"{OLD}"», "accessed": {{"raw": «"{DAY}"»}}}}]'),
    ("a.json", f'[{{"type": "book", "URL": «"{OLD}"», "accessed": {{"date-parts": [[«"{DAY}"»]]}}}}]'),
    ("CITATION.cff", f"cff-version: 1.2.0  # é\ntitle: «{TITLE}»\nurl: «'{OLD}'»\ndate-accessed: «{DAY}»\n"),
    ("a.md", f'# 论文 🙂\n\n[![b](x.png) `]( `]( «{OLD}» "é") and `{OLD}`\n'),
    ("a.md", f"é [a][R] [r]\n\n```\n[r]: https://code.test\n```\n\n> [r]: <«{OLD}»>\n"),
    ("a.md", f"é <«{OLD}»>"),
    ("a.qmd", f"- é **«{OLD}»**, then"),
    ("a.md", f"<p>é\n<a class=x href='«{OLD}»'>{OLD}</a></p>"),
    ("a.csv", f"Our é list\n\nid;Title;url;accessed_at\n1;«{TITLE}»;«{OLD}»;«{DAY}»\n"),
    ("a.csv", f'note,url,title\n"two ""é""\nlines", "«{OLD}»","«{TITLE}»"'),
    ("a.yaml", f"first:  # é\n  {{title: «{TITLE}», url: «'{OLD}'», accessed_at: «{DAY}»}}\n"),
    ("a.yaml", f"links:\n- «{OLD}»  # é\n"),
]
VALUES = {
    "url": (Rule.URL, st.from_regex(r"https://new\.test/([a-z_%&=;,?~'é-]{0,6}(\(a\))?)z", fullmatch=True)),
    "accessed_at": (Rule.ACCESSED_AT, st.from_regex(r"201[0-9]-(0[1-9]|1[0-2])-[0-2][1-8]", fullmatch=True)),
    "title": (Rule.TITLE, st.from_regex(r"N[a-z&%#_:;,'\"é]{0,8}( [a-z])?", fullmatch=True)),
}


def field_of(marked):
    return "url" if "://" in marked else "title" if TITLE in marked else "accessed_at"


@pytest.mark.parametrize(("name", "marked"), FILES)
@given(data=st.data(), line_end=st.sampled_from(["\n", "\r\n"]))
def test_an_edit_changes_no_other_byte(name, marked, data, line_end):
    parts = re.split("[«»]", marked.replace("\n", line_end))
    place = data.draw(st.sampled_from(range(1, len(parts), 2)))
    field = field_of(parts[place])
    rule, value = VALUES[field][0], data.draw(VALUES[field][1])
    [record], _ = read_content("".join(parts).encode(), name, ReadOptions())
    after = edit("".join(parts), name, rule, Step("replace", f"/sources/0/{field}", value), name=record.id)
    assert after.startswith("".join(parts[:place]))
    assert after.endswith("".join(parts[place + 1 :]))
    [record], problems = read_content(after.encode(), name, ReadOptions())
    assert str(getattr(record.citations[0], field)) == value
    assert not problems


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('@string{s = "https://a.test"} @misc{k, url = s # "/a"}', "made of @strings"),
        ("@misc{k, doi = {10.5555/a}}", "made from a DOI"),
        ("@misc{k, eprint = {2303.04910}}", "made from an arXiv id"),
    ],
)
def test_what_does_not_stand_in_the_file_is_left_alone(text, why):
    with pytest.raises(Refused, match=why):
        edit(text, "a.bib", Rule.URL, Step("replace", "/sources/0/url", OLD), name="k")
