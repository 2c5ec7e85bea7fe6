import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import edit, read_content

from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Step

A, B = "https://a.test/x", "https://b.test/y_(z)?a=1&b=2"
PIECES = st.sampled_from([" ", "\n", "\r\n", "\n- ", "é🙂", ". ", "(", ")", "<", '"', "{", "word", "URL: ", A, "www."])


def cited(text, name="notes.txt"):
    [event], problems = read_content(text.encode(), name)
    assert not problems
    return [(each.url, each.line, each.citing_text) for each in event.citations]


@pytest.mark.parametrize("name", ["notes.txt", "README"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_address_has_its_line_and_its_sentence(name, newline):
    text = f"Sources:\n\nOne thing. It was\nshown ({A}). Another.\n- An item <{B}>\n- The next\n".replace("\n", newline)
    assert cited(text, name) == [(A, 4, "It was shown."), (B, 5, "An item")]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.one_of(st.binary(max_size=40), st.lists(PIECES, max_size=20).map(lambda each: "".join(each).encode())))
def test_any_bytes_give_citations_or_a_clear_error(content):
    try:
        events, problems = read_content(content, "a.txt")
    except Unreadable as error:
        assert error.message
    else:
        assert events or problems


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(PIECES.filter(lambda piece: piece != A), max_size=12).map("".join))
def test_an_edit_changes_only_the_address(after):
    text = f"Gödel 🙂 {A} {after}"
    assert edit(text, "a.txt", Rule.URL, Step("replace", "/sources/0/url", B), name="a.txt") == text.replace(A, B)


@pytest.mark.parametrize(
    "text",
    [
        "@: a",
        "**@**",
        '"@","b"',
        "«@»",
        "@—or",
        "@…",
        "@\u200b",
        "‘@’",
        "@’s",
        "_see @_",
        "(see @.)",
        "[@,]",
        "_@._",
        "&lt;@&gt;",
    ],
)
def test_punctuation_is_no_part_of_an_address(text):
    assert [url for url, _, _ in cited(text.replace("@", A))] == [A]


def test_line_ends_do_not_change_a_sentence():
    text = f'It is at "{A}".\nAnother thing.'
    assert cited(text.replace("\n", "\r\n")) == cited(text)


@pytest.mark.parametrize(("length", "count"), [(8000, 1), (8001, 0)])
def test_a_very_long_word_is_no_address(length, count):
    assert len(cited(A.ljust(length, "x"))) == count


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        (f"{A}_ and {A}/Moore’s_law", [f"{A}_", f"{A}/Moore’s_law"]),
        (f"{A},{B};{A}", [A, B, A]),
        (f"{B} <URL:{A}/\r\n   y-\r\n   z> {B} <{A} is it>", [B, f"{A}/y-z", B, A]),
    ],
)
def test_where_an_address_ends(text, urls):
    assert [url for url, _, _ in cited(text)] == urls


@pytest.mark.parametrize(
    ("rest", "placeholder"),
    [*((rest, "template") for rest in ("$USER/a", "%s", "%(id)s", "|version|/a")), ("$a/%2s/b|c|d", None)],
)
def test_a_part_to_fill_in_is_marked_and_does_not_stop_an_edit(rest, placeholder):
    text = edit(A, "a.txt", Rule.URL, Step("replace", "/sources/0/url", f"{A}/{rest}"), name="a.txt")
    [event], _ = read_content(text.encode(), "a.txt")
    assert event.citations[0].placeholder == placeholder
