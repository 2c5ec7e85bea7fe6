"""Servers that browsers read, however old or sloppy."""

import ssl
import threading

import pytest
import trustme
from support import URL, Site, fetch, page

from provenance.net.client import RequestOptions

CHUNKS = b"4\r\nfine\r\n0\r\n\r\n"


def raw(*lines, body=b"fine", first=b"HTTP/1.1 200 OK", close=False):
    def answer(handler):
        handler.server.peers = {*getattr(handler.server, "peers", ()), handler.client_address}
        handler.wfile.write(b"\r\n".join([first, *lines, b"", body]))
        if not close:
            handler.handle_one_request()

    return answer


@pytest.mark.parametrize(
    "answer",
    [
        raw(b"X-Powered By: a script", b"Content-Length: 4"),
        raw(b"no colon", b": no name", b"A/b: c", b"X: a\0b\vc", b"Content-Length : 4"),
        raw(b" X: indented", b"Content-Length: 4", first=b"\r\nhttp/1.1  200OK"),
        raw(b"Transfer-Encoding: chunked", b"Transfer-Encoding: Chunked", body=CHUNKS),
        raw(b"Transfer-Encoding: chunked, chunked", b"Content-Length: 2", body=CHUNKS),
        raw(b"Transfer-Encoding: identity", b"Content-Length: 4"),
        raw(b"A b: c", b"Content-Length: 4", first=b"HTTP/1.1 103 Hints\r\nA b: c\r\n\r\nHTTP/1.1 200 OK"),
    ],
)
def test_sloppy_headers_cost_one_request_and_are_read(site, answer):
    site.serve(URL, answer)
    assert [response.body for response in fetch(site, URL, URL, URL, retries=0)] == [b"fine"] * 3
    assert (len(site.log), len(site.peers)) == (4, 2)


@pytest.mark.parametrize(
    ("lines", "body"),
    [
        ([b"Content-Length: 4", b"Content-Length: 2"], b"fine"),
        ([b"Content-Length: 4", b"Content-Length : 2"], b"fine"),
        ([b"Content-Length: four"], b"fine"),
        ([b"Content Length: 40"], b"fine"),
        ([b"X: a\rContent-Length: 40"], b"fine"),
        ([b"Content-Length: 40"], b"fine"),
        ([b"Transfer-Encoding: gzip, chunked"], CHUNKS),
        ([b"Transfer-Encoding: chunked"], CHUNKS[:9]),
        ([b"X: " + b"a" * 2**19], b"fine"),
    ],
)
def test_a_body_whose_end_is_in_doubt_is_not_believed(site, lines, body):
    site.serve(URL, raw(b"A b: c", *lines, body=body, close=True))
    assert fetch(site, retries=0)[0].failure == "broken_reply"


def test_bytes_beyond_a_response_are_not_taken_for_the_next(site):
    site.serve(URL, raw(b"Content-Length: 4", body=b"fineHTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"))
    assert [response.status for response in fetch(site, URL, URL, retries=0)] == [200, 200]
    assert len(site.peers) == 2


def test_a_connection_whose_body_was_not_read_to_the_end_is_not_used_again(site):
    site.serve(URL, raw(b"Content-Length: 9999"))
    responses = fetch(site, URL, URL, options=RequestOptions(most_bytes=2, retry=False))
    assert ([response.capped for response in responses], len(site.peers)) == ([True, True], 2)


def test_a_switch_of_protocols_is_no_answer(site):
    site.serve(URL, raw(first=b"HTTP/1.1 101 Switching Protocols"))
    assert fetch(site, retries=0)[0].failure == "broken_reply"


def test_a_form_is_not_sent_twice(site):
    site.serve(URL, raw(b"A b: c", close=True))
    fetch(site, options=RequestOptions(form={"a": "b"}, retry=False))
    assert len(site.log) == 1


def test_a_chunked_redirect_keeps_the_connection_and_an_endless_one_is_followed(site):
    moved = {"first": b"HTTP/1.1 301 Moved"}
    site.serve("lab.test/new", raw(b"Content-Length: 4"))
    site.serve(URL, raw(b"Location: /new", b"Transfer-Encoding: chunked", body=CHUNKS, **moved))
    assert (fetch(site, URL, URL)[1].body, len(site.peers)) == (b"fine", 1)
    site.serve(URL, raw(b"Location: /new", b"Transfer-Encoding: chunked", body=CHUNKS[:9], **moved))
    assert fetch(site)[0].body == b"fine"


@pytest.mark.parametrize(
    ("cipher", "is_read"),
    [("AES128-GCM-SHA256", True), ("ECDHE-RSA-AES128-SHA", True), ("AES256-SHA", True), ("aNULL:eNULL", False)],
)
def test_older_ciphers_excuse_no_certificate(tmp_path, monkeypatch, cipher, is_read):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("lab.test", key_type=trustme.KeyType.RSA).configure_cert(context)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(f"{cipher}:@SECLEVEL=0")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with Site() as site:
        site.socket = context.wrap_socket(site.socket, server_side=True)
        site.pages.update({"lab.test": page(), "other.test": page()})
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        good, wrong_name = fetch(site, "https://lab.test/", "https://other.test/", retries=0)
        site.stop()
    assert (good.ok, wrong_name.ok) == (is_read, False)
