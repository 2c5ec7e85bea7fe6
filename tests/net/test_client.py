import base64
import gzip
import select
import socket
import ssl
import threading
import zlib

import brotli
import pytest
import trustme
from support import URL, Site, fetch, html, redirect, stall, status

from provenance.net.client import RequestOptions

OK = html("<p>fine</p>")


@pytest.mark.parametrize("stray", [status(502), status(429), lambda handler: None])
def test_a_passing_failure_is_retried(site, stray):
    site.serve(URL, [stray, stray, OK])
    assert fetch(site)[0].ok


def test_retries_end_and_a_404_gets_none(site):
    site.pages.update({"a.test": status(500), "b.test": status(404)})
    assert [response.status for response in fetch(site, "http://a.test/", "http://b.test/")] == [500, 404]
    assert (len(site.asked("a.test")), len(site.asked("b.test"))) == (3, 1)


@pytest.mark.parametrize("cookie", ["seen=1", "name=Zoë", "name=" + "李".encode().decode("latin-1")])
def test_cookies_are_kept_along_a_chain(site, cookie):
    gate = status(302, Location="/notes/paper", Set_Cookie=f"{cookie}; Path=/")
    site.serve(URL, lambda handler: OK if handler.headers["Cookie"] == cookie else gate)
    assert fetch(site)[0].ok


@pytest.mark.parametrize(
    ("location", "failure"),
    [("/notes/paper", "redirect_loop"), ("mailto:a@b.test", "bad_redirect"), ("http://a.test:99999/", "bad_redirect")],
)
def test_redirects_that_lead_nowhere(site, location, failure):
    site.serve(URL, redirect(location))
    assert fetch(site)[0].failure == failure


def test_raw_bytes_in_a_location_and_international_hosts(site):
    site.serve("xn--bcher-kva.test/", redirect("/café".encode().decode("latin-1")))
    site.serve("xn--bcher-kva.test/caf%C3%A9", OK)
    assert fetch(site, "http://bücher.test/")[0].ok


def test_a_token_stays_with_its_origin(site):
    site.pages.update({"lab.test": redirect("http://other.test/"), "other.test": OK})
    fetch(site, options=RequestOptions(authorization="Bearer x"))
    assert [request.headers.get("Authorization") for request in site.log] == ["Bearer x", None]


def test_a_header_with_a_line_break_is_not_sent_or_shown(site):
    site.serve(URL, OK)
    [response] = fetch(site, options=RequestOptions(authorization="secret\r\nX: y", retry=False))
    assert (response.ok, site.log, "secret" in response.detail) == (False, [], False)


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(b"<p>fi") + gzip.compress(b"ne</p>")),
        ("deflate", zlib.compress(b"<p>fine</p>")),
        ("deflate", zlib.compress(b"<p>fine</p>")[2:-4]),
        ("gzip", b"<p>fine</p>"),
        ("br", brotli.compress(b"<p>fine</p>")),
    ],
    ids=["members", "zlib", "raw", "mislabelled", "brotli"],
)
def test_bodies_are_decoded(site, coding, body):
    site.serve(URL, (200, {"Content-Encoding": coding}, body))
    assert fetch(site)[0].body == b"<p>fine</p>"


def test_an_undecodable_body_is_fetched_again_uncompressed(site):
    site.serve(URL, [(200, {"Content-Encoding": "gzip"}, b"junk"), OK])
    assert fetch(site)[0].ok
    assert site.log[1].headers["Accept-Encoding"] == "identity"


def flow(piece, pause):
    def answer(handler):
        handler.response(200, {"Content-Length": None, "Connection": "close"}, "")
        while not handler.server.stopped.wait(pause):
            handler.wfile.write(piece)

    return answer


def test_endless_and_explosive_bodies_are_capped(site):
    site.pages["a.test"] = flow(bytes(2**16), 0)
    site.pages["b.test"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(50 * 2**20)))
    site.pages["c.test"] = (200, {"Content-Encoding": "br"}, brotli.compress(bytes(50 * 2**20), quality=1))
    for response in fetch(site, "http://a.test/", "http://b.test/", "http://c.test/"):
        assert response.capped
        assert len(response.body) < 2**20


def test_the_deadline_covers_the_body(site):
    site.serve(URL, flow(b" ", 0.05))
    assert fetch(site, timeout=0.5)[0].failure == "timeout"


def test_a_cut_off_body_is_a_failure(site):
    site.serve(URL, (200, {"Content-Length": 999, "Connection": "close"}, "<p>half"))
    assert fetch(site)[0].failure == "broken_reply"


