"""Who ticked which box. The issue does not say, but the event that starts a workflow tells of one edit."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from provenance.deliver.issue_body import ticks_in
from provenance.model.ticks import LOGIN, Ticker


def tickers(ticks: Sequence[str], known: Mapping[str, Ticker]) -> dict[str, Ticker]:
    """By id. GitHub drops a waiting run for a newer one, so a tick may be neither `known` nor of this run's edit."""
    editor, ticked_now = _this_edit()
    if editor is None:
        return dict(known)
    presumed = dict.fromkeys(ticks, Ticker(editor, is_certain=False))
    return {**presumed, **known, **dict.fromkeys(ticked_now, Ticker(editor, is_certain=True))}


def _this_edit() -> tuple[str | None, set[str]]:
    """Who started the workflow, and the boxes that their edit ticked."""
    editor, ticked = os.environ.get("GITHUB_ACTOR", ""), set()
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        editor = str(event["sender"]["login"])
        ticked = set(ticks_in(event["issue"]["body"])) - set(ticks_in(event["changes"]["body"]["from"]))
    except (OSError, ValueError, LookupError, TypeError):
        pass  # not in a workflow, or its event is no edit of a body
    return (editor if re.fullmatch(LOGIN, editor) else None), ticked
