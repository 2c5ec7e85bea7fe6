import contextlib
import hashlib
import io
import json
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest
from person import command, day
from support import CLAIM, LONG_AGO, URL, edition, event, page, redirect, source, status, warcs
from warcio.archiveiterator import ArchiveIterator

from provenance import InputError
from provenance.export.wacz import keys_of

OTHER = "http://lab.test/other"


def package(*events):
    command("export", *events, "--format", "wacz", "--output", "out.wacz")
    return zipfile.ZipFile(io.BytesIO(Path("out.wacz").read_bytes()))


def replayed(wacz, url):
    """By time, the bodies to which the index leads from an address."""
    lines, bodies = wacz.read("indexes/index.cdx").splitlines(), {}
    assert lines == sorted(lines)
    for key, stamp, rest in (line.decode().split(" ", 2) for line in lines):
        if key in keys_of(url):
            entry = json.loads(rest)
            piece = wacz.read(f"archive/{entry['filename']}")[int(entry["offset"]) :][: int(entry["length"])]
            record = next(ArchiveIterator(io.BytesIO(piece), check_digests="raise"))
            target = record.http_headers["location"]
            bodies[stamp] = replayed(wacz, target).popitem()[1] if target else record.content_stream().read().decode()
    return bodies


def test_it_holds_each_baseline_and_the_latest_copy_and_no_other(project):
    for number, accessed in enumerate([0, 1, 1, 3, 3, 3]):
        project.cite(URL, edition(number), accessed_at=day(accessed))
        project.check(number, thorough=False)
    assert list(replayed(package(), URL).values()) == [edition(number)[2] for number in (0, 1, 3, 5)]


def test_the_manifest_lists_every_file_and_none_is_compressed_again(project):
    project.cite(URL, page())
    project.check(thorough=False)
    wacz = package()
    listed = [*json.loads(wacz.read("datapackage.json"))["resources"], json.loads(wacz.read("datapackage-digest.json"))]
    assert [each["path"] for each in listed] == wacz.namelist()[:-1]
    for each in listed:
        assert each["hash"] == f"sha256:{hashlib.sha256(wacz.read(each['path'])).hexdigest()}"
    assert {entry.compress_type for entry in wacz.infolist()} == {zipfile.ZIP_STORED}
    assert json.loads(wacz.read("pages/pages.jsonl").splitlines()[1])["url"] == URL


def test_a_capture_replays_at_its_own_time_beside_our_copy(project, site):
    stamp = f"{LONG_AGO.replace('-', '')}060000"
    site.web.captures[URL] = {stamp: edition(1)}
    project.cite(URL, edition(2))
    project.check()
    found = replayed(package(), URL)
    assert (found.pop(stamp), *found.values()) == (edition(1)[2], edition(2)[2])


def test_an_event_has_its_own_copy_of_a_shared_body_at_the_cited_address(project, site):
    project.cite(URL, page())
    project.check(thorough=False)
    site.serve(OTHER, redirect(URL, 302))
    project.add(event(source(OTHER), name="b"))
    project.check(1, thorough=False)
    wacz = package("evt-2024-b")
    assert (list(replayed(wacz, OTHER).values()), replayed(wacz, URL)) == ([page()[2]], {})


def test_each_paper_replays_and_a_response_about_many_is_held_once(project, site):
    urls = [f"http://arxiv.org/abs/2403.0000{number}" for number in range(3)]
    for url in urls:
        site.web.papers[url[-10:]] = [{"title": f"On {url[-10:]}", "day": "2024-03-04"}]
    site.serve("arxiv.org", status(503))  # so the API is all that we have
    project.add(event(*(source(url, id=url[-1]) for url in urls)))
    project.check(thorough=False)
    wacz = package()
    assert all(f"On {url[-10:]}" in replayed(wacz, url).popitem()[1] for url in urls)
    bodies = [each.content_stream().read() for each in ArchiveIterator(wacz.open("archive/data.warc.gz"))]
    feeds = [body for body in bodies if body.startswith(b"<feed")]
    assert len(feeds) == len(set(feeds)) > 0


def test_a_papers_record_serves_once_its_abstract_page_is_forgotten(project, site):
    url = "http://arxiv.org/abs/2403.00001"
    site.web.papers["2403.00001"] = [{"title": "On rings", "day": "2024-03-04"}]
    project.add(event(source(url)))
    project.check()
    with contextlib.closing(sqlite3.connect("state/history.sqlite")) as database, database:
        assert database.execute("delete from snapshots where url like '%/abs/%'").rowcount == 1
    assert "On rings" in replayed(package(), url).popitem()[1]
    assert "On rings" in command("show", url, "--text").stdout


def test_a_lost_snapshot_is_named_and_an_empty_package_is_refused(project):
    project.cite(URL, edition(1))
    project.check(thorough=False)
    warcs()[0].unlink()
    project.cite(URL, edition(2))
    project.check(1, thorough=False)
    assert f"left out: {URL}" in command("export", "--format", "wacz", "--output", "out.wacz").stderr
    before = Path("out.wacz").read_bytes()
    shutil.rmtree("state/snapshots")
    with pytest.raises(InputError, match="no snapshots"):
        package()
    assert Path("out.wacz").read_bytes() == before


@pytest.mark.parametrize(
    ("url", "keys"),
    [
        ("https://lab.test/", {"test,lab)/"}),
        ("http://me:word@lab.test:81/A", {"test,lab:81)/a"}),
        ("https://www.lab.test/a/?z=1&b=%41", {"test,lab,www)/a/?z=1&b=%41", "test,lab)/a?b=a&z=1"}),
    ],
)
def test_an_address_has_the_key_of_the_specification_and_that_of_pywb(url, keys):
    assert keys_of(url) == keys


def test_a_copy_with_the_same_text_serves_for_a_lost_baseline(project):
    same_text = page(CLAIM, head="<!-- served again -->")
    for number, answer in enumerate([page(CLAIM), same_text, edition(2)]):
        project.site.serve(URL, answer)
        project.add(event(source(accessed_at=day(0)), claim=CLAIM))
        project.check(number, thorough=False)
        if number == 0:
            warcs()[0].unlink()
    assert list(replayed(package(), URL).values()) == [same_text[2], edition(2)[2]]
    Path("state/snapshots/excerpts.json").unlink(missing_ok=True)
    command("export", "--output", "out.json")
    assert json.loads(Path("out.json").read_text())["receipts"][0]["passages"] == [CLAIM]
