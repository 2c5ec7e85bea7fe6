from provenance.model.web import Response
from provenance.net.hosts import retry_after


def test_retry_after_in_both_forms():
    def wait(value):
        return retry_after(Response("", 429, {"retry-after": value, "date": "Mon, 05 Jan 2026 10:00:00 GMT"}))

    assert [wait("7"), wait("Mon, 05 Jan 2026 10:00:09 GMT"), wait("soon")] == [7, 9, None]
