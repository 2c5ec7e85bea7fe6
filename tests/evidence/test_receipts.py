import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from person import command, day
from support import CLAIM, LONG_AGO, NOW, URL, event, page, redirect, source, status

from provenance.config.loader import load_config
from provenance.errors import StateError
from provenance.evidence import papers, stored_texts
from provenance.evidence.receipts import update_receipts
from provenance.store.database import open_state
from provenance.store.receipts import load_receipts

FIRST = page(CLAIM)
SECOND = page(CLAIM.replace("without any", "with much"))
PAPER = "http://arxiv.org/abs/2403.00001"


def receipts():
    config = load_config(None)
    with open_state(config) as state:
        update_receipts(config, state)
    return load_receipts(config.state_dir)


def hash_of(answer):
    return sha256(answer[2].encode()).hexdigest()


def cite(project, answer=FIRST, url=URL, claim=CLAIM, name="a", **fields):
    if answer:
        project.site.serve(url, answer)
    project.add(event(source(url, **fields), claim=claim, name=name))


def publish(site, *days, paper="2403.00001"):
    site.web.papers[paper] = [{"title": "Notes on proof search", "day": each} for each in days]


def test_a_receipt_is_of_the_first_date_and_text_though_a_change_was_accepted(project):
    cite(project, accessed_at=day(0))
    project.check(thorough=False)
    cite(project, SECOND, accessed_at=day(7))
    project.check(7, thorough=False)
    [receipt] = receipts()
    assert (str(receipt.cited_on), receipt.read_at, receipt.origin) == (day(0), NOW, "live")
    assert (receipt.sha256, receipt.passages[0], receipt.copy) == (hash_of(FIRST), CLAIM, None)
    assert (receipt.verdict, receipt.content) == ("alive", "not_compared_yet")


def test_an_event_that_cites_a_page_later_has_the_text_of_its_own_day(project):
    cite(project)
    project.check(thorough=False)
    cite(project, SECOND, name="b", accessed_at=day(7))
    assert len(receipts()) == 1  # no check has taken the second
    project.check(7, thorough=False)
    assert [each.sha256 for each in receipts()] == [hash_of(FIRST), hash_of(SECOND)]


@pytest.mark.parametrize("lose", [lambda: shutil.rmtree("state/snapshots"), Path("state/history.sqlite").unlink])
def test_a_receipt_outlives_its_snapshot_and_its_history(project, lose):
    cite(project)
    project.check(thorough=False)
    receipts()
    lose()
    cite(project, SECOND, claim=f"{CLAIM} Really.", accessed_at=day(7))
    project.check(7, thorough=False)
    [receipt] = receipts()
    assert (str(receipt.cited_on), receipt.sha256, receipt.passages[0]) == (LONG_AGO, hash_of(FIRST), CLAIM)


def test_passages_follow_a_move_without_their_snapshot(project, site):
    cite(project)
    project.check(thorough=False)
    receipts()
    site.serve(URL, redirect(f"{URL}-2"))
    site.serve(f"{URL}-2", FIRST)
    project.check(1, thorough=False)
    cite(project, SECOND, f"{URL}-2", accessed_at=day(1))
    shutil.rmtree("state/snapshots")
    project.check(2, thorough=False)
    moved = receipts()[-1]
    assert (moved.url, str(moved.cited_on), moved.passages[0]) == (f"{URL}-2", LONG_AGO, CLAIM)


def test_a_new_claim_gets_its_own_passages(project):
    other = "Zebras migrate across the river delta each spring."
    cite(project, page(CLAIM, other))
    project.check(thorough=False)
    receipts()
    cite(project, None, claim=other)
    assert receipts()[0].passages[0] == other


