import pytest

from provenance.text.numbers import claimed, passages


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
    assert bool(passages(f"it solved {figure} of them", [f"We got {source} in all."])) is borne_out
