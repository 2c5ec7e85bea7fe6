import hashlib
import shutil
from pathlib import Path

import pytest
from machines import STEADY, prune, restore, save, snapshots
from person import command
from support import URL, codes, edition, git, status

from provenance.errors import InputError
from provenance.evidence import history_branch
from provenance.evidence.snapshot_store import VARIABLE, StoreError
from provenance.files.git import GitError
from provenance.store.lineage import read_lineage

DATABASE, RECEIPTS = Path("state/history.sqlite"), Path("state/receipts.json")


def runs():
    return len(read_lineage(DATABASE).runs)


def asides():
    return [path.read_bytes() for path in Path("state").glob("history.sqlite-aside-*") if path.suffix != ".json"]


def on_branch(machines):
    return git("ls-tree", "provenance-history", cwd=machines.origin)


def confirm_saved(number):
    Path("saved.html").write_text(edition(number)[2])
    return command("confirm", URL, "--reason", "Walled", "--saved", "saved.html")


@pytest.fixture
def laptop(machines):
    """It has restored the first week."""
    machines.week(-14)
    with machines.on("laptop"):
        restore()
        yield machines


def move_on(machines, day=-7):
    with machines.on("chronicle"):
        return machines.week(day)


def test_the_report_and_the_receipts_come_with_the_history(laptop):
    report = Path("reports", f"{move_on(laptop).name}.json")
    restore()
    for path in (report, RECEIPTS):
        assert path.read_bytes() == (laptop.project.root / path).read_bytes()
    assert on_branch(laptop).count("drift-") == 1


def test_files_that_were_deleted_here_stay_on_the_branch(laptop):
    before = on_branch(laptop)
    RECEIPTS.unlink()
    shutil.rmtree("reports")
    shutil.rmtree("events")
    save()
    assert on_branch(laptop) == before


def test_damaged_receipts_do_not_replace_those_on_the_branch(laptop):
    before = on_branch(laptop)
    RECEIPTS.write_text("{")
    assert "receipts.json is damaged" in save().stderr
    assert on_branch(laptop) == before


def test_reading_and_answering_are_not_writing(laptop):
    for arguments in (["show", URL], ["report"], ["verify"], ["apply"], ["confirm", URL, "--reason", "Fine"]):
        command(*arguments)
    move_on(laptop)
    restore()
    assert (runs(), asides()) == (2, [])


def test_a_history_that_was_written_to_is_left_alone_until_the_branch_moves_and_then_needs_force(laptop):
    laptop.check(-10)
    mine = DATABASE.read_bytes()
    assert restore().exit_code == 0
    move_on(laptop)
    with pytest.raises(InputError, match="--force"):
        restore()
    assert DATABASE.read_bytes() == mine
    assert len(list(Path("state/snapshots").glob("*.gz"))) == 3  # the snapshots came all the same
    with pytest.raises(InputError, match="not restored from"):
        save()
    restore("--force")
    assert asides() == [mine]
    assert "edition -7" in command("show", URL, "--text").stdout


def test_a_history_whose_push_failed_counts_as_written_to(laptop):
    laptop.check(-10)
    git("remote", "set-url", "--push", "origin", "../nowhere.git")
    with pytest.raises(GitError):
        save()
    move_on(laptop)
    with pytest.raises(InputError, match="--force"):
        restore()


def test_a_history_that_was_saved_is_updated(laptop):
    laptop.week(-10)
    move_on(laptop)
    restore()
    assert (runs(), asides()) == (3, [])


def test_the_last_copy_of_a_history_that_was_given_up_is_set_aside(laptop):
    mine = DATABASE.read_bytes()
    git("branch", "-D", "provenance-history", cwd=laptop.origin)
    with laptop.on("runner"):
        laptop.week(-7)
    restore()
    assert asides() == [mine]


def test_force_replaces_a_damaged_history(laptop):
    DATABASE.write_bytes(b"Not a database")
    with pytest.raises(InputError, match="--force"):
        restore()
    restore("--force")
    assert (runs(), asides()) == (1, [b"Not a database"])


def test_a_save_cannot_be_forced(project):
    with pytest.raises(InputError, match="goes with"):
        command("history", "save", "--force")


def test_a_history_too_large_for_github_is_a_clear_error(laptop, monkeypatch):
    before = on_branch(laptop)
    laptop.check(-7)
    monkeypatch.setattr(history_branch, "MAX_FILE_BYTES", DATABASE.stat().st_size - 1)
    with pytest.raises(InputError, match="over 100 MB"):
        save()
    assert (on_branch(laptop), len(laptop.stored())) == (before, 2)


def test_a_saved_page_is_the_baseline_on_every_machine(laptop):
    assert "in the snapshot store" in confirm_saved(7).stdout
    decisions = Path("config/decisions.toml").read_text()
    assert hashlib.sha256(edition(7)[2].encode()).hexdigest() in decisions
    with laptop.on("runner"):
        restore()  # before it has the decision, so that the check must take the page in
        Path("config/decisions.toml").write_text(decisions)
        assert laptop.check(7).citations[0].content == "unchanged"
        prune(7)
        assert "content_changed" in codes(laptop.check(14).citations[0])
        save()
    restore()
    assert (runs(), len(read_lineage(DATABASE).saved), asides()) == (3, 1, [])


def test_a_saved_page_outlives_a_restore_with_no_store(laptop, monkeypatch):
    monkeypatch.delenv(VARIABLE)
    assert "stays on this machine" in confirm_saved(7).stdout
    shutil.copy("config/decisions.toml", laptop.project.root / "config")
    laptop.project.site.serve(STEADY, status(403))
    assert any("not on this machine" in note for note in move_on(laptop).notes)
    restore()
    assert runs() == 2
    assert "edition 7" in command("show", URL, "--text").stdout


def test_a_saved_page_that_cannot_be_pushed_is_kept(laptop):
    with laptop.store_away(), pytest.raises(StoreError, match="only on this machine"):
        confirm_saved(7)
    assert "edition 7" in command("show", URL, "--text").stdout
    confirm_saved(7)
    assert len(laptop.stored()) == 2


def test_the_snapshots_come_although_the_history_is_damaged(laptop):
    move_on(laptop)
    DATABASE.write_bytes(b"Not a database")
    with pytest.raises(InputError, match="--force"):
        restore()
    assert len(snapshots()) == len(laptop.stored()) == 2
    assert DATABASE.read_bytes() == b"Not a database"


def test_a_restore_with_no_store_says_why_the_snapshots_did_not_come(laptop, monkeypatch):
    monkeypatch.delenv(VARIABLE)
    assert VARIABLE not in restore().stdout
    with laptop.on("without"):
        assert f"neither `snapshot_store` nor {VARIABLE} is set" in restore().stdout


def test_verify_finds_damaged_receipts_and_its_advice_mends_them(laptop):
    good = RECEIPTS.read_bytes()
    RECEIPTS.write_bytes(good[:-9])
    found = command("verify")
    assert found.exit_code == 1
    assert "receipts.json is damaged; move it away, and `provenance history restore`" in found.stdout
    RECEIPTS.unlink()
    restore()
    assert (RECEIPTS.read_bytes(), command("verify").exit_code) == (good, 0)


def test_verify_names_the_command_that_brings_lost_snapshots_back(laptop):
    shutil.rmtree("state/snapshots")
    assert "provenance history restore" in command("verify").stdout
    restore()
    assert command("verify").exit_code == 0
