from dataclasses import replace

import pytest
from support import URL, page

from provenance.judge.drift import Drift, drift, relinked
from provenance.model.web import Page, Response
from provenance.pages.extract import read_page
from provenance.text.words import checksum, pack

SAID = "The prover closed every goal of the set unaided."
PAPER = '<meta name="citation_doi" content="10.9999/a.1">'
ABSTRACT = "</p><h2>Abstract</h2><p>We ask how subscribers get access to the journal, and find that {} do."


def read(answer, content_type="text/html"):
    body = answer[2] if isinstance(answer, tuple) else answer
    return read_page(Response(URL, 200, {"content-type": content_type}, body.encode()))


def both(template, *values, **options):
    return tuple(page(template.format(value), **options) for value in values)


def paper(*rest, finding="most", length=0):
    return page(ABSTRACT.format(finding), *rest, head=PAPER, length=length)


def hidden(address, key):
    code = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
    return f'<a href="/cdn-cgi/l/email-protection" data-cfemail="{code}">[email protected]</a>'


def month(blanks):
    cells = [""] * blanks + list(range(1, 31))
    return "".join("<tr>" + "".join(f"<td>{day}" for day in cells[n : n + 7]) for n in range(0, len(cells), 7))


WRITE = "Write to {} about any mistake that you find."
QUIET = {
    "hidden-address": both(WRITE, "ada@example.org", hidden("ada@example.org", 90)),
    "spelt-out-address": both(WRITE, "ada@example.org", "ada [at] example [dot] org"),
    "damaged-address": both(WRITE, '<a data-cfemail="">x</a>', '<a data-cfemail="zz">x</a>'),
    "form": both("</p><form><p>Before you send this, tell us what {} plus two is.</p><input></form>", 4, 9),
    "label": both("</p><label>Before you send this, tell us what {} plus two is.</label><input>", 4, 9),
    "share-price": both("Shares of the maker <a href=/q>ACME, <b>{}%</b></a> were in the news.", "+2.49", "-0.10"),
    "calendar": both("</p><table>{}</table>", month(0), month(3)),
    "appeal": both("Get {} stories like this one in your inbox.", "more", "weekly"),
    "comments": both("</p><h3>{0} responses to “Notes”</h3><p>I have read it {0} times and like it.", 2, 3),
    "heading-of-teasers": both(f"</p><h3>{{}}</h3><h4><a href=/b>Knots</a></h4><p>{SAID}", "Videos", "Podcasts"),
    "platform-sections": (
        paper("</p><h2>Permissions</h2><p>Please ask the editorial office first."),
        paper("</p><h2>How to cite this article</h2><p>Example, A. Notes, volume 3, pages 1 to 9."),
    ),
    "platform-remarks": (paper("Members may download the PDF at no cost."), paper("Sign in through your library now.")),
}
EDITED = {
    **{tag: (page(SAID), page(f"<{tag}>{SAID}</{tag}>")) for tag in ("del", "s", "strike")},
    "struck-by-style": (page(SAID), page(f'<span style="text-decoration: Line-Through">{SAID}</span>')),
    "another-hidden-address": both(WRITE, hidden("ada@example.org", 7), hidden("bob@example.org", 7)),
    "page-wide-form": both("It closed {} of the goals.", "most", "none", head="</head><form><input>"),
    "form-round-the-text": both("</p><form><input><p>It closed {} of the goals.</form>", "most", "none", length=0),
    "form-with-no-field": both("</p><form><input type=hidden><p>It closed {} of the goals.</form>", "most", "none"),
    "table-in-a-form": both("</p><form><input><table><tr><td>Wren<td>{}<td>7B</table></form>", 6, 4),
    "checklist": both("</p><label><input type=checkbox>It has closed {} of the goals so far.</label>", "most", "none"),
    "before-an-appeal": both("It closed {} of the goals in the set. Follow us on Twitter.", "most", "none"),
    "structured-abstract": tuple(paper(f"Results: {n} of the subscribers read it.") for n in ("most", "none")),
    "before-a-remark": tuple(paper(f"It closes {n} of the goals in the set. View PDF.") for n in ("most", "none")),
    "section-on-metrics": tuple(
        paper(*[SAID] * 50, f"</p><h2>Metrics</h2><p>A goal counts after {n} tries.</p><h2>End</h2><p>", *[SAID] * 50)
        for n in ("two", "ten")
    ),
    "gain": both("It does better on the set called MMLU, {}% in all.", "+2.49", "+0.10"),
    "numbered-section": both("</p><h2>1 Code</h2><h2>2 Comments</h2><p>They must be {} at all times.", "on", "off"),
    "abstract": (paper(), paper(finding="few")),
    "paper-text": tuple(paper(f"</p><h2>Access control</h2><p>It stops {n} of the attacks.") for n in ("all", "few")),
    "notice-among-terms": (paper(), paper("</p><h2>Access</h2><p>This article has been retracted.")),
    "terms-of-no-paper": both("</p><h2>Licence</h2><p>You may {} use it for profit.", "also", "not"),
}