@pytest.mark.parametrize(("answer", "most"), [(status(429, Retry_After=86400), 2), (status(403), 8), (stall, 8)])
def test_a_refusing_site_is_left_alone_and_others_are_not(site, answer, most):
    site.pages.update({"lab.test": answer, "other.test": OK})
    *responses, other = fetch(site, *(f"{URL}{n}" for n in range(20)), "http://other.test/", timeout=0.5)
    assert len(site.asked("lab.test")) <= most
    assert (responses[-1].failure, other.ok) == ("not_asked", True)


def test_a_site_has_two_requests_at_once_and_delays_no_other(site):
    released, seen = threading.Event(), []

    def slow(handler):
        released.wait(30)
        return OK

    def quick(handler):
        if len(site.asked("other.test")) == 10:
            seen.append(len(site.asked("lab.test")))
            released.set()
        return OK

    site.pages.update({"lab.test": slow, "other.test": quick})
    urls = [f"http://{host}/{n}" for host in ("lab.test", "other.test") for n in range(10)]
    assert all(response.ok for response in fetch(site, *urls, together=True, concurrency=3))
    assert seen[0] <= 2


def test_the_guard_holds_on_every_hop(site):
    port = site.server_port
    site.serve(URL, redirect("http://inside.test/"))
    assert fetch(site, allow=[])[0].failure == "private_address"
    assert not site.log
    [response] = fetch(site, connect_to={"*": f"127.0.0.1:{port}", "inside.test": f"127.0.0.2:{port}"})
    assert (response.failure, len(site.log)) == ("private_address", 1)


def test_a_refused_port(site):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert fetch(site, connect_to={"*": f"127.0.0.1:{closed.getsockname()[1]}"})[0].failure == "refused"


def test_certificates_are_verified_against_ssl_cert_file(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("lab.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    site = Site()
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.pages["lab.test"] = OK
    threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
    good, wrong_name = fetch(site, "https://lab.test/", "https://other.test/")
    site.stop()
    assert (good.ok, wrong_name.failure) == (True, "certificate")


def test_the_proxy_variable_is_honoured(site, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{site.server_port}")
    site.pages["127.0.0.1:1"] = OK
    assert fetch(site, "http://127.0.0.1:1/a", connect_to={})[0].ok
    assert site.log[0].path == "http://127.0.0.1:1/a"
    assert fetch(site, "http://127.0.0.1:1/a", connect_to={}, allow=[])[0].failure == "private_address"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_tunnel_leads_through_the_proxy_and_only_the_proxy_gets_its_password(tmp_path, monkeypatch, scheme):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    proxy, site = Site(), Site()
    for server in (site, proxy) if scheme == "https" else (site,):
        server.socket = context.wrap_socket(server.socket, server_side=True)

    def tunnel(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(site.server_address) as far:
            other_end = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(other_end), [], [])[0][0]).recv(2**16):
                other_end[ready].sendall(data)

    address = f"127.0.0.1:{site.server_port}"
    proxy.pages[address], site.pages[address] = tunnel, OK
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("https_proxy", f"{scheme}://me:p%40ss@127.0.0.1:{proxy.server_port}")
    for server in (site, proxy):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    responses = fetch(site, f"https://{address}/a", f"https://{address}/b", connect_to={})
    site.stop()
    proxy.stop()
    assert [response.ok for response in responses] == [True, True]
    assert [each.headers["Proxy-Authorization"] for each in proxy.log] == [
        f"Basic {base64.b64encode(b'me:p@ss').decode()}"
    ]
    assert [(each.path, each.headers.get("Proxy-Authorization")) for each in site.log] == [("/a", None), ("/b", None)]


def test_a_connection_that_the_server_closed_is_no_failure_even_without_retries(site):
    site.serve(URL, [OK, lambda handler: None, OK])
    assert [response.ok for response in fetch(site, URL, URL, options=RequestOptions(retry=False))] == [True, True]


@pytest.mark.parametrize(("code", "failure"), [(502, "refused"), (407, "no_route")])
def test_a_site_that_the_proxy_cannot_reach_may_ripen(site, monkeypatch, code, failure):
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{site.server_port}")
    site.pages["127.0.0.1:1"] = status(code)
    assert fetch(site, "https://127.0.0.1:1/a", connect_to={})[0].failure == failure


def test_save_page_now_is_never_asked_for(site):
    save = "http://web.archive.org/save/http://a.test/"
    site.serve(URL, redirect(save))
    site.serve("b.test", OK)
    responses = fetch(site, save, URL, "http://WEB.archive.org./x/..//%73ave?url=a.test", "http://b.test/save/a")
    assert [response.failure for response in responses] == ["makes_capture"] * 3 + [None]
    assert not site.asked("web.archive.org")
