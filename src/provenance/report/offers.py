"""How answers bear on each other: which go together, and which exclude each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations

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


def contradictions(answers: Iterable[Answer], offered: Sequence[Suggestion]) -> Iterator[tuple[Answer, Answer]]:
    """Every answer to a question that is answered in two ways, with one that contradicts it."""
    by_id = {each.id: each for each in offered}
    given: dict[str, dict[str, list[Answer]]] = {}
    for answer in answers:
        for question, stance in stances(answer, by_id).items():
            given.setdefault(question, {}).setdefault(stance, []).append(answer)
    for by_stance in given.values():
        for ours, theirs in permutations(by_stance.values(), 2):
            yield from ((answer, theirs[0]) for answer in ours)


def alternatives(answers: Sequence[Answer], offered: Mapping[str, Suggestion]) -> list[list[Answer]]:
    """In groups, of which each holds the answers that exclude one another."""
    settled = {answer.id: stances(answer, offered) for answer in answers}

    def contradict(one: Answer, other: Answer) -> bool:
        return any(settled[other.id].get(question, stance) != stance for question, stance in settled[one.id].items())

    groups: list[list[Answer]] = []
    for answer in answers:
        rivals = [group for group in groups if any(contradict(answer, other) for other in group)]
        if not rivals:
            groups.append([answer])
            continue
        rivals[0] += [*(other for group in rivals[1:] for other in group), answer]
        groups = [group for group in groups if not any(group is merged for merged in rivals[1:])]
    return groups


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