@pytest.mark.parametrize("name", [*QUIET, *EDITED])
def test_only_the_authors_words_are_watched(name):
    before, after = map(read, (QUIET | EDITED)[name])
    assert drift(before, after) is (Drift.NONE if name in QUIET else Drift.CHANGED)


@pytest.mark.parametrize(
    ("now", "is_same"),
    [
        ('{"rank":["b","a"],\n\n"by":{"tried":9,"solved":4.50}}', True),
        ('{"by": {"tried": 4.50, "solved": 9}, "rank": ["b", "a"]}', False),
        ('{"by": {"solved": 4.50, "tried": 9}, "rank": ["a", "b"]}', False),
        ('["\\ud800"]', False),
        pytest.param("[" * 5000 + "1" + "]" * 5000, False, id="deep"),
    ],
)
def test_only_the_order_of_keys_says_nothing_in_json(now, is_same):
    before = read('{"by": {"solved": 4.50, "tried": 9}, "rank": ["b", "a"]}', "application/json")
    assert (drift(before, read(now, "application/json")) is Drift.NONE) == is_same


def test_a_reading_by_the_released_extractor_is_no_change():
    now = read('{"tried": 9, "solved": 4}', "application/json")
    assert drift(Page("text", prose=pack([checksum("tried9solved4")]), extractor=2), now) is Drift.NONE
    linked = read(page('All of the <a href="//lab.example">code</a> is open to anyone.'))
    assert relinked(replace(linked, links=(), extractor=2), linked) == []


@pytest.mark.parametrize(
    ("old", "new", "moves"),
    [
        ("https://github.com/lab/a", "https://github.com/mob/a", [("github.com/lab/a", "github.com/mob/a")]),
        ("/a.zip", "//files.example/a.zip", [("", "files.example")]),
        ("https://a.github.io/", "https://b.github.io/", [("a.github.io", "b.github.io")]),
        ("http://www.github.com/Lab/a.git", "https://github.com/lab/a/tree/main?x=1", []),
        ("https://example.net/a", "https://docs.example.net/b", []),
        ("https://example.net/a", "https://web.archive.org/web/2020/https://example.net/a", []),
        ("/a.zip", f"{URL}/b.zip", []),
    ],
)
def test_links_are_compared_by_site_or_repository(old, new, moves):
    before, after = map(read, both('All of the <a href="{}">code</a> is open to anyone.', old, new))
    assert relinked(before, after, URL) == moves


def test_a_link_that_leads_elsewhere_is_information(project, site):
    old, new = both('All of the <a href="https://{}/">code</a> is open to anyone.', "lab.example", "mob.example")
    project.cite(URL, old)
    project.check()
    site.serve(URL, new)
    for day in (7, 14):
        [finding] = project.result(day).findings
        assert (finding.code, finding.severity) == ("content_changed", "info")
        assert "A link to lab.example now leads to mob.example." in finding.message
    site.serve(URL, old)
    assert project.result(21).findings == ()
