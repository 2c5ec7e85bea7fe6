from person import decide
from support import URL, commit, event, source


def test_rewording_one_citation_does_not_excuse_a_new_one_of_the_same_dead_address(project):
    project.add(event(source()))
    commit()
    project.add(event(source(title="Reworded")))
    project.add(event(source(f"{URL}#part"), name="new"))
    assert project.check(changed_since="HEAD").exit_code == 1


def test_a_waiver_holds_in_the_gate(project):
    decide("waive")
    commit()
    project.cite()
    report = project.check(changed_since="HEAD")
    assert (report.citations[0].verdict, report.exit_code) == ("dead", 0)
