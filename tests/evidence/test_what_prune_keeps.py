from pathlib import Path

import pytest
from person import command, day
from support import URL, edition, page, warc_records

from provenance import InputError


def read_on(project, *days):
    """Edition n is read on the nth of the days. The first is the baseline."""
    for number, each in enumerate(days):
        project.cite(URL, edition(number), accessed_at=day(days[0]))
        project.check(each, thorough=False)


def editions():
    bodies = b"".join(body for _, _, body in warc_records())
    return [number for number in range(9) if b"edition %d" % number in bodies]


def test_a_reading_younger_than_keep_days_stays(project):
    read_on(project, -40, -31, -29, -1)
    command("prune", "--keep-days", "30")
    assert editions() == [0, 2, 3]


@pytest.mark.parametrize(("last_checked", "kept"), [(-29, [0, 1, 2]), (-31, [0])])
def test_an_uncited_address_is_left_alone_while_some_check_still_asks_for_it(project, last_checked, kept):
    read_on(project, -60, -50, last_checked)
    project.cite("http://lab.test/other", page())
    command("prune", "--keep-days", "30")
    assert editions() == kept


def test_nothing_is_pruned_while_a_record_cannot_be_read(project):
    read_on(project, -60, -50, -40)
    Path("events/bad.yaml").write_text("[")
    with pytest.raises(InputError, match="nothing was pruned"):
        command("prune", "--keep-days", "30")
    assert editions() == [0, 1, 2]
