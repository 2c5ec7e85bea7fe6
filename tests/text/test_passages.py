import pytest

from provenance.text.passages import LONGEST_PASSAGE, best_passages, figure_passages
from provenance.text.sentences import whole_sentences

SOURCE = [
    "The workshop met in the autumn.",
    "Wren proved the hardest theorems of the contest.",
    "The contest has a long history.",
    "Lunch was served at noon.",
]


def best(claim, sentences=SOURCE, **more):
    return best_passages([claim], sentences, **more)[1]


def test_the_sentence_with_the_claims_stems_comes_first():
    assert best("Wren proves a hard theorem in a contest.") == (SOURCE[1], SOURCE[2])


@pytest.mark.parametrize(("shared", "has_one"), [(6, False), (7, True)])
def test_a_source_needs_over_a_third_of_the_words(shared, has_one):
    words = [f"word{letter}x" for letter in "abcdefghijklmnopqrst"]
    assert bool(best(f"The {' and the '.join(words)}", [f"And the {' '.join(words[:shared])}."])) is has_one


def test_a_heading_counts_toward_that_and_is_no_passage():
    assert best("Wren beats every human at the contest.", SOURCE[2:], headings=["Wren beats humans"]) == (SOURCE[2],)


def test_chinese_is_matched_by_pairs_of_characters_and_picks_its_own_language():
    claims = ["Wren proved a theorem.", "鹪鹩系统证明了竞赛中的定理。"]
    sentences = ["会议在秋天举行。", "该鹪鹩系统首次证明了竞赛里最难的定理。", "午餐在中午供应。"]
    claim, found = best_passages(claims, sentences)
    assert (claim, found[0]) == (claims[1], sentences[1])


def test_a_table_without_full_stops_gives_a_short_passage():
    (passage,) = best("Wren theorems", ["cell " * 900 + "Wren theorems " + "cell " * 900])
    assert "Wren" in passage and len(passage) <= LONGEST_PASSAGE


def test_abbreviations_end_no_sentence():
    text = "Dr. Finch et al. met J. Lark in the U.S. Senate. It rained."
    assert whole_sentences(text) == ["Dr. Finch et al. met J. Lark in the U.S. Senate.", "It rained."]


def test_a_figure_is_taken_from_a_sentence_like_the_claim_and_else_from_anywhere():
    sentences = ["Room 25 is upstairs.", "Wren solved 25 of the problems.", "Tea is at 30 past."]
    assert list(figure_passages("Wren solved 25 of 30 problems.", sentences).values()) == [
        (sentences[1], True),
        (sentences[2], False),
    ]
