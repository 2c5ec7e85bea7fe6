import pytest
from support import URL, edition, event, page, source
from tracker import LOST, WORKFLOW, busy_week, send, serve_tracker


@pytest.fixture
def tracker(site, monkeypatch):
    return serve_tracker(site, monkeypatch)


def test_one_issue_through_its_life(project, site, tracker):
    site.serve(URL, page())

    def week(*urls, code=0):
        project.add(event(*map(source, urls)))
        project.check()
        assert project.run("report", "--send", "--issue", "lab/chronicle").returncode == code
        return [issue["state"] for issue in tracker.issues[5:]], len(tracker.comments)

    assert week(URL) == ([], 0)
    assert week(LOST) == week(LOST) == (["open"], 0)
    tracker.refuse_edits = True
    week(LOST, f"{LOST}2", code=4)
    tracker.refuse_edits = False
    assert week(LOST, f"{LOST}2") == (["open"], 1)
    assert tracker.comments[0]["body"].startswith("1 new item")
    assert week(URL) == week(URL) == (["closed"], 2)
    assert week(*(f"{LOST}/{'x' * 300}{n}" for n in range(150))) == (["open"], 3)
    assert "more entries" in tracker.issues[5]["body"]


def test_a_renamed_repository_is_followed(project, tracker):
    project.cite(LOST)
    project.check()
    assert [send(project, "lab/old-name").returncode for _ in range(2)] == [0, 0]
    assert len(tracker.issues) == 6


def test_a_token_that_cannot_label_keeps_one_issue_and_never_a_strangers(project, tracker):
    tracker.may_label = False
    forged = {"body": "<!-- provenance 1: -->", "labels": ["provenance"]}
    tracker.issues[0].update(forged)
    project.cite(LOST)
    project.check()
    assert [send(project).returncode for _ in range(2)] == [0, 0]
    assert (len(tracker.issues), tracker.issues[0]["body"]) == (6, forged["body"])


def test_a_socks_proxy_is_named_or_else_not_used(project, tracker, monkeypatch):
    project.cite(LOST)
    project.check()
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1")
    done = send(project)
    assert (done.returncode, "set http_proxy" in done.stderr, "Traceback" in done.stderr) == (4, True, False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert send(project).returncode == 0


@pytest.mark.parametrize(("opener", "sender"), [(WORKFLOW, "editor"), ("our-app[bot]", "our-app[bot]")])
def test_the_issue_of_the_workflow_or_of_the_tokens_app_is_found_again(project, tracker, opener, sender):
    tracker.open("other-app[bot]", "<!-- provenance 1: -->", labels=["provenance"])
    project.cite(LOST)
    project.check()
    for tracker.login in (opener, sender):
        assert send(project).returncode == 0
    assert [issue["body"][-30:].count("provenance 2:") for issue in tracker.issues[5:]] == [0, 1]


def test_ticks_survive_a_rewriting_even_if_made_while_the_news_is_posted(project, tracker):
    ids = busy_week(project)
    tracker.tick(ids["waive"], "routine")
    tracker.ours["body"] = tracker.ours["body"].replace("\n", "\r\n")
    project.add(event(source(f"{LOST}2"), name="news"))
    project.check()
    tracker.on_comment = lambda: tracker.tick(ids["move"], mark="X")
    send(project)
    assert set(tracker.boxes("x")) == {ids["waive"], ids["move"], "routine"}


def test_the_routine_tick_does_not_outlive_its_dates(project, tracker):
    busy_week(project)
    tracker.tick("routine")
    project.run("apply")
    project.check(400)
    send(project)
    assert "routine" in tracker.boxes(" ")


def test_ticks_survive_when_their_entries_no_longer_fit(project, tracker):
    def week(*names):
        for name in names:
            project.add(event(*(source(f"{LOST}/{name * 300}{n}", id=f"s{n}") for n in range(60)), name=name))
        project.check()
        assert send(project).returncode == 0

    week("z")
    ticks = tracker.boxes()
    tracker.tick(*ticks)
    week("a")
    assert "Ticked earlier" in tracker.ours["body"]
    assert sorted(tracker.boxes("x")) == sorted(ticks)


def test_a_page_that_changes_again_is_announced_again(project, site, tracker):
    project.cite(URL, edition(1))
    project.check(-7)
    comments = []
    for number in (2, 2, 3, 3):
        site.serve(URL, edition(number))
        project.run("check")
        send(project)
        comments.append(len(tracker.comments))
    assert comments == [0, 0, 1, 1]


def test_answering_one_of_an_events_findings_is_no_news(project, site, tracker):
    site.serve(URL, page())
    project.add(event(level="E3", state="disputed") | {"editorial": {"last_reviewed": "2024-01-01"}})
    first, _ = project.check().events[0].findings
    send(project)
    assert project.run("dismiss", first.id, "--reason", "It is on paper").returncode == 0
    send(project)
    assert (tracker.ours["state"], tracker.comments) == ("open", [])
