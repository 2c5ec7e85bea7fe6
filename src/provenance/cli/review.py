"""A review in the terminal: showing each item, and reading the keys."""

import webbrowser
from dataclasses import replace
from pathlib import Path

from provenance.answers.carry_out import Done
from provenance.answers.review import Item, Review
from provenance.answers.selection import load_report
from provenance.cli.screen import Screen
from provenance.config.keys import Config
from provenance.model.report import Step
from provenance.records.vetting import HISTORY
from provenance.report.entries import Entry
from provenance.report.escaping import href
from provenance.report.formats.terminal import entry_lines
from provenance.text.urls import as_address
from provenance.text.words import counted

# For each key: the kind of choice that it makes, how it is offered, and how the reason is asked for.
_CHOICE_KEYS = {
    "d": ("dismiss", "[d]ismiss", "Why? "),
    "c": ("confirm", "[c]onfirm", "What did you see? "),
    "w": ("waive", "[w]aive", "Why? "),
    "p": ("pin", "[p]in it as it was", ""),
    "u": ("quote", "q[u]ote the passage", ""),
    "v": ("reviewed", "mark as re[v]iewed", ""),
    "l": ("living", "mark as [l]iving", ""),
}


def review_open_things(source: Path | None, config: Config) -> None:
    review, screen = Review(load_report(source, config, diffs=True), config), Screen()
    items = review.items()
    try:
        for number, item in enumerate(items, 1):
            if not review.is_settled(item) and _present(review, item, f"{number} of {len(items)}", screen):
                _ask(review, item, screen)
        due = review.due_dates()
        if due and _key(f"\nRefresh {counted(len(due), 'routine date')} too? [y/N] ") == "y":
            review.give(due)
    except (EOFError, KeyboardInterrupt):
        screen.say()
    done = ", ".join(f"{count} {verb}" for verb, count in review.tally.items())
    if review.tally.keys() - {"skipped", "left alone"}:
        done += ". See `git diff`, then commit"
    screen.say(f"{done}." if done else "Nothing was changed." if items else "Nothing is open.")


def _present(review: Review, item: Item, position: str, screen: Screen) -> bool:
    """False if there is nothing to decide, because the record has changed since the check."""
    screen.say()
    screen.say(f"[{position}]", "bold")
    screen.show(entry_lines(review.outline, item.entry, screen.width))
    trial = review.try_out(item.offers[:1])
    if item.offers and not any(edit.applied for edit in trial.edits):
        _say_refusals(trial, screen)
        return False
    for number, offer in enumerate(item.offers, 1):
        screen.say(f"[{number}] {offer.message}" if item.offers[1:] else f"{offer.label}. {offer.message}")
        screen.show_diff(review.try_out([offer]).diff())
    return True


def _ask(review: Review, item: Item, screen: Screen) -> None:
    offers, keys = list(item.offers), _keys(item)
    while True:
        key = _key(f"{', '.join(keys)}? ")
        if not any(f"[{key}]" in label for label in keys):
            continue
        if key in "a12":
            _say_refusals(review.give([offers[-1] if key == "2" else offers[0]]), screen)
            return
        if key in _CHOICE_KEYS:
            kind, _, prompt = _CHOICE_KEYS[key]
            reason = input(prompt).strip() if prompt else None
            if reason != "":
                _say_refusals(review.give(item.of_kind(kind), reason), screen)
                return
        elif key == "r":
            offers[0] = replace(offers[0], patch=tuple(map(_reworded, offers[0].patch)))
            screen.show_diff(review.try_out(offers[:1]).diff())
        elif key == "o":
            _open(item, screen)
        elif key == "s":
            review.tally["skipped"] += 1
            return
        else:
            raise EOFError


def _key(prompt: str) -> str:
    return input(prompt).strip().lower()[:1]


def _keys(item: Item) -> list[str]:
    keys = ["take [1] the new address", "[2] the copy"] if item.offers[1:] else ["[a]ccept"] * len(item.offers)
    if any(step.path == HISTORY for offer in item.offers for step in offer.patch):
        keys.append("[r]eword the note")
    keys += [label for kind, label, _ in _CHOICE_KEYS.values() if item.of_kind(kind)]
    return [*keys, "[s]kip", "[o]pen in browser", "[q]uit"]


def _say_refusals(done: Done, screen: Screen) -> None:
    for edit in done.edits:
        for _, why in edit.refused:
            screen.say(f"{edit.file}: {why}", "yellow")


def _open(item: Item, screen: Screen) -> None:
    steps = (step for offer in item.offers for step in offer.patch)
    proposed = [str(step.value) for step in steps if step.op == "replace" and step.path.endswith("/url")]
    proposed += [as_address(step.value) for offer in item.offers for step in offer.patch if step.path == "/doi"]
    cited = item.entry.urls if isinstance(item.entry, Entry) else [url for offer in item.offers for url in offer.urls]
    for url in filter(None, map(href, proposed or cited)):
        if not webbrowser.open(url):
            screen.say(f"No browser could be opened for {url}")


def _reworded(step: Step) -> Step:
    if step.path != HISTORY:
        return step
    note = {
        name: input(f"Note in {name} (Enter keeps it): ").strip() or old for name, old in step.value["note"].items()
    }
    return replace(step, value={**step.value, "note": note})
