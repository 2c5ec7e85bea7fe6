"""Pure: what else there is to say about a citation, given its verdict. A new check is a file and a line here."""

from provenance.checks import access_date, content, history, metadata, moved, notices, preserve, restless
from provenance.checks.interface import Check
from provenance.checks.repair import archived_copy, search

# In order: each sees what those before it found.
CHECKS: tuple[Check, ...] = (
    metadata.compare_title,
    metadata.compare_date,
    metadata.compare_year,
    metadata.compare_versions,
    notices.report_notices,
    content.compare_text,
    content.own_up_to_unread_text,
    restless.offer_living,
    moved.offer_new_address,
    history.note_recovery,
    history.note_long_silence,
    history.go_first_next_time,
    search.offer_found_address,
    archived_copy.offer_copy,
    access_date.offer_date,
    preserve.save_to_archive,
)
