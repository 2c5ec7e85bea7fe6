"""reStructuredText and HTML. YES marks an address that is cited, and NO one that is not."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Step
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.unread import unread_addresses

A = "https://a.test/x"
RST = [
    "é `a <YES>`_, `<YES>`__ and `a\nb\n<YES>`_. **YES** (YES) <YES> YES: `a page <http.html>`_",
    "``NO`` ``curl\nNO`` :code:`NO` :download:`a <YES>`",
    ".. _a: YES\n.. _`b: c`:\n   YES\n.. __: YES\n.. _d: a_\n.. _e: \\\n   YES\n\n__ YES",
    ".. _label:\n\n   YES\n\n.. NO\n\n   NO\n\n..\n   NO\n\n..\n\n   YES",
    "See YES::\n\n\tNO\n\n\tNO\n\nOr::\n\n$ curl NO\n\n>>> get('NO')\nNO\n\nA quotation:\n\n   YES",
    "1. a::\n\n      NO\n\n   YES\n#. b\n\n   .. code-block:: sh\n      :caption: NO\n\n      NO\n\n   YES",
    ".. note:: YES::\n\n      NO\n\n   YES\n.. note:: Run\n   this::\n\n      NO\n\n   YES",
    ".. tabs::\n\n   .. code-tab:: py\n\n      NO\n\n   .. tab:: a\n\n      YES\n\n.. raw:: html\n\n   NO",
    ".. |a| image:: NO\n   :target: YES\n   :alt: NO\n.. figure:: NO\n\n   By YES\n\n.. |b| replace:: YES",
    ".. py:function:: get(url='NO')\n\n   YES\n\n.. toctree::\n\n   Code <YES>",
    ":Home: YES\n\n| YES\n\n.. [1] YES\n.. [Ex20]\n   YES",
    '.. csv-table::\n\n   "a","YES","b"\n\n.. list-table::\n\n   * - ::\n\n         NO\n     - YES',
    '.. csv-table::\n   :header: a,b\n\n   a,YES,b\n   YES,"c, d",YES\n\nYES',
    "===  ===\na    YES\n\n     b::\n\n       NO\nc    YES\n===  ===\n\nYES",
]
HTML = [
    '<!doctype html>é<A HREF=\'YES\'><a href=YES>a</a><a title="a > b" data-href="NO"\nhref = " YES "class=b>',
    '<blockquote cite="YES">NO <q cite=YES></q><img src="NO"><link href="NO"><a href="/a"><a href="mailto:a@a.test">',
    "<script>'<a href=\"NO\">'</script><style>NO</style><textarea><a href=NO></textarea><script src=a /><a href=YES>",
    '<!-- <a href="NO"> --><!--><a href="YES"><!--[if IE]><a href="NO"><![endif]--> a < b <a href="YES">',
    '<pre><div></div></p><a href="NO"></PRE><a href="YES"><div><pre><a href="NO"></div><code><a href="YES">',
    '---\na: <a href="NO">\n---\n{# <a href="NO"> #}{% comment %}<a href="NO">{% endcomment %}<a href="YES">',
    '<a {% if a > b %}href="YES"{% else %}href="YES"{% endif %}><a href="{{ url("a") }}"><a <?= $a->b ?> href="YES">',
]
FILES = [*(("a.rst", marked) for marked in RST), *(("a.html", marked) for marked in HTML)]


def cited(text, name):
    [event], problems = read_content(text.encode(), name)
    assert not problems
    return event.citations


def unread(text, name):
    return list(unread_addresses(parse(text, name, ReadOptions())))


def filled(marked):
    numbers = itertools.count()
    return re.sub("YES|NO", lambda mark: f"https://{mark[0].lower()}.test/{next(numbers)}/", marked)


def moved(text, name, url, number=0):
    return edit(text, name, Rule.URL, Step("replace", f"/sources/{number}/url", url), name=name)


@pytest.mark.parametrize(("name", "marked"), FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_prose_is_read_and_edited_in_its_place_and_code_is_left_out(name, marked, line_end):
    text = filled(marked).replace("\n", line_end)
    wanted = [(url[0], text.count("\n", 0, url.start()) + 1) for url in re.finditer(r"https://yes.test/\d+/", text)]
    assert [(citation.url, citation.line) for citation in cited(text, name)] == wanted
    assert not unread(text, name)
    for number, (url, _) in enumerate(wanted):
        assert moved(text, name, A, number) == text.replace(url, A)


@pytest.mark.parametrize(
    ("name", "text", "url"),
    [
        ("a.rst", f".. _a: {A}/\n   b\\_", f"{A}/b_"),
        ("a.rest", f"`a <{A}/\nb>`_", f"{A}/b"),
        ("a.rst", f'.. csv-table::\n\n   a,"{A},b",c', f"{A},b"),
        ("a.rst", f".. csv-table::\n\n   a,b\n\n{A},b", f"{A},b"),
        ("a.rst", "See www.example.org.", "http://www.example.org"),
        ("a.rst", ":doi:`10.5555/a`", "https://doi.org/10.5555/a"),
        ("a.rst", ":arxiv:`a <2401.01234>`", "https://arxiv.org/abs/2401.01234"),
        ("a.html", f'<a href="{A}?a&amp;b&#38;c&copy=1">', f"{A}?a&b&c&copy=1"),
        ("a.htm", f'<a href="{A}/\nb">', f"{A}/b"),
        ("a.xhtml", '<a href="//a.test/x"/>', A),
    ],
)
def test_an_address_is_read_without_its_escapes(name, text, url):
    assert [citation.url for citation in cited(text, name)] == [url]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", f"`a <{A}>` lacks its underscore"),
        ("a.rst", f":link:`{A}`"),
        ("a.html", f"<!-- <a href={A}>"),
        ("a.html", f"<script> <a href={A}>"),
        ("a.html", f"<a href=“{A} ”>"),
        ("a.html", f'<a href="{{{{ a or "{A}" }}}}">'),
    ],
)
def test_an_address_in_markup_that_is_not_understood_is_named(name, text):
    assert not cited(text, name)
    assert unread(text, name) == [A]


@pytest.mark.parametrize("code", ['{{ a["b"] }}', "{% b %}", "<?php echo $a->b ?>", "<%= a %>"])
def test_an_address_that_a_template_completes_is_marked(code):
    assert [citation.placeholder for citation in cited(f'<a href="{A}/{code}">', "a.html")] == ["template"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", f"Title\n=====\nIt is *so*, as\n`shown <{A}>`_ [1]_. Two."),
        ("a.rst", f".. _Shown: {A}\n\nOne. It is ``so``, as shown_. Not shown_."),
        ("a.rst", f"One. It is so, as `shown`__.\n\n__ {A}"),
        ("a.html", f"<h1>Title</h1>It is <b>so</b>,<br>as&#32;<a href={A}>shown</a>. Two."),
    ],
)
def test_a_link_is_cited_for_its_sentence(name, text):
    assert cited(text, name)[0].citing_text.replace(" .", ".") == "It is so, as shown."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", f"- Notes. `PDF <{A}>`_\n- More"),
        ("a.rst", f"======  ===\nNotes.  `PDF <{A}>`_\nMore    b\n======  ==="),
        ("a.html", f"<ul><li>Notes. <a href={A}>PDF</a><li>More</ul>"),
        ("a.html", f"<table><tr><td>Notes.<td><a href={A}>PDF</a><tr><td>More</table>"),
    ],
)
def test_a_link_is_listed_as_its_item_or_row(name, text):
    assert cited(text, name)[0].listed_as == "Notes. PDF"


GRID = f"""\
+------+--------------------+
| 论文 | {A}   |
+------+--------------------+
| a    | `b <{A[:13]}  |
| c    | {A[13:]}>`_             |
+------+--------------------+
"""


def test_a_cell_is_read_apart_from_its_neighbours():
    assert [(citation.url, citation.line) for citation in cited(GRID, "a.rst")] == [(A, 2), (A, 4)]


@pytest.mark.parametrize("text", [GRID, f"`a <{A}>`_\n{'=' * 23}"])
def test_an_edit_keeps_the_width_of_a_cell_or_a_title(text):
    assert moved(text, "a.rst", "https://b.test/y") == text.replace(A, "https://b.test/y")
    with pytest.raises(Refused, match="would not fit"):
        moved(text, "a.rst", f"{A}/longer")


@pytest.mark.parametrize(
    ("name", "place", "url", "written"),
    [
        ("a.rst", "`a <@>`_", f"{A}_", rf"{A}\_"),
        ("a.rst", "At @ now", f"{A}_/*b", rf"{A}\_/\*b"),
        ("a.rst", "At @ now", f"{A}.", f"`<{A}.>`__"),
        ("a.html", '<a href="@">', f"{A}?a='&b", f"{A}?a='&amp;b"),
        ("a.html", "<a href='@'>", f"{A}?a='", f"{A}?a=&#x27;"),
    ],
)
def test_an_address_is_escaped_as_its_place_needs(name, place, url, written):
    assert moved(place.replace("@", A), name, url) == place.replace("@", written)


@pytest.mark.parametrize(
    ("name", "place"),
    [
        *(("a.rst", place) for place in ["`a <@>`_", ".. _a: @", "See @, then.", ".. image:: a\n   :target: @"]),
        *(("a.html", place) for place in ['<a href="@">', "<q cite='@'>", "<a href=@ b>"]),
    ],
)
@given(url=st.from_regex(r"https://new\.test/[a-z_%&=#?~é*'().;-]{0,8}", fullmatch=True))
def test_an_edit_changes_only_the_address(name, place, url):
    before, after = f".. é 🙂 {A}\r\n\r\n{place}\r\n\r\n``{A}``".split("@")
    text = moved(before + A + after, name, url)
    assert text.startswith(before)
    assert text.endswith(after)
    assert [citation.url for citation in cited(text, name)] == [url]


PIECES = sorted({piece for _, marked in FILES for piece in re.split(r"(\s+|(?=<))", filled(marked) + GRID)})
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from([" ", "\n", "\r", "\n\n   "]), max_size=40).map("".join)


@pytest.mark.parametrize("name", ["a.rst", "a.html"])
@given(content=TEXTS.map(str.encode) | st.binary())
def test_any_bytes_give_citations_or_a_clear_error(name, content):
    try:
        [event], problems = read_content(content, name)
    except Unreadable as error:
        assert "UTF" in error.message
    else:
        assert all(citation.url for citation in event.citations)
        assert all(problem.message for problem in problems)


@pytest.mark.parametrize(
    ("name", "run"),
    [
        *(("a.rst", run) for run in ["`a ", "``a ", ":a", "- ", "a::\n", ".. a::\n", "|a ", "_", "=== ===\n"]),
        *(("a.html", run) for run in ["<a ", '<a b="', "<!--", "<!", "{#", "{{", "<?", "<ul>", "<script>"]),
    ],
)
def test_a_long_run_takes_linear_time(name, run):
    """In quadratic time this would take many minutes."""
    assert cited(f'<a href="{A}">\n\n{run * (100_000 // len(run))}', name)[0].url == A


def test_an_address_that_a_substitution_completes_is_marked():
    assert [citation.placeholder for citation in cited(rf"{A}/v\ |version|", "a.rst")] == ["template"]
