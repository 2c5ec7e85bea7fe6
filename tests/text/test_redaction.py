from pathlib import Path

import pytest
from support import TODAY, URL, changes, event, page, redirect, source

from provenance.text.redaction import redacted


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://a.test/f?X-Amz-Signature=abc&page=2", "https://a.test/f?X-Amz-Signature=REDACTED&page=2"),
        ("https://ann:pw@a.test/f;jsessionid=1", "https://REDACTED@a.test/f;jsessionid=REDACTED"),
        ("https://a.test/@ann?code=US&design=2&author=ann", "https://a.test/@ann?code=US&design=2&author=ann"),
    ],
)
def test_what_is_a_secret(url, shown):
    assert redacted(url) == shown


def test_a_redirects_signature_is_neither_stored_nor_reported_nor_offered(project, site):
    site.serve("store.test/file", page())
    project.cite(URL, redirect("http://store.test/file?sig=5ec2e7"))
    assert not changes(project.check(), "url")
    for path in ("state/history.sqlite", f"reports/drift-{TODAY}.json"):
        assert b"5ec2e7" not in Path(path).read_bytes()


def test_an_address_with_a_secret_goes_to_no_third_party(project, site):
    project.add(event(source("http://ann:pw@lab.test/lost"), source("http://lab.test/lost?token=1")))
    project.check()
    assert {request.host for request in site.log} == {"lab.test"}
