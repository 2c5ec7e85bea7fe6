"""MkDocs, MyST, MDX and Manubot. YES marks an address that is cited, and NO one that is not."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.model.codes import Rule
from provenance.model.report import Step
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.unread import unread_addresses

A, NEW = "https://a.test/x", "https://new.test/a_b?c=1"
DOI = "https://doi.org/10.5555/"
FILES = [
    ("a.md", '!!! note "é [a](YES)"\n\n    YES `NO`\n\n        NO\n\nOut.\n\n    NO'),
    (
        "a.md",
        "???+ tip inline end\n    [a](YES)\n\n    ??? note\n\n          YES\n\n        ```\n        NO\n        ```",
    ),
    ("a.md", '=== "é"\n\n\tYES\n\n===! "B"\n\n    ===+ "C"\n\n        [a][r]\n\n[r]: YES'),
    ("a.md", "1. Step\n\n    !!! note\n\n        YES\n\n> !!! tip\n>\n>     YES"),
    ("a.md", "Title\n===\n\n    NO\n\n!!! YES\n\n    NO\n\n```\n!!! note\n\n    NO\n```"),
    ("a.md", ":::tip[See YES]\n[r]\n:::\n[r]: YES\n\n:::{code-block} sh\nNO\n:::\nYES"),
    ("a.md", "````{note} YES\n[a](YES)\n```{code-cell}\nNO\n```\nYES\n````\n\n```{figure} NO\nBy YES\n```\nYES"),
    ("a.qmd", "```{r}\nNO\n```\n````md\n```{note}\nNO\n```\n````\n::: {.callout-note}\nYES\n:::"),
    ("a.mdx", "import A from 'NO'\nexport const b = {\n  c: 'NO',\n\n  d: 'NO'\n}\n\nWe\nimport from YES"),
    ("a.mdx", "{/* NO\n\nNO */}\n\n`{/*` YES `*/}` <!-- NO -->\n\n```\n{/*\n```\nYES {/* NO */}"),
    ("a.mdx", "<A>\n\t<B c={{d: () => <E />}}\n\t\tf='NO'>\n\t\t[é](YES)\n\n\t\t```\n\t\tNO\n\t\t```\n\t</B>\n</A>"),
    ("a.mdx", "{/* a */}\nimport A from 'NO'\n\nYES"),
    ("a.mdx", "<div>\n[a](YES) `NO`\n</div>\n\n- <Badge text='new' /> YES\n\n    [<Icon /> a](YES)"),
    ("a.mdx", '<Card href="YES" img="NO" /> <Link to={"YES"}>a</Link> <a href="YES">NO</a> <Link to="/b" />'),
    ("a.mdx", "<Code>{`\nNO\n\nNO`}</Code>\n\n<code style={{a: 1}}>NO</code> YES"),
    ("a.md", "import Tabs from '@theme/Tabs';\n\n<Tabs>\n  <Tab>\n\n    YES\n\n  </Tab>\n</Tabs>"),
    ("a.md", "```js\n\nimport Tabs from 'NO';\n```\n\n    NO\n\nexport it to YES"),
    ("a.md", "Term\n:   YES\n\n    YES\n\n        NO"),
    ("a.md", "{% highlight sh %}\nNO\n\nNO\n{% endhighlight %}\nYES\n{%- comment -%}NO{%- endcomment -%}"),
    ("a.md", "{{< highlight sh >}}\nNO\n{{< /highlight >}}\n`{% comment %}` YES `{% endcomment %}`"),
    ("a.md", "YES&nbsp;and _see YES_ or __YES__"),
    ("a.mdx", '<Card link="YES" /> <List items={[{href: "YES", icon: "NO"}]} />'),
    ("a.md", "As in [@url:YES; @tag:a].\n\n[@tag:a]: url:YES"),
]


def cited(text, name="a.md"):
    [event], problems = read_content(text.encode(), name)
    assert not problems
    assert not unread_addresses(parse(text, name, ReadOptions()))
    return event.citations


def filled(marked):
    numbers = itertools.count()
    return re.sub("YES|NO", lambda mark: f"https://{mark[0].lower()}.test/{next(numbers)}/", marked)


@pytest.mark.parametrize(("name", "marked"), FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_prose_is_read_and_edited_in_its_place_and_code_is_left_out(name, marked, line_end):
    text = filled(marked).replace("\n", line_end)
    wanted = [(url[0], text.count(line_end, 0, url.start()) + 1) for url in re.finditer(r"https://yes.test/\d+/", text)]
    assert [(citation.url, citation.line) for citation in cited(text, name)] == wanted
    for place, (url, _) in enumerate(wanted):
        step = Step("replace", f"/sources/{place}/url", NEW)
        assert edit(text, name, Rule.URL, step, name=name) == text.replace(url, NEW)


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("So [@doi:10.5555/a_b_c;@doi:10.5555/d.1, p. 3; @fig:e].", [f"{DOI}a_b_c", f"{DOI}d.1"]),
        (
            "@doi:10.5555/S1(05)8-2. (See @DOI:10.5555/b) [-@{doi:10.5555/c;2}]",
            [f"{DOI}{x}" for x in ("S1(05)8-2", "b", "c;2")],
        ),
        (
            "[@arxiv:1609.08144v2; @arxiv:cs/0101001]",
            [f"https://arxiv.org/abs/{x}" for x in ("1609.08144v2", "cs/0101001")],
        ),
        ("[@one; @two]\n\n[@one]: doi:10.5555/a\n[@two]: pmid:1", [f"{DOI}a"]),
        ("`@doi:10.5555/a` <!-- @doi:10.5555/a --> me@doi:10.5555/a [@doi:10.1/x; @doi:DOI; @arxiv:ID]", []),
    ],
)
def test_manubot_keys(text, urls):
    assert [citation.url for citation in cited(text)] == urls


def test_a_key_is_not_edited():
    with pytest.raises(Refused, match="identifier"):
        edit("[@doi:10.5555/a]", "a.md", Rule.URL, Step("replace", "/sources/0/url", NEW), name="a.md")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f'!!! note "Title"\n    It is [so]({A}).'),
        ("a.md", f":::note\nIt is [so]({A}).\n:::"),
        ("a.md", "Before. It is so [@doi:10.5555/a; @b]. After."),
        ("a.mdx", f'<Note a="b">It {{/* c */}} is\n      <Link to="{A}">so</Link>.</Note>'),
    ],
)
def test_the_sentence_has_no_markup_and_a_container_is_no_list(name, text):
    [citation] = cited(text, name)
    assert (citation.citing_text, citation.listed_as) == ("It is so.", "")


def test_a_list_in_mdx_keeps_its_nesting():
    [citation] = cited(f"- A title\n    - [paper]({A})", "a.mdx")
    assert citation.listed_as == "A title paper"


@pytest.mark.parametrize(
    "blank", ["<name>", "<your_name>", "<your name>", "{{ name }}", "{{name}}", "${NAME}", "{name}"]
)
@pytest.mark.parametrize(
    "url", ["https://a.test/u/@/x", "https://a.test/?u=@", "https://@/x", "https://api.@.test:@/@?u=https://b.test"]
)
@pytest.mark.parametrize("around", ["Open @.", "(@), then", "<div>\n@, then</div>"])
def test_template_syntax_does_not_cut_an_address_short(blank, url, around):
    url = url.replace("@", blank)
    assert [(each.url, each.placeholder) for each in cited(around.replace("@", url))] == [(url, "template")]


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@pytest.mark.parametrize("blank", ["<name>", r"\<name\>", r"\<name>", "&lt;name&gt;"])
def test_the_brackets_may_be_escaped(blank, name):
    assert [(each.url, each.placeholder) for each in cited(f"{A}/{blank}.", name)] == [(f"{A}/<name>", "template")]


@pytest.mark.parametrize(
    "text",
    ["@<br>", "@<BR />b", "<b>@</b>", "@<sup>1</sup>", "@<a id>", "[x](@){.class}", "<@>{a}", "@ {a}", "**@**{a}"],
)
def test_markup_after_an_address_is_no_template(text):
    assert [(each.url, each.placeholder) for each in cited(text.replace("@", A))] == [(A, None)]


@pytest.mark.parametrize(
    ("text", "url", "placeholder"),
    [
        (f'<A href="{A}?a&amp;b&copy=1" />', f"{A}?a&b&copy=1", None),
        (f'<A to={{"{A}?a&amp;b"}} />', f"{A}?a&amp;b", None),
        (f'<A to={{"{A}?id=" + id}} />', f"{A}?id=", "template"),
    ],
)
def test_a_components_address_is_read_as_jsx_reads_it(text, url, placeholder):
    assert [(each.url, each.placeholder) for each in cited(text, "a.mdx")] == [(url, placeholder)]


def test_a_bare_address_goes_on_past_an_escaped_bracket():
    assert [citation.url for citation in cited(f"{DOI}8&lt;6::A&gt;3.0")] == [f"{DOI}8<6::A>3.0"]


def moved(text, name, url):
    return edit(text, name, Rule.URL, Step("replace", "/sources/0/url", url), name=name)


@pytest.mark.parametrize("url", [f"{NEW}.", f"{NEW}_"])
def test_an_address_that_cannot_stand_bare_gets_angle_brackets_but_not_in_mdx(url):
    assert moved(f"See {A} now", "a.md", url) == f"See <{url}> now"
    with pytest.raises(Refused, match="make it a link"):
        moved(f"See {A} now", "a.mdx", url)


@pytest.mark.parametrize(
    ("place", "ampersand"),
    [
        ("See @, then.", "&"),
        ("<Tabs>\r\n\t<Tab>\r\n\t\t[é](@)\r\n\t</Tab>\r\n</Tabs>", "&"),
        ("[a]\r\n\r\n[a]: @", "&"),
        ('<Link to={"@"}>a</Link>', "&"),
        ('<Card href="@" />', "&amp;"),
        ('<a href="@">a</a>', "&amp;"),
    ],
)
@given(
    url=st.from_regex(r"https://new\.test/[a-z_%&=#?~é/-]{0,8}z", fullmatch=True).filter(lambda url: "??" not in url)
)
def test_an_edit_of_mdx_changes_only_the_address(place, ampersand, url):
    text = f"import A from '{A}'\r\n\r\n{{/* é 🙂 {A} */}}\r\n\r\n{place}\r\n\r\n`{A}`"
    after = moved(text.replace("@", A), "a.mdx", url)
    assert after == text.replace("@", url.replace("&", ampersand))
    assert [citation.url for citation in cited(after, "a.mdx")] == [url]


PIECES = sorted({piece for _, marked in FILES for piece in re.split(r"(\s+)", marked)} | {"\r", "\0", "@doi:10.5555/a"})


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@given(pieces=st.lists(st.sampled_from(PIECES) | st.sampled_from(["\n", " ", "\n\n    "]), max_size=30))
def test_in_any_text_an_address_stands_where_it_is_said_to(name, pieces):
    text = filled("".join(pieces))
    document = parse(text, name, ReadOptions())
    unread_addresses(document)
    for source in document.events[0].get("sources").value:
        url = source.get("url")
        assert text[url.start : url.end][:8] in (url.value[:8], "doi:10.5")


@pytest.mark.parametrize(
    "run",
    ["<a b={", '<a b="', "{/*", "{`", "`", "` ``", ":::a\n", "!!! a\n", " ", "www.", "@doi:10.", "{% comment %}\n"],
)
def test_a_long_run_takes_linear_time(run):
    """In quadratic time this would take many minutes."""
    [event], _ = read_content(f"{A}\n\n{run * (200_000 // len(run))}".encode(), "a.mdx")
    assert event.citations[0].url == A
