import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provenance.text.titles import fold, same_but_for_label, same_title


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


@pytest.mark.parametrize(("less", "greater"), [(r"{\textless}", r"{\textgreater}"), (r"$\less$", r"$\greater$")])
def test_tags_that_were_escaped_for_tex(less, greater):
    assert same_title(f"On {less}i{greater}knots{less}/i{greater}", ["On knots"])


@pytest.mark.parametrize("labelled", ["Position: Knots", "Knots (Short Paper)", "Knots - Extended Abstract."])
def test_a_label_may_be_on_either_side(labelled):
    assert same_but_for_label(labelled, ["Knots"])
    assert same_but_for_label("Knots", [labelled])
    assert not same_but_for_label(labelled, ["Knots (Invited Talk)"])


@pytest.mark.parametrize("other", ["[Re] Knots", "Erratum: Knots", "Knots (Part II)", "Short knots"])
def test_other_words_are_no_label(other):
    assert not same_but_for_label("Knots", [other])
