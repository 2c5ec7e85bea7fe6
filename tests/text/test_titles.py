import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provenance.text.titles import fold, same_title


@pytest.mark.parametrize(
    ("cited", "actual"),
    [
        ("Gödel’s α-Prover: Proofs & Refutations.", "G\\\"odel's $\\alpha$-prover -- proofs \\& refutations"),
        ("pi0 at 50% of the cost", "$\\pi_0$ at 50% of the \\textbf{Cost}"),
        ("H2O and R&amp;D", "H<sub>2</sub>O and R&D"),
        ("Proof search — ICLR 2024", "Proof Search"),
        ("Proof search", "RETRACTED: Proof search"),
        ("Lemma+ : A Prover", "$\\texttt{Lemma}+$: A \\textsf{Prover}"),
        ("Net++ and LEAN", "\\mathbb{N}et + + and \\textsc{Lean}"),
        ("形式证明：综述", "形式证明: 综述"),
    ],
)
def test_the_same_title(cited, actual):
    assert same_title(cited, [actual])


@pytest.mark.parametrize(
    ("cited", "actual"),
    [
        ("Prover-V1.5", "Prover-V15"),
        ("Knots I", "Knots II"),
        ("Knots — Part II", "Knots"),
        ("Net++", "Net"),
        ("证明", "综述"),
        ("?", "!"),
    ],
)
def test_another_title(cited, actual):
    assert not same_title(cited, [actual])


def test_a_subtitle_may_be_added():
    assert same_title("The Tactician: A Learner", ["The Tactician"], ["A learner"])


WORDS = st.lists(st.text("abcdéüñ", min_size=1, max_size=8), min_size=1, max_size=8)


@given(WORDS, st.sampled_from([" ", "\n  ", "-", ": ", ", "]))
def test_case_and_punctuation_never_matter_and_a_word_always_does(words, between):
    assert same_title(between.join(words).upper(), [" ".join(words)])
    assert not same_title(" ".join([*words, "revisited"]), [" ".join(words)])


@given(st.text(max_size=40) | st.text("\\{}$^_&#%<>a1.", max_size=20))
def test_any_title_folds_and_matches_itself(title):
    assert same_title(title, [title]) or not fold(title)


def test_real_pairs(shared):
    pairs = [json.loads(line) for line in (shared / "titles/pairs.jsonl").read_text().splitlines()]
    assert [p for p in pairs if same_title(p["cited"], [p["arxiv"]]) != (p["label"] == "same")] == []
