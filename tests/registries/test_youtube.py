import pytest
from support import as_json, html, status

from provenance.registries.youtube import Youtube

VIDEO = "http://www.youtube.com/watch?v=pO5L6vXtxsI"
SHELL = html('<title>YouTube</title><div id="app"></div><script src="app.js"></script>')


@pytest.mark.parametrize(
    ("url", "is_video"),
    [
        (f"{VIDEO}&t=4", True),
        ("https://youtu.be/pO5L6vXtxsI?t=4", True),
        ("https://m.youtube.com/shorts/pO5L6vXtxsI", True),
        ("https://www.youtube.com/@pO5L6vXtxs", False),
        ("https://other.test/watch?v=pO5L6vXtxsI", False),
    ],
)
def test_addresses(url, is_video):
    ref = Youtube.identify(url, None)
    assert (ref and ref.id) == ("pO5L6vXtxsI" if is_video else None)


@pytest.mark.parametrize(
    ("oembed", "verdict"),
    [(as_json({"title": "A talk"}), "alive"), (status(401), "unknown"), (status(404), "unknown"), (SHELL, "unknown")],
)
def test_only_a_record_vouches(project, site, oembed, verdict):
    site.serve("www.youtube.com/oembed", oembed)
    project.cite(VIDEO, SHELL, type="other")
    assert project.result().verdict == verdict
