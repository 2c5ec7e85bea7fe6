import pytest
from hypothesis import given
from hypothesis import strategies as st

from provenance.text.quotes import Quote, address_of, nearest_wording, places_of, quotes_in_address

TEXT = ["Wren proved the lemma.", "It took nine days.", "Lark checked the lemma."]


@pytest.mark.parametrize(
    ("directive", "places"),
    [
        ("text=PROVED%20the%2D%2Dlemma", [range(1)]),
        ("text=the%20lemma", [range(1), range(2, 3)]),
        ("text=checked-,the%20lemma", [range(2, 3)]),
        ("text=the%20lemma,-It%20took", [range(1)]),
        ("text=Wren,nine%20days", [range(2)]),
        ("text=nine%20days,Wren", []),
    ],
)
def test_a_fragment_is_read_as_a_browser_reads_it(directive, places):
    (quote,) = quotes_in_address(f"http://lab.test/#part:~:{directive}")
    assert places_of(quote, TEXT) == places


def test_each_directive_is_a_quote_and_a_malformed_one_is_none():
    found = quotes_in_address("http://lab.test/#:~:text=one&other=x&text=&text=a,b,c&text=two%2C%20three")
    assert list(found) == [Quote("one"), Quote("two, three")]


def test_the_nearest_wording_has_to_be_near():
    assert nearest_wording("It took ten days", TEXT) == TEXT[1]
    assert nearest_wording("The lemma needs a wholly new idea from topology", TEXT) == ""


@given(st.lists(st.text("ab-,&%#é中 ", min_size=1).map(lambda word: f"x{word}y"), min_size=1, max_size=15))
def test_a_link_to_a_passage_finds_it(words):
    passage = " ".join(" ".join(words).split())
    (quote,) = quotes_in_address(address_of(passage, "http://lab.test/#old"))
    assert places_of(quote, ["Before.", passage]) == [range(1, 2)]
