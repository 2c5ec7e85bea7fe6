"""How answers bear on each other: which go together, and which exclude each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from provenance.model.codes import Rule
from provenance.model.report import Answer, Suggestion
from provenance.text.urls import without_fragment


def one_of_each(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """One offer for one address is one question, wherever it is cited. A new address comes before a copy."""
    first: dict[str, Suggestion] = {}
    for suggestion in suggestions:
        first.setdefault(suggestion.choice, suggestion)
    return list(first.values())


def everywhere(offered: Iterable[Suggestion], chosen: Iterable[Suggestion]) -> list[Suggestion]:
    """These, and those that make the same offers in other places."""
    by_id = {each.id: each for each in chosen}
    choices = {each.choice for each in by_id.values()}
    return list(({each.id: each for each in offered if each.choice in choices} | by_id).values())


def rivals(suggestions: Iterable[Suggestion]) -> list[list[Suggestion]]:
    """The offers that would replace the same address, of which only one can be taken."""
    by_address: dict[str, list[Suggestion]] = {}
    for suggestion in one_of_each(each for each in suggestions if each.replaces):
        by_address.setdefault(suggestion.replaces, []).append(suggestion)
    return [offers for offers in by_address.values() if len(offers) > 1]


def contradictions(answers: Iterable[Answer], offered: Sequence[Suggestion]) -> Iterator[tuple[Answer, Answer]]:
    """Pairs that answer one question in two ways."""
    by_id = {each.id: each for each in offered}
    given: dict[str, dict[str, Answer]] = {}
    for answer in answers:
        for question, stance in stances(answer, by_id).items():
            earlier = given.setdefault(question, {})
            yield from ((other, answer) for other_stance, other in earlier.items() if other_stance != stance)
            earlier.setdefault(stance, answer)


def stances(answer: Answer, offered: Mapping[str, Suggestion]) -> dict[str, str]:
    """The questions that an answer settles, and how it settles each. `offered` are the report's suggestions by id."""
    url = without_fragment(answer.urls[0]) if answer.urls else ""
    which_text = f"{answer.file} {answer.event} {url}"
    if isinstance(answer, Suggestion):
        if answer.rule in (Rule.ACCEPT_CHANGE, Rule.TITLE):
            return {answer.choice: "accept", which_text: "the present one"}
        return {answer.choice: "accept", **({url: answer.offer} if answer.offer else {})}
    if answer.kind == "pin":
        return {which_text: "as it was cited", url: "pin"}
    if answer.kind == "confirm":
        return {which_text: "the present one"}
    return {offered[answer.target].choice: "dismiss"} if answer.target in offered else {}
