import pytest

from provenance.text.numbers import claimed, lost, spellings
from provenance.text.passages import figure_passages


def test_names_and_dates_are_not_quantities():
    claim = "GPT-4 with Lean 4 and Prover-V2-671B had one pass@64 of 46.3% on 6,336 tasks on 3 March 2024 (2024-03-03)."
    assert [each.text for each in claimed(claim)] == ["46.3%", "6,336"]


@pytest.mark.parametrize(
    ("figure", "source", "borne_out"),
    [
        ("8,500", "8.5K", True),
        ("eight million", "8M", True),
        ("7B", "7 billion", True),
        ("39%", r"$39\%$", True),
        ("65.7%", "0.657", True),
        ("66%", "65.7", True),
        ("6,336", "6 336", True),
        ("about 57,000", "57,231", True),
        ("half", "50%", True),
        ("5", "five", True),
        ("65.7%", "66%", False),
        ("90", "9", False),
        ("90", "86", False),
        ("6,336", "6,337", False),
    ],
)
def test_spellings_and_roundings(figure, source, borne_out):
    assert bool(figure_passages(f"it solved {figure} of them", [f"We got {source} in all."])) is borne_out


@pytest.mark.parametrize(
    ("claim", "before", "after", "gone"),
    [
        ("It proved seven of nine.", "Seven of nine fell.", "Six of nine fell.", ["seven"]),
        ("It has 12,500 tasks.", "We give 12,500 tasks.", "We give 12.5K tasks.", []),
        ("It has 12,500 tasks.", "We give 12 500 tasks.", "We give 14K tasks.", ["12,500"]),
        ("It won in 2021.", "It won in 2021.", "It won in 2022.", []),
        ("It has 2,000 tasks.", "In 2021, 2,000 tasks.", "In 2021, 900 tasks.", ["2,000"]),
        ("It reads 2,048 tokens.", "Up to 2048 tokens.", "Up to 4096 tokens.", ["2,048"]),
        ("It gives a 10x speedup.", "A 10x speedup.", "A 3x speedup.", ["10"]),
        ("It has 2000 tasks.", "All 2000 tasks.", "All 1500 tasks.", ["2000"]),
        ("Tern Proves 25 of 30.", "25 of 30.", "20 of 30.", ["25"]),
        ("It has 8,200 tasks.", "GSM8K has 8,200.", "GSM8K has 7,000.", ["8,200"]),
        ("Solved 4 tasks.", "GPT-4 solved 4.", "GPT-4 solved 3.", ["4"]),
        ("2024年3月解决了25道题。", "3月，解决了25道题。", "4月，解决了24道题。", ["25"]),
    ],
)
def test_a_figure_is_lost_when_no_spelling_of_it_is_left(claim, before, after, gone):
    assert lost([claim], spellings(before), spellings(after)) == gone
