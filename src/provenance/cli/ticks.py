"""`apply --issue`: from the issue's ticks to edits, and to what their pull request needs."""

from collections.abc import Sequence
from pathlib import Path

from provenance.answers.carry_out import Terms
from provenance.answers.proposal import changed_files, proposal_text, tickers_of, vet_folder, write_proposal
from provenance.answers.selection import load_report
from provenance.answers.ticks import Ticked, carry_out_ticks
from provenance.cli.screen import Screen
from provenance.config.keys import Config
from provenance.deliver.issue import read_issue, this_edit
from provenance.deliver.issue_body import ticks_in


def apply_ticks(
    repository: str,
    also: Sequence[str],
    source: Path | None,
    config: Config,
    terms: Terms,
    *,
    proposal: Path | None,
    dry_run: bool,
) -> Ticked | None:
    """None if nothing is ticked. The ids in `also` count as ticked."""
    if proposal:
        vet_folder(proposal)
    issue = read_issue(repository)
    name = f"{repository}#{issue.number}" if issue else repository
    ticks = list(dict.fromkeys([*(ticks_in(issue.body) if issue else ()), *also]))
    if not ticks:
        said = f"Nothing is ticked in {name}." if issue else f"{name} has no issue of ours, so nothing is ticked."
        Screen().say(said)
        if proposal:
            write_proposal(proposal, f"{said}\n", [])
        return None
    report = load_report(source, config, prefer_whole=True)  # as the issue does
    ticked = carry_out_ticks(ticks, report, config, terms, dry_run=dry_run)
    messages, errors = {answer.id: answer.message for answer in report.answers}, Screen(errors=True)
    for tick, why in ticked.left_out.items():
        errors.say(f"Left out {tick}: {why}. {messages.get(tick, '')}", "yellow")
    if proposal:
        text = proposal_text(ticked, name, tickers_of(ticks, proposal, *this_edit()))
        write_proposal(proposal, text, changed_files(ticked))
    return ticked