def test_a_known_receipt_costs_no_parsing_and_no_write(project, site, monkeypatch):
    publish(site, "2024-03-04", "2024-05-01")
    cite(project)
    cite(project, name="b", claim="Zebras migrate.")
    cite(project, None, PAPER, name="c")
    project.check(thorough=False)
    before, file = receipts(), Path("state/receipts.json").stat().st_ino
    monkeypatch.delattr(stored_texts, "excerpt")
    monkeypatch.delattr(papers, "versions_in")
    assert (receipts(), Path("state/receipts.json").stat().st_ino) == (before, file)


@pytest.mark.parametrize("broken", ["events/evt-2024-a.yaml", "config/decisions.toml"])
def test_receipts_stay_when_a_file_cannot_be_read(project, broken):
    cite(project)
    project.check(thorough=False)
    before = receipts()
    Path(broken).write_text("[")
    assert receipts() == before


def test_a_damaged_file_is_not_written_over(project):
    cite(project)
    project.check(thorough=False)
    Path("state/receipts.json").write_text('{"receipts": [{')
    with pytest.raises(StateError, match="is damaged"):
        receipts()
    assert Path("state/receipts.json").read_text() == '{"receipts": [{'


def test_quotes_are_todays(project):
    cite(project)
    project.check(thorough=False)
    assert receipts()[0].quotes == ()
    command("quote", URL, "without any help")
    assert receipts()[0].quotes == ("without any help",)


@pytest.mark.parametrize(
    ("suffix", "accessed", "number"), [("", "2024-04-30", 1), ("", "2024-05-01", 2), ("", None, 3), ("v1", day(0), 1)]
)
def test_a_papers_copy_is_the_version_that_was_cited(project, site, suffix, accessed, number):
    publish(site, "2024-03-04", "2024-05-01", "2024-08-01")
    cite(project, None, PAPER + suffix, accessed_at=accessed)
    project.check(thorough=False)
    cite(project, None, PAPER + suffix, accessed_at=accessed and day(0))
    assert receipts()[0].copy == f"https://arxiv.org/abs/2403.00001v{number}"


def test_a_response_with_many_papers_is_parsed_once(project, site, monkeypatch):
    for number in range(5):
        publish(site, "2024-03-04", paper=f"2403.0000{number}")
        cite(project, None, f"{PAPER[:-1]}{number}", name=str(number))
    project.check(thorough=False)
    feeds, parse = [], papers.versions_in
    monkeypatch.setattr(papers, "versions_in", lambda feed: feeds.append(feed) or parse(feed))
    assert all(each.copy for each in receipts())
    assert len(feeds) == len(set(feeds)) < 5


def archive(site, answer, on=LONG_AGO):
    stamp = f"{on.replace('-', '')}060000"
    site.web.captures[URL] = {stamp: answer}
    return f"web.archive.org/web/{stamp}/{URL}"


def test_a_capture_that_is_found_later_takes_the_place_of_our_own_reading(project, site):
    cite(project, SECOND)
    project.check(thorough=False)
    assert receipts()[0].sha256 == hash_of(SECOND)
    address = archive(site, FIRST)
    project.check(1)
    [receipt] = receipts()
    assert (receipt.origin, receipt.sha256, receipt.passages[0]) == ("archive", hash_of(FIRST), CLAIM)
    assert receipt.copy.endswith(address)


@pytest.mark.parametrize(("captured", "is_copy"), [(FIRST, True), (SECOND, False)])
def test_a_changed_page_has_a_copy_only_if_a_capture_says_what_was_cited(project, site, captured, is_copy):
    cite(project, accessed_at=day(0))
    project.check()
    archive(site, captured, day(1))
    site.serve(URL, SECOND)
    project.check(7)
    assert bool(receipts()[0].copy) == is_copy


def test_a_page_that_was_never_read_has_only_the_copy_that_repair_found(project, site):
    project.configure(registries="archive_baselines = false")
    address = archive(site, FIRST)
    cite(project, status(404))
    project.check()
    [receipt] = receipts()
    assert (receipt.verdict, receipt.sha256, receipt.read_at, receipt.passages) == ("dead", None, None, ())
    assert receipt.copy.endswith(address)
