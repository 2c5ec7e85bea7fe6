import shutil
from pathlib import Path

import pytest
from machines import STEADY, prune, restore, save, snapshots
from person import command, day
from support import URL, edition, git, status, warcs

from provenance.evidence import snapshot_store
from provenance.evidence.snapshot_store import BRANCH, VARIABLE, StoreError
from provenance.files.remote_branch import RemoteBranch, without_address

TOKEN = "t0ken-made-up"


@pytest.mark.parametrize("filters", ["true", "false"])
def test_a_new_clone_gets_every_file_whether_or_not_the_server_has_filters(machines, filters):
    git("config", "uploadpack.allowFilter", filters, cwd=machines.store)
    machines.week(-14)
    machines.week(-7)
    kept = snapshots()
    with machines.on("laptop"):
        restore()
        assert snapshots() == kept
        assert "edition -14" in command("show", URL, "--at", day(-14)).stdout
    assert git("rev-list", "--count", BRANCH, cwd=machines.store) == "2"


def test_a_runner_with_a_cache_moves_only_what_is_new(machines):
    machines.week(-21)
    shutil.copytree("state/snapshots", cache := machines.top / "cache")
    old = set(machines.stored())
    machines.week(-14)
    with machines.on("runner"):
        shutil.copytree(cache, "state/snapshots")
        with machines.traffic() as sent:
            machines.week(-7)
        assert sent == sorted(set(machines.stored()) - old)
        assert len(sent) == 2
        with machines.traffic() as sent:
            restore()
            save()
        assert sent == []


@pytest.fixture
def pruned(machines):
    """One file was rewritten by prune and one dropped, after the store and the laptop had them."""
    machines.week(-28)
    machines.project.site.serve(STEADY, edition("of the steady page"))
    for number in (-21, -14, -7):
        machines.week(number)
    with machines.on("laptop"):
        restore()
    prune(0)
    assert len(snapshots()) == 3
    return machines


def test_what_prune_rewrote_or_dropped_is_not_sent_again(pruned):
    with pruned.traffic() as sent:
        save()
        restore()
    (listed,) = sent
    assert pruned.stored()[listed] < 100
    kept = snapshots()
    with pruned.on("laptop"), pruned.traffic() as sent:
        restore()
        assert snapshots() == kept
    assert sent == [listed]
    with pruned.on("new"):
        restore()
        assert snapshots() == kept
        assert command("verify").exit_code == 0


def test_an_original_serves_when_its_pruned_form_never_reached_the_store(pruned):
    with pruned.store_away(), pytest.raises(StoreError):
        save()
    with pruned.on("new"):
        restore()
        assert "of the steady page" in command("show", STEADY, "--text").stdout


def test_a_pruned_file_is_sent_whole_if_the_store_never_had_its_original(pruned):
    git("update-ref", "-d", f"refs/heads/{BRANCH}", cwd=pruned.store)
    save()
    assert sorted(pruned.stored().values()) == sorted(map(len, snapshots().values()))


def test_large_files_are_cut_up_and_large_pushes_divided(machines, monkeypatch):
    for name, value in {"PIECE_BYTES": 500, "PUSH_BYTES": 1, "FILES_PER_FETCH": 1}.items():
        monkeypatch.setattr(snapshot_store, name, value)
    machines.check(-7)
    machines.week(0)
    kept = snapshots()
    assert max(machines.stored().values()) == 500
    assert git("rev-list", "--count", BRANCH, cwd=machines.store) == "2"
    with machines.on("laptop"):
        restore()
        assert snapshots() == kept


@pytest.mark.parametrize("is_first", [True, False])
def test_a_push_that_loses_a_race_is_tried_again(machines, monkeypatch, is_first):
    if not is_first:
        machines.week(-7)
    machines.check(0)
    add = RemoteBranch.add

    def overtaken(branch, blobs, message):
        monkeypatch.setattr(RemoteBranch, "add", add)
        with snapshot_store.open_branch(str(machines.store), BRANCH) as rival:
            rival.add({"README": rival.stage(b"Private.")}, "Explain")
        add(branch, blobs, message)

    monkeypatch.setattr(RemoteBranch, "add", overtaken)
    save()
    assert {Path(path).name for path in machines.stored()} == {"README", *snapshots()}
    assert "Restored 0 files" in restore().stdout


