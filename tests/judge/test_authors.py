import pytest

from provenance.judge.authors import Agreement, compare_authors
from provenance.model.records import Author

US = "Example, Ada; Sample, Bo; Specimen, Cy"


def names(text: str) -> list[Author]:
    return [Author(*name.split(", ")) for name in text.split("; ") if name]


@pytest.mark.parametrize(
    ("cited", "actual"),
    [
        ("Specimen, C.; EXAMPLE, A.", US),
        ("Example, Ada; Stranger, Dee", US),
        ("al., Ada Example et", US),
        ("Example et al., Ada", US),
        ("AB, Example", US),
        ("ABC, Example", US),
        ("García, G.", "Márquez, Gabriel García"),
        ("LeBrun, Y.", "Brun, Yves Le"),
        ("Ødegård, Å.", "Odegaard, A."),
        ("Đorđević, M.", "Djordjevic, M."),
        ("Example A", US),
        ("Sorensen, L.", "Sørensen, Łukasz"),
        ("Mueller, Z.", "Müller, Zoë"),
        ("Berg, Jan van der", "van der Berg, Jan"),
        ("Vanderberg, Jan", "van der Berg, Jan"),
        ("Jr., Max Sample", "Sample Jr., Max"),
        ("García, G.", "García-Márquez, Gabriel"),
        ("Wei, Wang", "Wang, Wei"),
        ("Wei, W.", "Wang, Wei"),
        ("0001, Wei Wang", "Wang, Wei"),
        ("Duflo, Esther", "E. Duflo"),
        ("Le, Quoc", "Quoc V. Le"),
        ("OpenAI", "OpenAI; Example, Ada"),
    ],
)
def test_spellings_of_the_same_people_agree(cited: str, actual: str) -> None:
    assert compare_authors(names(cited), names(actual)) is Agreement.AGREE


@pytest.mark.parametrize(
    ("cited", "actual"),
    [
        ("Stranger, Dee", US),
        ("Stranger, Ada", "Ada Example"),
        ("Stranger; Outsider", US),
        ("Example, Ada; Stranger, Dee; Outsider, Eli", US),
        ("van der Berg, Jan", "van der Meer, Jan"),
        ("Li, Wei", "Liu, Wei"),
        ("Stranger, Dee; The Proof Team", US),
    ],
)
def test_mostly_other_people_differ(cited: str, actual: str) -> None:
    assert compare_authors(names(cited), names(actual)) is Agreement.DIFFER


@pytest.mark.parametrize(
    ("cited", "actual"),
    [
        ("", US),
        (US, ""),
        (US, "The Proof Search Collaboration"),
        (US, "OpenAI"),
        (US, "Stranger, Dee; Proof Study Group"),
        ("Team, Gemini", US),
        ("Google DeepMind", US),
        ("Anonymous", US),
        ("Ivanov, Ivan", "Иванов, Иван"),
    ],
)
def test_groups_blanks_and_other_scripts_prove_nothing(cited: str, actual: str) -> None:
    assert compare_authors(names(cited), names(actual)) is Agreement.UNKNOWN


def test_a_shared_middle_name_is_no_shared_surname():
    assert compare_authors(names("Stranger, Dee Marie"), names("Example, Ada Marie")) is Agreement.DIFFER
