from pathlib import Path

from support import CLAIM, event, page, source

from provenance.report.outline import ReportOptions, outline_of

DISCLAIMER = "The views on this page are those of its authors alone."


def test_one_sentence_on_many_pages_of_a_site_is_one_entry(project, site):
    urls = [f"http://lab.test/{n}" for n in range(5)]
    project.add(event(*(source(url, id=url) for url in urls)))
    site.serve("lab.test", lambda handler: page(topic=handler.path))
    project.check(-7)
    site.serve("lab.test", lambda handler: page(DISCLAIMER, topic=handler.path))
    site.serve(urls[4], page(DISCLAIMER, CLAIM, topic="/4"))
    outline = outline_of(project.check(), ReportOptions())
    shared, apart = outline.open_entries
    assert (shared.urls, apart.urls) == (urls[:4], urls[4:])
    assert len(shared.suggestions) == 4
    assert [phrase.text.split()[0] for phrase in outline.phrases if phrase.tag == "new"] == ["2"]


def test_one_key_in_two_bibliographies_keeps_both_titles(project):
    for name in ("Sorting", "Searching"):
        Path(f"{name}.bib").write_text(f"@online{{k, title = {{{name}}}, url = {{http://lab.test/{name}}}}}")
    outline = outline_of(project.check(paths=["Sorting.bib", "Searching.bib"]), ReportOptions())
    titles = {result.file: outline.cited_by(result) for result in outline.report.citations}
    assert titles == {"Sorting.bib": "Sorting", "Searching.bib": "Searching"}