def test_a_damaged_file_is_not_sent_and_one_that_was_cut_off_is_brought_again(machines):
    machines.week(-7)
    kept = snapshots()
    machines.check(0)
    old, new = warcs()
    old.write_bytes(old.read_bytes()[:-9])
    new.write_bytes(new.read_bytes()[::-1])
    assert f"{new.name} is damaged" in save().stderr
    assert len(machines.stored()) == 1
    restore()
    assert old.read_bytes() == kept[old.name]


def test_a_week_without_the_store_loses_nothing(machines):
    machines.week(-14)
    with machines.on("runner"):
        with machines.store_away():
            warned = restore()
            assert (warned.exit_code, "Snapshots were not restored" in warned.stderr) == (0, True)
            machines.project.site.serve(STEADY, status(403))
            machines.check(-7)
            prune(-7)  # which forgets where the absent snapshots are
            with pytest.raises(StoreError, match="next `history save`"):
                save()
        with machines.on("early"):
            restore()
            assert len(machines.check(-6).trend) == 3
        save()
    with machines.on("laptop"):
        restore()
        assert "geometry" in command("show", STEADY, "--text").stdout
        assert "edition -7" in command("show", URL, "--text").stdout


def test_the_address_is_neither_printed_nor_stored(machines, monkeypatch):
    store = machines.store.rename(machines.top / f"{TOKEN}.git")
    monkeypatch.setenv(VARIABLE, store.as_uri())
    machines.week(0)
    said = restore().output
    shutil.rmtree(store)
    with pytest.raises(StoreError) as raised:
        save()
    assert TOKEN not in said + restore().output + str(raised.value)
    assert not [path for path in Path().rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("address", "said"),
    [
        (f"https://{TOKEN}@git.test/a.git", f"could not read Password for 'https://{TOKEN}@git.test'"),
        (f"https://me:{TOKEN.replace('-', '%2D')}@git.test/a.git", f"remote: {TOKEN} has expired"),
        (f"https://git.test/a.git?key={TOKEN}", f"unable to access 'https://git.test/a.git/info/refs?key={TOKEN}&a'"),
    ],
)
def test_no_part_of_an_address_is_repeated_from_gits_errors(address, said):
    assert TOKEN not in without_address(said, address)


def test_the_variable_overrides_the_key_unless_it_is_empty(machines, monkeypatch):
    machines.project.configure('snapshot_store = "origin"')
    machines.week(0)
    assert BRANCH not in git("branch", cwd=machines.origin)
    monkeypatch.setenv(VARIABLE, "")
    save()
    assert BRANCH in git("branch", cwd=machines.origin)


@pytest.mark.parametrize("by_name", [True, False])
def test_only_a_remote_is_reached_with_the_clones_credentials(machines, site, monkeypatch, by_name):
    address = f"http://127.0.0.1:{site.server_port}/store.git"
    site.serve(f"127.0.0.1:{site.server_port}", status(404))
    git("remote", "add", "private", address)
    git("config", "http.extraheader", "X-Checkout: yes")
    monkeypatch.setenv(VARIABLE, "private" if by_name else address)
    restore()
    assert ("X-Checkout" in site.log[0].headers) == by_name


def test_the_gate_never_uses_the_store(machines):
    machines.week(-7)
    machines.project.cite(STEADY + "/new", edition(1))
    with machines.store_away():
        gate = command("check", "--changed-since", "main")
    assert (gate.exit_code, "store" in gate.output) == (0, False)


@pytest.mark.parametrize(("actions", "store", "says"), [("true", "", True), ("true", "x", False), ("", "", False)])
def test_a_digest_says_when_the_only_copies_are_in_a_cache(machines, monkeypatch, actions, store, says):
    machines.check(0)
    monkeypatch.setenv("GITHUB_ACTIONS", actions)
    monkeypatch.setenv(VARIABLE, store)
    assert ("in a cache" in command("report", "--format", "markdown").stdout) == says


def test_init_explains_where_snapshots_may_be_kept(project):
    project.cite()
    said = command("init").stdout
    assert 'snapshot_store = "origin"' in said
    assert VARIABLE in said
