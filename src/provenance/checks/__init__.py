"""Pure: what else there is to say about a citation, given its verdict. A new check is a file and a line here."""

from provenance.checks import (
    access_date,
    content,
    history,
    living,
    metadata,
    moved,
    notices,
    paper_lists,
    pin,
    preserve,
    quotes,
    statement,
    versions,
)
from provenance.checks.interface import Check
from provenance.checks.repair import archived_copy, search

# In order: each sees what those before it found.
CHECKS: tuple[Check, ...] = (
    metadata.compare_title,
    metadata.compare_date,
    metadata.compare_year,
    metadata.compare_names,
    paper_lists.find_title,
    quotes.watch_quotes,
    statement.follow_passage,
    versions.compare_versions,
    notices.report_notices,
    content.compare_text,
    content.own_up_to_unread_text,
    living.offer_living,
    moved.offer_new_address,
    moved.find_anchor,
    pin.offer_version,
    pin.offer_capture,
    statement.offer_quote,
    history.note_recovery,
    history.note_loss_behind_a_wall,
    history.note_long_silence,
    history.go_first_next_time,
    search.offer_found_address,
    archived_copy.offer_copy,
    access_date.remember_first_date,
    access_date.offer_date,
    preserve.save_to_archive,
)
